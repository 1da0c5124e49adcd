package view

import (
	"fmt"
	"strings"

	"example.com/devstate.git/state"
)

// MarkdownReport is the hand-over document, for the next agent or a pull request.
func MarkdownReport(r *state.Report, style Style) string {
	h := newHandover(r, style)
	var p markdownPage
	p.line("# Hand-over: %s\n", h.Headline)
	p.line("Session %s, generation %d, as of %s. %s", codeSpan(h.SessionID), h.Generation, h.AsOf,
		joined(" ", markdownText(h.Origin, ""), "A record of progress, not permission to act."))
	p.list("Problems", h.Problems)
	p.paragraph("Goal", joined("\n", h.Goal, labelled("Phase: ", h.Phase)))
	p.paragraph("Next action", h.Next)
	p.list("Rules", h.Rules)
	if len(h.Items) > 0 {
		p.heading(fmt.Sprintf("Plan, %d of %d done", h.Done, len(h.Items)))
	}
	for _, it := range h.Items {
		p.item(it)
	}
	p.checks("Checks", h.Checks, true)
	p.checks("Debugging runs, which do not count", h.Debugging, false)
	for _, list := range h.Lists {
		p.list(list.Title, list.Entries)
	}
	p.heading("To continue")
	p.line("FRESH means that the command last passed on exactly the bytes that were on disk at the time above. "+
		"%s judges the files as they are now. From another session, run %s first.", codeSpan(h.Status), codeSpan(h.Adopt))
	return p.String()
}

// markdownOutputs keeps a few long failures from filling a pull request.
const markdownOutputs = 4

type markdownPage struct{ page }

func (p *markdownPage) heading(title string) { p.line("\n## %s\n", title) }

func (p *markdownPage) paragraph(title, text string) {
	if text != "" {
		p.heading(title)
		p.line("%s", markdownText(text, ""))
	}
}

func (p *markdownPage) list(title string, entries []string) {
	if len(entries) > 0 {
		p.heading(title)
	}
	for _, entry := range entries {
		p.line("- %s", markdownText(entry, "  "))
	}
}

func (p *markdownPage) item(it reportItem) {
	var after []string
	for _, before := range it.After {
		after = append(after, codeSpan(before.ID))
	}
	p.line("- **%s** %s%s: %s", it.Standing, codeSpan(it.ID), labelled(", after ", strings.Join(after, ", ")), markdownText(it.Summary, "  "))
	p.field("  - ", it.Basis)
	for _, c := range it.Checks {
		p.line("  - %s", markdownVerdict(c, plainText))
	}
	for _, caveat := range it.Caveats {
		p.line("  - %s", markdownText(caveat, "    "))
	}
}

// markdownVerdict keeps the command and its terms beside the verdict.
func markdownVerdict(c *reportCheck, limit int) string {
	text := fmt.Sprintf("**%s** %s %s", c.Verdict, c.ID, codeSpan(cut(c.Command, limit)))
	if c.Remarks != "" {
		text += " (" + codeSpan(cut(c.Remarks, 2*limit)) + ")"
	}
	return text
}

func (p *markdownPage) checks(title string, checks []*reportCheck, inFull bool) {
	if len(checks) > 0 {
		p.heading(title)
	}
	for i, c := range checks {
		p.line("- %s: %s", markdownVerdict(c, unlimited/4), markdownText(c.Outcome, "  "))
		if !inFull {
			continue
		}
		if c.Commit != "" {
			p.line("  - %s; the last with Git HEAD at %s", c.RunSummary, codeSpan(c.Commit))
		} else {
			p.field("  - ", c.RunSummary)
		}
		for _, r := range c.Remedies {
			p.line("  - %s: %s", r.Label, codeSpan(r.Command))
		}
		if c.Verdict == state.Failed && len(c.Runs) > 0 {
			p.output(c.Runs[len(c.Runs)-1], i < markdownOutputs)
		}
	}
}

func (p *markdownPage) output(run reportRun, quoted bool) {
	p.line("  - Output: %s", codeSpan(run.Show))
	if quoted && run.Output != "" {
		p.line("%s", codeBlock(string(Tail([]byte(run.Output))), "    "))
	}
}
