package ops

import (
	"slices"

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
)

// A Target says which session a caller means. Without an ID in the address, its environment does.
type Target struct {
	state.Address
	Getenv func(string) string
}

// Open finds the session. It creates nothing.
func Open(target Target) (*state.Session, error) {
	address := target.Address
	if address.ID == "" {
		identity, err := host.Identify("", target.Getenv)
		if err != nil {
			return nil, ambiguous(address, err)
		}
		address.ID = identity.Session
		address.Host = identity.Host
	}
	s, err := state.Open(address)
	if err != nil {
		return nil, RefusalOf(err)
	}
	return s, nil
}

func ambiguous(address state.Address, cause error) *Refusal {
	const sessionsNamed = 5
	refusal := Refuse(state.BadRequest, code.SessionAmbiguous, "%v; give --session ID", cause)
	if project, err := state.OpenProject(address); err == nil {
		refusal.Recent = project.Sessions(sessionsNamed)
	}
	return refusal
}

// A Workplace is a project with the caller's session in it. It serves the operations that concern
// all sessions, and so Session is nil if it is uncertain which one is the caller's.
type Workplace struct {
	Project *state.Project
	Session *state.Session

	whyNoSession error
}

// CertainSession is for an operation that turns out to need the session.
func (w Workplace) CertainSession() (*state.Session, error) { return w.Session, w.whyNoSession }

// OpenWorkplace finds the project, and the session if it can.
func OpenWorkplace(target Target) (Workplace, error) {
	s, whyNoSession := Open(target)
	if whyNoSession != nil && RefusalOf(whyNoSession).Code != code.SessionAmbiguous {
		return Workplace{}, whyNoSession
	}
	project, err := state.OpenProject(target.Address)
	if err != nil {
		return Workplace{}, RefusalOf(err)
	}
	return Workplace{Project: project, Session: s, whyNoSession: whyNoSession}, nil
}

// OtherSessions returns the most recent sessions but this one, among at most limit that it reads.
func OtherSessions(s *state.Session, limit int) []state.Listing {
	return slices.DeleteFunc(s.Sessions(limit), func(l state.Listing) bool { return l.Current })
}
