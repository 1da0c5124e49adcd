package state

import (
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
)

// A Project is a handle on a work tree, for what concerns all of its sessions or none.
type Project struct {
	place place.Project
	// store has the disk and the clock, and no place yet.
	store store.Store
}

// OpenProject finds the project of an address, whose ID and Root it ignores. It creates nothing.
func OpenProject(address Address) (_ *Project, err error) {
	found, err := place.FindProject(address.WorkDir, address.Here)
	if err != nil {
		return nil, err
	}
	now := address.Now
	if now == nil {
		now = time.Now
	}
	return &Project{place: found, store: store.Store{Disk: lock.OS(), Now: now}}, nil
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return p.place.Root }

func (p *Project) session(id string) *Session {
	return &Session{address: Address{ID: id}, store: p.store.At(p.place.Session(id, ""))}
}

// look returns a new look at the project's files, as its own sessions see them.
func (p *Project) look() *receipt.Project {
	s := p.session("")
	return s.look(s.store.Place, false)
}

func (s *Session) project() *Project { return &Project{place: s.locate(), store: s.store.At(nil)} }
