package state

import (
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// MaxText is the limit, in bytes, of a goal, a note and every other text.
const MaxText = input.MaxText

// Progress is what was declared of an item.
type Progress = model.Progress

// The kinds of progress.
const (
	NotStarted = model.NotStarted
	InProgress = model.InProgress
	Blocked    = model.Blocked
	Done       = model.Done
)

// A Basis is what a claim rests on. Only the first two can be declared.
type Basis = model.Basis

// The bases.
const (
	Unverified      = model.Unverified
	Declared        = model.Declared
	MachineObserved = model.MachineObserved
	MachineVerified = model.MachineVerified
)

// A NoteKind says how a note is shown.
type NoteKind = model.NoteKind

// The kinds of note.
const (
	Plain    = model.Plain
	Rule     = model.Rule
	Decision = model.Decision
	DeadEnd  = model.DeadEnd
)

// A Verdict says whether a check's last run still speaks for the files.
type Verdict = model.Verdict

// The verdicts, worst first. NoEvidence is an item's when it has no check.
const (
	Failed     = model.Failed
	Stale      = model.Stale
	Unknown    = model.Unknown
	Pending    = model.Pending
	Fresh      = model.Fresh
	NoEvidence = model.NoEvidence
)

// Verdicts lists a check's verdicts, worst first.
func Verdicts() []Verdict { return rules.Order() }

// A Cause says why a verdict is what it is. There are more than those below, which are the ones
// that have a remedy of their own.
type Cause = rules.Cause

// Some causes.
const (
	CauseInDoubt        = rules.InDoubt
	CauseFileMissing    = rules.FileMissing
	CauseFileUnreadable = rules.FileUnreadable
)

// The plain data of a session.
type (
	// A Question is open, and may block items.
	Question = model.Question
	// An Origin is the session that this one was adopted from.
	Origin = model.Origin
	// A DroppedCheck was taken from an item while it was not FRESH.
	DroppedCheck = model.DroppedCheck
	// An Event is one entry of the history.
	Event = model.Event
	// A Summary has the keys of DEV_STATE 1.1's status. Progress and the bases are the active item's.
	Summary = compat.Summary
)

// orEmpty makes a missing list [] in JSON, and not null.
func orEmpty[List ~[]T, T any](list List) []T {
	if list == nil {
		return []T{}
	}
	return list
}
