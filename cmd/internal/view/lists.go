package view

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"example.com/devstate.git/state"
)

func table(rows [][]string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush()
	return out.String()
}

// History lists events, oldest first.
func History(h *state.History) string {
	rows := [][]string{{"GEN", "WHEN", "COMMAND", "WHAT"}}
	for _, e := range h.Events {
		what := OneLine(e.Summary)
		if e.ReceiptID != "" {
			what += "; " + OneLine(joined(" for ", e.ReceiptID, strings.Join(e.ItemIDs, ", ")))
		}
		if e.From != "" {
			what += " [in session " + OneLine(e.From) + "]"
		}
		generation := "-" // DEV_STATE 1.1's receipts have none
		if e.Generation > 0 {
			generation = fmt.Sprint(e.Generation)
		}
		rows = append(rows, []string{generation, timestamp(e.At), OneLine(e.Operation), what})
	}
	text := table(rows)
	if h.Unreadable > 0 {
		text += plural(h.Unreadable, "damaged line") + " of the history cannot be shown\n"
	}
	return text
}

// Sessions lists a project's sessions, and marks the current one.
func Sessions(listings []state.Listing, now time.Time, style Style) string {
	if len(listings) == 0 {
		return "No sessions in this project. To begin one: " + style.Command("init", "--goal", "GOAL") + "\n"
	}
	rows := [][]string{{"  SESSION", "HOST", "DONE", "ACTIVE", "GOAL"}}
	for _, l := range listings {
		mark, goal := "  ", Clip(l.Goal, 100)
		if l.Current {
			mark = "* "
		}
		if l.Problem != "" {
			goal = joined(" ", goal, fmt.Sprintf("[%s: %s]", l.Status, Clip(l.Problem, 160)))
		}
		rows = append(rows, []string{mark + l.ID, cmp.Or(Clip(l.Host, 20), "-"), fmt.Sprintf("%d/%d", l.ItemsDone, l.Items), ago(l.LastActivity, now), goal})
	}
	return table(rows)
}

// Recent names sessions, and nothing of their contents, on one line.
func Recent(listings []state.Listing, now time.Time) string {
	var named []string
	for _, l := range listings {
		named = append(named, fmt.Sprintf("%s (%s)", l.ID, joined(", ", Clip(l.Host, 20), ago(l.LastActivity, now))))
	}
	return strings.Join(named, ", ")
}

// Diagnostics lists findings, one to a line.
func Diagnostics(diagnostics []state.Diagnostic) string {
	var p page
	for _, d := range diagnostics {
		p.line("%s", OneLine(d.Summary))
	}
	return p.String()
}
