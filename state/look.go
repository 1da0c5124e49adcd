package state

import (
	"context"
	"errors"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/place"
)

// Files starts a new look at the files of the project in which the session lies.
// With everyByte, no file is trusted for its unchanged metadata.
func (s *Session) Files(where place.Place, everyByte bool) *receipt.Project {
	return receipt.Open(receipt.Options{
		Root: where.Project().Root, CacheDir: where.CacheDir(), Private: where.PrivateFolders(),
		ReadAll: everyByte, Progress: s.Address.Progress, Now: s.Store.Now,
	})
}

// A Look is one look at a project's files, with the config that says which of them count.
type Look struct {
	// Files is nil if no file is to be looked at. Nothing is FRESH then.
	Files *receipt.Project
	// Config is empty if the project's config cannot be used. ConfigErr then says why.
	Config    config.Config
	ConfigErr error
}

// NewLook reads the project's config to go with a look at its files.
func NewLook(where place.Place, files *receipt.Project) Look {
	loaded, err := config.Load(where.Project())
	return Look{Files: files, Config: loaded, ConfigErr: err}
}

// Hiding returns the config's globs that may still keep files out of a run's scope.
func (l Look) Hiding(r *receipt.Receipt) []string {
	switch {
	case l.ConfigErr != nil:
		// A typo in the config closes the gates. It need not make every pass STALE too.
		return slices.Concat(r.ProjectIgnore, r.Prose)
	case r.Prose != nil:
		return slices.Concat(l.Config.Ignore, l.Config.Prose)
	}
	return l.Config.Ignore
}

// Drift says how the files have changed since a run. An error says why they could not be compared.
func (l Look) Drift(ctx context.Context, r *receipt.Receipt) (*receipt.Drift, error) {
	if l.Files == nil {
		return nil, errors.New("the files were not compared")
	}
	drift, err := l.Files.Drift(ctx, r, l.Hiding(r))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("out of time before the files were compared")
	}
	if err != nil {
		return nil, err
	}
	return &drift, nil
}
