package chat

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
)

// A Turn is the agent's work in one project, from a prompt until it stops.
type Turn struct {
	StartedAt time.Time `json:"started_at"`
	// Moment has the files at the start. Its fingerprint is empty if they were not read.
	receipt.Moment
	// AskedOn is the commit that was checked out at the latest prompt, which may have come in the middle of the turn.
	AskedOn string `json:"asked_on,omitempty"`
	// IsOver means that the agent has tried to stop. A hook may still have sent it on.
	IsOver bool `json:"is_over,omitempty"`
}

func turnsOf(s *state.Session) store.Facts { return s.Store.UserFacts(s.ID(), "turns") }

// TurnOf returns the chat's latest turn in a project, or nil.
func TurnOf(s *state.Session) *Turn {
	return store.RecallOne[*Turn](turnsOf(s), store.Turns, s.Store.Place.Project().ID)
}

func (t *Turn) save(s *state.Session) {
	_ = turnsOf(s).Put(t, store.Turns, s.Store.Place.Project().ID) // without it, nothing is known of the turn
}

// NoteCommit marks the user's latest request if the agent has made a commit since. Call it before Hear stores a new request.
func NoteCommit(ctx context.Context, s *state.Session) (hasCommitted bool) {
	turn, root := TurnOf(s), s.Project().Dir()
	if turn == nil || turn.AskedOn == "" || git.Head(ctx, root) == turn.AskedOn {
		return false
	}
	if own, _ := git.CommitsMadeHere(ctx, root, turn.AskedOn, turn.StartedAt); len(own) > 0 {
		_ = editWords(ctx, s, readableFile(s, ".json"), (*Words).NoteCommitted) // the request is then only not marked
		return true
	}
	return false
}

// BeginTurn notes that the user has spoken or, without isPrompt, that the agent has come to this project. It
// fingerprints the files, until ctx ends, and creates no session.
func BeginTurn(ctx context.Context, s *state.Session, isPrompt bool) error {
	if err := RefuseLinks(s); err != nil {
		return err
	}
	now := openingNow(ctx, s)
	turn := TurnOf(s)
	if turn == nil || turn.IsOver {
		turn = &Turn{StartedAt: now.At, Moment: now.Moment}
	}
	turn.AskedOn = now.GitHead
	turn.save(s)
	now.BeforeAgent = isPrompt
	return noteOpening(ctx, s, now)
}

// A TurnEnd is what is known of a turn when the agent wants to stop.
type TurnEnd struct {
	StartedAt time.Time
	// Drift is how the files differ from the turn's start. It is nil if that is not known.
	Drift *receipt.Drift
	// UnjudgedAt is when the agent has last run something that may have been a check, and left no receipt.
	UnjudgedAt time.Time
}

// EndTurn notes that the agent wants to stop. It returns nil if the turn's start was not seen.
func EndTurn(ctx context.Context, s *state.Session, look state.Look) *TurnEnd {
	turn := TurnOf(s)
	if turn == nil {
		return nil
	}
	end := &TurnEnd{StartedAt: turn.StartedAt}
	end.Drift, _ = look.Drift(ctx, turn.Receipt())
	if !NoteCommit(ctx, s) && end.Drift != nil && !end.Drift.Changed {
		_ = editWords(ctx, s, readableFile(s, ".json"), (*Words).NoteAnswered) // the request is then only not marked
	}
	if info, err := os.Stat(unjudgedFile(s)); err == nil {
		end.UnjudgedAt = info.ModTime()
	}
	if calls, _ := CallsOf(s.Address); slices.ContainsFunc(calls.Open(), func(call Call) bool { return call.StartedAt.After(turn.StartedAt) }) {
		end.UnjudgedAt = s.Store.Now() // it runs in the background
	}
	turn.IsOver = true
	turn.save(s)
	return end
}

// NoteUnjudged notes that the agent has just run something that may have been a check.
func NoteUnjudged(s *state.Session) {
	_ = os.WriteFile(unjudgedFile(s), []byte("\n"), 0o600) // only its time counts
}

func unjudgedFile(s *state.Session) string {
	return place.InUserDir(place.ChatsName, s.ID(), "unjudged")
}

// goesOn notes that the agent was sent back, so that a prompt which only repeats the reason begins no turn.
func goesOn(s *state.Session) {
	if turn := TurnOf(s); turn != nil {
		turn.IsOver = false
		turn.save(s)
	}
}
