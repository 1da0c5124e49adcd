package view

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/review"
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
func History(h *review.History) string {
	rows := [][]string{{"GEN", "WHEN", "COMMAND", "WHAT"}}
	for _, e := range h.Events {
		what := plain.OneLine(e.Summary)
		if e.ReceiptID != "" {
			what += "; " + plain.OneLine(plain.Joined(" for ", e.ReceiptID, strings.Join(e.ItemIDs, ", ")))
		}
		what += plain.Enclosed(" [in session ", plain.OneLine(e.From), "]")
		generation := "-" // DEV_STATE 1.1's receipts have none
		if e.Generation > 0 {
			generation = fmt.Sprint(e.Generation)
		}
		rows = append(rows, []string{generation, timestamp(e.At), plain.OneLine(e.Operation), what})
	}
	text := table(rows)
	if h.Unreadable > 0 {
		text += plain.Plural(h.Unreadable, "damaged line") + " of the history cannot be shown\n"
	}
	return text
}

// Sessions lists a project's sessions, and marks the current one.
func Sessions(listings []review.Listing, style Style) string {
	if len(listings) == 0 {
		return "No sessions in this project. To begin one: " + style.Command("init", "--goal", "GOAL") + "\n"
	}
	rows := [][]string{{"  SESSION", "HOST", "DONE", "ACTIVE", "GOAL"}}
	for _, l := range listings {
		mark, goal := "  ", plain.Clip(l.Goal, 100)
		if l.Current {
			mark = "* "
		}
		if l.Failing > 0 {
			goal = plain.Joined(" ", goal, "["+plain.Plural(l.Failing, "check")+" failing]")
		}
		if l.Problem != "" {
			goal = plain.Joined(" ", goal, fmt.Sprintf("[%s: %s]", l.Status, plain.Clip(l.Problem, 160)))
		}
		rows = append(rows, []string{mark + l.ID, cmp.Or(plain.Clip(l.Host, 20), "-"), fmt.Sprintf("%d/%d", l.ItemsDone, l.Items), plain.Ago(l.LastActivity, style.Now), goal})
	}
	return table(rows)
}

// recentSessions lists the ids, hosts and ages of sessions on one line, without their contents.
func recentSessions(listings []review.Listing, now time.Time) string {
	var named []string
	for _, l := range listings {
		named = append(named, fmt.Sprintf("%s (%s)", l.ID, plain.Joined(", ", plain.Clip(l.Host, 20), plain.Ago(l.LastActivity, now))))
	}
	return strings.Join(named, ", ")
}

// Diagnostics lists findings, one to a line.
func Diagnostics(diagnostics []fault.Diagnostic) string {
	var p plain.Page
	for _, d := range diagnostics {
		p.Line("%s", plain.OneLine(d.Summary))
	}
	return p.String()
}

// Findings lists what doctor found, each with its severity.
func Findings(findings []fault.Diagnostic) string {
	var p plain.Page
	for _, f := range findings {
		p.Line("%-7s %s", f.Severity, plain.OneLine(f.Summary))
	}
	return p.String()
}
