// Package state keeps a session's declared plan apart from the evidence for it.
//
// Open a Session, change it through its methods, and call Assess to learn which claims the
// files still support. Verdicts are computed on reading and never stored. Methods that only
// read take no lock and write nothing. Every error is a *fault.Error.
//
// The JSON form of Assessment is the data of "devstate status --json". The files are
// described in docs/format.md, and the packages below this one in docs/architecture.md.
package state

import (
	"path/filepath"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
)

// An Address says which session is meant, and by whom.
type Address struct {
	WorkDir string // the project is looked for at and above it
	ID      string
	Host    string // recorded in a new session, for information
	Here    bool   // the project is WorkDir itself

	// Root, if set, is the session's own folder, as in DEV_STATE 1.1. Environment and
	// ContextKey then name its owner.
	Root, Environment, ContextKey string

	// Confined refuses a session that could be written through a link. It is for a caller that runs outside the
	// sandbox of whoever can change the project.
	Confined bool

	// ExpectedGeneration, if set, makes writes fail unless the session is at it.
	ExpectedGeneration *int
	// Progress, if set, is called now and then while hashing takes more than a second.
	Progress func(done, total int)
	// Now, if set, replaces the system's clock.
	Now func() time.Time
}

// A Session is a handle on one session, which need not exist. It is not safe for concurrent
// use; any number of handles and processes may use the same session.
type Session struct {
	address Address
	store   store.Store
}

// Open finds the project and the session's folder. It creates nothing.
func Open(address Address) (_ *Session, err error) {
	if err := input.ValidateSessionID(address.ID); err != nil {
		return nil, err
	}
	project, err := OpenProject(address)
	if err != nil {
		return nil, err
	}
	where := project.place.Session(address.ID, address.Host)
	if address.Root != "" {
		caller := place.Caller{ID: address.ID, Host: address.Host, Environment: address.Environment, ContextKey: address.ContextKey}
		where, err = project.place.Rooted(address.Root, caller)
		if err != nil {
			return nil, err
		}
	}
	if address.Confined {
		if err := place.RefuseLinks(where); err != nil {
			return nil, fault.CannotWrite(err)
		}
	}
	return &Session{address: address, store: project.store.At(where)}, nil
}

// ID returns the session's id.
func (s *Session) ID() string { return s.address.ID }

// Dir returns the session's folder.
func (s *Session) Dir() string { return s.store.Place.Dir() }

// Project returns the project's folder.
func (s *Session) Project() string { return s.locate().Root }

// WorkDir returns the caller's folder, relative to the project if it is in it.
func (s *Session) WorkDir() string {
	project := s.locate()
	return project.Relative(project.WorkDir)
}

// locate finds the session's project. One under --root has to be read for that.
func (s *Session) locate() place.Project {
	if s.store.Place.Native() {
		return s.store.Place.Project()
	}
	loaded, err := s.store.Load()
	if err != nil {
		return s.store.Place.Project()
	}
	return loaded.Place.Project()
}

// look returns a new look at the files of the session's project.
func (s *Session) look(where place.Place, readAll bool) *receipt.Project {
	return receipt.Open(receipt.Options{
		Root: where.Project().Root, CacheDir: filepath.Join(where.StoreDir(), place.CacheName), Private: where.PrivateFolders(),
		ReadAll: readAll, Progress: s.address.Progress, Now: s.store.Now,
	})
}
