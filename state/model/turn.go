package model

import (
	"slices"

	"example.com/devstate.git/receipt"
)

// A Turn records how one failure became a pass.
type Turn struct {
	receipt.Turn
	Failure RunRef `json:"failure"`
}

// IsProof reports whether the turn is a proven fix, the only kind that supports a pass.
func (t Turn) IsProof() bool { return t.Code == receipt.FixProven }

const (
	// keptFailures bounds a streak of failures. Both ends are kept: the first failures show the original tests.
	keptFailures = 16
	keptTurns    = 10
)

// Inherit copies the failures and turns of a track that t continues or covers.
func (t *Track) Inherit(other Track) {
	for _, failure := range other.Failures {
		t.addFailure(failure)
	}
	for _, turn := range other.Turns {
		t.AddTurn(turn)
	}
}

func (t *Track) addFailure(failure RunRef) {
	byAge := func(a, b RunRef) int { return ReceiptNumber(a.ReceiptID) - ReceiptNumber(b.ReceiptID) }
	if at, isKnown := slices.BinarySearchFunc(t.Failures, failure, byAge); !isKnown {
		t.Failures = slices.Insert(slices.Clone(t.Failures), at, failure)
	}
	if len(t.Failures) > keptFailures {
		t.Failures = slices.Delete(t.Failures, keptFailures/2, keptFailures/2+1)
	}
}

// AddTurn adds a turn unless it says nothing new. Over the limit, TESTS_WEAKENED turns are the last to be dropped.
func (t *Track) AddTurn(turn Turn) {
	isTold := func(test string) bool {
		return slices.ContainsFunc(t.Turns, func(other Turn) bool {
			return slices.Contains(other.Tests, test) && (other.Code == turn.Code || other.Code == receipt.TestsWeakened)
		})
	}
	if !slices.ContainsFunc(turn.Tests, func(test string) bool { return !isTold(test) }) {
		return
	}
	t.Turns = append(slices.Clone(t.Turns), turn)
	if len(t.Turns) > keptTurns {
		least := max(0, slices.IndexFunc(t.Turns, func(other Turn) bool { return other.Code != receipt.TestsWeakened }))
		t.Turns = slices.Delete(t.Turns, least, least+1)
	}
}

// RunRefs returns the track's last run, and the failures that it remembers.
func (t *Track) RunRefs() (refs []*RunRef) {
	if t.Run != nil {
		refs = append(refs, t.Run)
	}
	for i := range t.Failures {
		refs = append(refs, &t.Failures[i])
	}
	for i := range t.Turns {
		// Another chat's failure is only named. This session neither holds its receipt nor reads it again.
		if failure := &t.Turns[i].Failure; failure.IsOwn() || failure.Pinned() {
			refs = append(refs, failure)
		}
	}
	return refs
}
