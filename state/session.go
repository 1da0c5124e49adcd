// Package state opens a project and its sessions, and gives the packages in its sub-folders what every operation
// needs: loading a session, writing to it, and looking at the project's files.
//
// The operations themselves are in plan, run, judge, review and upkeep. Reading takes no lock and writes
// nothing, and verdicts are never stored. docs/reference/files.md describes the files.
package state

import (
	"context"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/rules"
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

	// ByTool means that the caller is an MCP tool. Tools run outside the agent's sandbox, so they
	// refuse a session that could be written through a link.
	ByTool bool

	// ExpectedGeneration, if set, makes writes fail unless the session is at that generation.
	ExpectedGeneration *int
	// Progress, if set, is called now and then while hashing takes more than a second.
	Progress func(done, total int)
	// Now, if set, replaces the system's clock.
	Now func() time.Time
}

// Clock returns the function that tells the time.
func (a Address) Clock() func() time.Time {
	if a.Now == nil {
		return time.Now
	}
	return a.Now
}

// A Session is a handle on one session, which need not exist. A handle is not safe for concurrent
// use, but any number of handles and processes may use the same session.
type Session struct {
	Address Address
	Store   store.Store
	Rules   rules.Set
}

// Open finds the project and the session's folder. It creates nothing.
func Open(address Address) (*Session, error) {
	if err := input.ValidateSessionID(address.ID); err != nil {
		return nil, err
	}
	project, err := OpenProject(address)
	if err != nil {
		return nil, err
	}
	where := project.Place.Session(address.ID, address.Host)
	if address.Here && !place.Exists(where.Dir()) {
		where = where.At(place.InTree) // only a DEV_STATE makes a folder inside a repository a project
	}
	ruleSet := rules.Current()
	if address.Root != "" {
		caller := place.Caller{ID: address.ID, Host: address.Host, Environment: address.Environment, ContextKey: address.ContextKey}
		where, err = project.Place.Rooted(address.Root, caller)
		if err != nil {
			return nil, err
		}
		ruleSet = rules.Legacy()
	}
	if address.ByTool {
		if err := place.RefuseLinks(where); err != nil {
			return nil, fault.CannotWrite(err)
		}
	}
	return &Session{Address: address, Store: project.Store.At(where), Rules: ruleSet}, nil
}

// ID returns the session's id.
func (s *Session) ID() string { return s.Address.ID }

// Dir returns the session's folder.
func (s *Session) Dir() string { return s.Store.Place.Dir() }

// Exists reports whether the session has been created. It does not read the session.
func (s *Session) Exists() bool { return place.Exists(s.Store.Path(place.CurrentName)) }

// Project returns the session's project. A session under --root stores where that is, so it has to be read.
func (s *Session) Project() *Project {
	where := s.Store.Place
	if s.Address.Root != "" {
		if loaded, err := s.Store.Load(); err == nil {
			where = loaded.Place
		}
	}
	return ProjectAt(where.Project(), s.Store)
}

// WorkDir returns the caller's folder, relative to the project if it lies inside.
func (s *Session) WorkDir() string {
	project := s.Project().Place
	return project.Relative(project.WorkDir)
}

// OpenStored is for reading a session that the caller has named. If s does not exist, but a removed worktree of
// the repository had a session of its id, OpenStored returns that one.
func (s *Session) OpenStored(ctx context.Context) *Session {
	if s.Exists() || s.Store.Place.IsRooted() {
		return s
	}
	for _, gone := range s.Project().GoneWorktrees(ctx) {
		if there := gone.Session(s.ID()); there.Exists() {
			return there
		}
	}
	return s
}
