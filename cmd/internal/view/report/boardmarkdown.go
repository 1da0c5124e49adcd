package report

import (
	"cmp"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/plain"
)

// BoardMarkdown renders the board as a list, since a table would not fit a narrow page.
func BoardMarkdown(board view.Board) string {
	var p markdownPage
	p.Line("# Overview: %s\n", board.Headline)
	p.Line("As of %s. Each session is judged against the files of its own worktree.", board.AsOf)
	p.list("Problems", board.Problems)
	for i, row := range board.Rows {
		switch {
		case row.Needs != "" && i == 0:
			p.heading("In need of a person")
		case row.Needs == "" && (i == 0 || board.Rows[i-1].Needs != ""):
			p.heading("Sessions that ask for nothing")
		}
		p.Line("- **%s**%s: %s", row.Verdict, plain.Enclosed(" (", row.Needs, ")"), markdownText(cmp.Or(row.Goal, "No goal was given"), "  "))
		branch := ""
		if row.Branch != "-" {
			branch = " on " + codeSpan(row.Branch)
		}
		p.Line("  - %s%s, session %s%s: %s done, active %s",
			codeSpan(row.Worktree), branch, codeSpan(row.SessionID), markdownText(plain.Labelled(", under ", row.Host), ""), row.Progress, row.Active)
		for _, detail := range row.Details {
			p.Line("  - %s", markdownText(detail, "    "))
		}
	}
	return p.String()
}
