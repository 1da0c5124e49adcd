package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// gate keeps an agent from stopping, once, while an item that it called done lacks support.
func (c call) gate(ctx context.Context, s *state.Session) (answer, error) {
	if c.event.StopHookActive || c.event.AgentID != "" {
		return answer{}, nil
	}
	a, err := s.Assess(ctx)
	if err != nil || a.Status == state.StatusInvalid {
		return answer{}, unlessAbsent(err)
	}
	unmet := unsupported(a)
	if ctx.Err() != nil { // running out of time is our fault, not the agent's
		unmet = slices.DeleteFunc(unmet, func(check state.Check) bool { return check.Verdict == state.Unknown })
	}
	if len(unmet) == 0 {
		return answer{}, nil
	}
	if first, err := s.FirstTime(complaintKey(unmet)); !first {
		return answer{}, err
	}
	return block(c.complaint(a, unmet)), nil
}

// unsupported returns the checks that are not FRESH, each with only those of its items that claim it.
func unsupported(a *state.Assessment) []state.Check {
	claimed := map[string]bool{}
	for _, it := range a.Items {
		claimed[it.ID] = it.Progress == state.Done && it.Unverified == ""
	}
	var unmet []state.Check
	for _, check := range a.Checks {
		check.ItemIDs = slices.DeleteFunc(slices.Clone(check.ItemIDs), func(id string) bool { return !claimed[id] })
		if check.Verdict != state.Fresh && len(check.ItemIDs) > 0 {
			unmet = append(unmet, check)
		}
	}
	return unmet
}

// complaintKey leaves out the generation, so that a note or one more edit does not bring the same block again.
func complaintKey(unmet []state.Check) string {
	var key strings.Builder
	for _, check := range unmet {
		fmt.Fprintln(&key, check.ID, check.Verdict, check.StartedAt.UnixNano(), check.ItemIDs)
	}
	return key.String()
}

func (c call) complaint(a *state.Assessment, unmet []state.Check) string {
	lines := []string{"devstate: evidence does not support all that is marked done. Renew it, or tell the user what is unverified.\n"}
	for _, check := range unmet {
		lines = append(lines, fmt.Sprintf("Done: %s\n%s\n", view.Clip(strings.Join(check.ItemIDs, ", "), 200),
			view.Unmet(&state.Gate{At: a.At, Checks: []state.Check{check}}, c.style)))
	}
	closing := c.whereToRun()
	if len(strings.Join(lines, ""))+len(closing) > view.CompactLimit {
		closing += fmt.Sprintf("Unmet checks in all: %d. To list them: %s\n", len(unmet), c.style.Command("check"))
	}
	return linesWithin(view.CompactLimit-len(closing), lines...) + closing
}
