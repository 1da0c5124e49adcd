package receipt

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/stamp"
)

// A Stamp records something that a run depended on, and that Git does not list.
type Stamp struct {
	Kind stamp.Kind `json:"kind"`
	// Path is relative if it lies in the project. Except are the names there that the stamp leaves out.
	Path   string   `json:"path"`
	Except []string `json:"except,omitempty"`
	// SHA256 is a hash of packages' versions or of files' metadata, and never of a file's content.
	SHA256 string `json:"sha256"`
}

// WatchesOtherFolders reports whether judging a pass would list the files of some folder outside the project, as for
// a Go replace. The places of a toolchain do not count: its settings, and its installed packages.
func (r *Receipt) WatchesOtherFolders() bool {
	return r.Result == Pass && slices.ContainsFunc(r.Stamps, func(s Stamp) bool {
		if filepath.IsLocal(s.Path) {
			return false
		}
		return !filepath.IsAbs(s.Path) || stamp.Place{Kind: s.Kind, Path: s.Path}.ListsFolder()
	})
}

// writtenDuring returns the stamped places that were written since a run began.
func (p *Project) writtenDuring(ctx context.Context, r *Receipt) (paths []string) {
	for _, stamped := range r.Stamps {
		isItsOwnInstall := stamped.Kind.HoldsPackages() && p.lineOf(r).InstallsFirst()
		if !isItsOwnInstall && p.placeOf(stamped).WasWrittenSince(ctx, r.StartedAt) {
			paths = append(paths, stamped.label())
		}
	}
	return paths
}

func (p *Project) placeOf(s Stamp) stamp.Place {
	return stamp.Place{Kind: s.Kind, Path: p.tree.Abs(s.Path), Except: s.Except}
}

// label names a stamp's place as a whole.
func (s Stamp) label() string {
	switch s.Kind {
	case stamp.EnvFiles:
		return path.Join(s.Path, ".env*")
	case stamp.GoWork:
		return "go.work"
	}
	return s.Path
}

// changedStamps says in words what has changed of a run's stamps and programs. changedFiles are named already.
func (p *Project) changedStamps(ctx context.Context, r *Receipt, changedFiles []string) (changes []string, _ error) {
	var packages, files []string
	for _, then := range r.Stamps {
		names := p.changesIn(ctx, then)
		if then.Kind.HoldsPackages() {
			packages = append(packages, names...)
		} else {
			files = append(files, names...)
		}
	}
	var programs []string
	for _, program := range p.ChangedPrograms(r) {
		if !slices.Contains(changedFiles, program) {
			programs = append(programs, filepath.Base(program))
		}
	}
	say := func(what string, names []string) {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(changedFiles, name) })
		if len(names) > 0 {
			changes = append(changes, Mask(what+": "+nameFew(kit.SortedSet(names))))
		}
	}
	say("installed packages changed", packages)
	say("changed outside Git's list", files)
	say("the toolchain changed", programs)
	return changes, ctx.Err()
}

// changesIn returns the names of what differs from a stamp, or the place's own name if those are lost.
func (p *Project) changesIn(ctx context.Context, then Stamp) (names []string) {
	key := strings.Join(append([]string{string(then.Kind), then.Path, then.SHA256}, then.Except...), "\x00")
	if names, isKnown := p.stampChanges[key]; isKnown {
		return names
	}
	defer func() { p.stampChanges[key] = names }()
	place := p.placeOf(then)
	if sum, _ := p.stamps.SHA256(ctx, place); sum == then.SHA256 {
		return nil
	}
	if before := p.stamps.Recall(then.SHA256); before != nil {
		names = place.Read(ctx).Differing(before)
	}
	for i, name := range names {
		switch then.Kind {
		case stamp.EnvFiles:
			names[i] = path.Join(then.Path, name)
		case stamp.Files:
			names[i] = path.Join(path.Dir(filepath.ToSlash(then.Path)), name)
		}
	}
	if len(names) == 0 {
		return []string{then.label()}
	}
	return names
}

// Conditions returns a fingerprint of all that a run is bound to: its files, stamps, programs and unshown variables.
func (r *Receipt) Conditions() string {
	if !r.Stamped || r.Binding.After == "" {
		return r.Binding.After
	}
	all := r.Binding.After
	if r.HiddenVariables || r.MaskedVariables {
		all += r.EnvironmentSHA256 + strings.Join(r.Sourced, " ")
	}
	for _, s := range r.Stamps {
		all += s.SHA256
	}
	for _, program := range r.Programs {
		all += program.SHA256
	}
	return kit.SHA256([]byte(all))
}
