package state

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// Filling a session through the command line would take minutes, so one write does it here.
func TestTheLimitsOfNotesAndChecks(t *testing.T) {
	f := newFixture(t)
	s := f.fill("s")
	f.must(errOf(s.write(t.Context(), "fill", func(t *transaction) error {
		for len(t.Notes) < maxNotes {
			t.addNote(Plain, "a note of some ordinary length")
		}
		for len(t.Checks) < maxChecks {
			t.declare(checkPlan{command: newCommand([]string{"check", fmt.Sprint(len(t.Checks))}, ".")})
		}
		return nil
	})))
	for limit, write := range map[string]func() error{
		"10,000 notes": func() error {
			_, _, err := s.Note(t.Context(), Plain, "one more")
			return err
		},
		"1,000 checks": func() error {
			return errOf(s.Verify(t.Context(), VerifyRequest{CheckRequest: CheckRequest{Argv: append(f.argv(), "one more")}}))
		},
	} {
		began := time.Now()
		if err := write(); !hasCode(err, "LIMIT_EXCEEDED") || !strings.Contains(err.Error(), limit) {
			t.Errorf("past %s: %v", limit, err)
		}
		t.Log(limit, time.Since(began).Round(time.Millisecond))
	}
	if live := s.liveRuns(); live != nil {
		t.Errorf("the refused run still holds %v", live)
	}
	f.must(f.verify(s))
}
