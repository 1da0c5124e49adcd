package ops

import (
	"context"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
	"example.com/devstate.git/state/work"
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
	return state.Open(address)
}

// ForReading returns the session that a reader means by one that does not exist, or else s itself. If nothing has
// named a session, that is the latest chat on this branch. If isNamed, it may be a session of a removed worktree,
// or the only one whose id begins so. It also returns the index of chats, if it has read that.
func ForReading(ctx context.Context, s *state.Session, isNamed bool) (_ *state.Session, index *work.Index) {
	const shortestStart = 4
	if s.Exists() || s.Address.Root != "" || s.Address.Host != "" {
		return s, index
	}
	var meant []string
	switch {
	case !isNamed && s.ID() == host.DefaultSession:
		index = work.ReadIndex(ctx, s.Project())
		meant = model.Distinct([]string{index.Latest(ctx)})
	case !isNamed:
	case s.OpenStored(ctx) != s:
		return s.OpenStored(ctx), nil
	case len(s.ID()) >= shortestStart && chat.WhereIs(s) == "": // and it is no chat that has yet to write
		meant = slices.DeleteFunc(s.Project().Place.SessionIDs(), func(id string) bool { return !strings.HasPrefix(id, s.ID()) })
	}
	if len(meant) != 1 {
		return s, index
	}
	other := s.Project().Session(meant[0])
	other.Address = s.Address
	other.Address.ID = meant[0]
	return other, index
}

// An UnknownSession is an error about a missing or uncertain session, with those that the caller may have meant.
type UnknownSession struct {
	error
	Recent []review.Listing
}

func (u *UnknownSession) Unwrap() error { return u.error }

func ambiguous(address state.Address, cause error) error {
	const sessionsNamed = 5
	unknown := &UnknownSession{error: fault.Request(fault.SessionAmbiguous, "%v; give --session ID", cause)}
	if project, err := state.OpenProject(address); err == nil {
		unknown.Recent = review.Sessions(project, nil, sessionsNamed)
	}
	return unknown
}

// WithOtherSessions adds the project's most recent sessions to the error that s does not exist.
func WithOtherSessions(err error, s *state.Session) error {
	const sessionsNamed = 3
	return &UnknownSession{error: err, Recent: OtherSessions(s, sessionsNamed)}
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
	if whyNoSession != nil && fault.Of(whyNoSession).Code != fault.SessionAmbiguous {
		return Workplace{}, whyNoSession
	}
	project, err := state.OpenProject(target.Address)
	if err != nil {
		return Workplace{}, err
	}
	return Workplace{Project: project, Session: s, whyNoSession: whyNoSession}, nil
}

// OtherSessions returns the most recent sessions but this one, among at most limit that it reads.
func OtherSessions(s *state.Session, limit int) []review.Listing {
	return slices.DeleteFunc(review.Sessions(s.Project(), s, limit), func(l review.Listing) bool { return l.Current })
}
