package state

import (
	"context"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/rules"
)

// A Project is a handle on a work tree. It serves the operations that concern all of its sessions, or none.
type Project struct {
	Place place.Project
	// Store has an empty session id. It supplies the disk and the clock, and the folders that all sessions share.
	Store store.Store
}

// OpenProject finds the project of an address. It ignores the address's ID and Root, and creates nothing.
func OpenProject(address Address) (*Project, error) {
	found, err := place.FindProject(address.WorkDir, address.Here)
	if err != nil {
		return nil, err
	}
	receipt.LearnSecrets(found.Root, found.WorkDir)
	return ProjectAt(found, store.Store{Disk: lock.OS(), Now: address.Clock()}), nil
}

// ProjectAt returns the project in a known place, on the disk and the clock of another store.
func ProjectAt(where place.Project, other store.Store) *Project {
	return &Project{Place: where, Store: other.At(where.Session("", ""))}
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return p.Place.Root }

// Session returns a handle on one of the project's sessions.
func (p *Project) Session(id string) *Session {
	return &Session{Address: Address{ID: id}, Store: p.Store.At(p.Place.Session(id, "")), Rules: rules.Current()}
}

// Files starts a new look at the project's files.
func (p *Project) Files() *receipt.Project { return p.Session("").Files(p.Store.Place, false) }

// Binder starts a new look at the files that notes are about.
func (p *Project) Binder() *notebook.Binder { return notebook.NewBinder(p.Place, p.Files()) }

// GoneWorktrees returns the removed worktrees of the project's repository. A session that lay in one of them is
// first brought back from its kept copy.
func (p *Project) GoneWorktrees(ctx context.Context) (projects []*Project) {
	for _, where := range p.Place.GoneWorktrees() {
		if p.findMoved(ctx, where) {
			continue
		}
		gone := ProjectAt(where, p.Store)
		for _, id := range where.KeptIDs() {
			_, _ = gone.Session(id).Store.Restore(ctx, store.Write{Operation: "recover"}) // if this fails, the copy stays
		}
		projects = append(projects, gone)
	}
	return projects
}

// findMoved reports whether a worktree that seems gone has only been moved. If so, it notes the new place.
func (p *Project) findMoved(ctx context.Context, lost place.Project) bool {
	listed, _ := git.Worktrees(ctx, p.Dir())
	for _, worktree := range listed {
		root := place.RealPath(worktree.Project)
		if found := place.ProjectAt(root, root); found.ID == lost.ID {
			_ = found.Register() // if this fails, the next look finds it again
			return true
		}
	}
	return false
}
