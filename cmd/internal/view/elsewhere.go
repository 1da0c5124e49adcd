package view

import (
	"fmt"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// This file words what a chat has left in other projects than the one that the reader is in.

// at returns the style for commands that must run in another project of the chat.
func (s Style) at(place judge.Elsewhere) Style {
	s.Project = place.Project
	s.WorkDir = ""
	return s
}

func inProject(place judge.Elsewhere) string { return "In " + plain.Clip(place.Project, pathLimit) }

// tallyElsewhere counts the chat's unmet checks in other projects: "1 check FAILED elsewhere".
func (v sessionView) tallyElsewhere() string {
	all := &judge.Assessment{}
	for _, place := range v.Elsewhere {
		all.Checks = append(all.Checks, place.Checks...)
	}
	return plain.Enclosed("", newSessionView(all, v.Style).tally(func(judge.Check) bool { return true }), " elsewhere")
}

// addElsewhere adds the chat's failures in other projects to one section, and its other unmet checks to another.
func (v sessionView) addElsewhere(failures, doubtful *section, unit int) {
	for _, place := range v.Elsewhere {
		there := newSessionView(place.Assessment, v.at(place))
		for _, problem := range place.Problems {
			failures.add("problem", inProject(place)+": "+there.problemLine(problem, 2*unit))
		}
		for _, check := range place.Checks {
			target := doubtful
			if check.Verdict == model.Failed {
				target = failures
			}
			target.add("check", inProject(place)+": "+there.checkEntry(check, unit))
		}
	}
}

// plansElsewhere lists the unfinished items that the chat has in other projects, the begun ones first.
func (v sessionView) plansElsewhere(unit int) (sections []*section) {
	for _, place := range v.Elsewhere {
		there := newSessionView(place.Assessment, v.at(place))
		heading := fmt.Sprintf("%s, %d of %d items are done (%s). Left:\n", inProject(place), there.Counts[model.Done], len(there.Items), there.Command("status"))
		s := &section{share: 500, heading: heading}
		for _, isBegun := range []bool{true, false} {
			for _, it := range there.Items {
				if it.Progress != model.Done && (it.Progress == model.InProgress) == isBegun {
					s.add("item", fmt.Sprintf("  %s: %s, %s", there.standing(it), it.ID, plain.Clip(it.Summary, unit)))
				}
			}
		}
		sections = append(sections, s)
	}
	return sections
}

// elsewhereLines lists other projects' unmet checks with their remedies. With isAll, it also names the projects that have none.
func (s Style) elsewhereLines(places []judge.Elsewhere, isAll bool) (lines []string) {
	for _, place := range places {
		there := s.at(place)
		if isAll {
			lines = append(lines, fmt.Sprintf("  %s: %s", newSessionView(place.Assessment, there).headline(), there.Command("status")))
		} else {
			lines = append(lines, "  "+inProject(place)+", where this chat has worked too:")
		}
		gate := &judge.Gate{At: place.Assessment.At}
		for _, problem := range place.Problems {
			lines = append(lines, "  "+there.problemLine(problem, unlimited))
		}
		for _, check := range place.Checks {
			lines = append(lines, there.unmetCheck(gate, check))
		}
	}
	return lines
}
