// Package report lays a session's hand-over document and the board out, as Markdown or as HTML. Package view
// has the words.
package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// Markdown is the hand-over document, for the next agent or a pull request.
func Markdown(r *review.Report, style view.Style) string {
	h := view.NewHandover(r, style)
	var p markdownPage
	p.Line("# Hand-over: %s\n", h.Headline)
	p.Line("Session %s, generation %d, as of %s. %s", codeSpan(h.SessionID), h.Generation, h.AsOf,
		plain.Joined(" ", markdownText(h.Origin, ""), "A record of progress, not permission to act."))
	p.list("Problems", h.Problems)
	p.list("Not committed", h.Warnings)
	p.paragraph("Goal", plain.Joined("\n", h.Goal, plain.Labelled("Phase: ", h.Phase)))
	if len(h.Commits) > 0 {
		p.heading("Commits")
	}
	for _, commit := range h.Commits {
		p.commit(commit)
	}
	p.list("Not verified", h.Unverified)
	p.paragraph("Next action", h.Next)
	p.list("Rules", h.Rules)
	if len(h.Items) > 0 {
		p.heading(fmt.Sprintf("Plan, %d of %d done", h.Done, len(h.Items)))
	}
	for _, it := range h.Items {
		p.item(it)
	}
	p.checks("Checks", h.Checks, true)
	if h.Commits == nil { // the commits' proofs tell a reviewer more than the runs on the way to them
		p.checks("Covered checks and debugging runs, which do not count", h.Debugging, false)
	}
	for _, list := range h.Lists {
		p.list(list.Title, list.Entries)
	}
	p.heading("To continue")
	p.Line("FRESH means that the command last passed on exactly the bytes that were on disk at the time above. "+
		"%s judges the files as they are now. From another session, run %s first.", codeSpan(h.Status), codeSpan(h.Adopt))
	return p.String()
}

// briefText is how many bytes of a command are shown beside an item.
const briefText = 300

// markdownOutputs limits how many failures have their output quoted, so that they cannot fill a pull request.
const markdownOutputs = 4

type markdownPage struct{ plain.Page }

func (p *markdownPage) heading(title string) { p.Line("\n## %s\n", title) }

func (p *markdownPage) paragraph(title, text string) {
	if text != "" {
		p.heading(title)
		p.Line("%s", markdownText(text, ""))
	}
}

func (p *markdownPage) list(title string, entries []string) {
	if len(entries) > 0 {
		p.heading(title)
	}
	for _, entry := range entries {
		p.Line("- %s", markdownText(entry, "  "))
	}
}

func (p *markdownPage) commit(commit view.ProvenCommit) {
	id := ""
	if commit.ID != "" {
		id = codeSpan(commit.ID) + " "
	}
	p.Line("- %s%s", id, markdownText(commit.Subject, "  "))
	for _, proof := range commit.Proofs {
		p.Line("  - %s", markdownText(proof, "    "))
	}
}

func (p *markdownPage) item(it view.HandoverItem) {
	var after []string
	for _, before := range it.After {
		after = append(after, codeSpan(before.ID))
	}
	p.Line("- **%s** %s%s: %s", it.Standing, codeSpan(it.ID), plain.Labelled(", after ", strings.Join(after, ", ")), markdownText(it.Summary, "  "))
	p.Field("  - ", it.Basis)
	for _, c := range it.Checks {
		p.Line("  - %s", markdownVerdict(c, briefText))
	}
	for _, commit := range it.Commits {
		p.Line("  - Commit %s: %s", codeSpan(commit.ID), markdownText(commit.Subject+plain.Enclosed(" (", commit.Caveat, ")"), "    "))
	}
	for _, caveat := range slices.Concat(it.Proofs, it.Caveats) {
		p.Line("  - %s", markdownText(caveat, "    "))
	}
}

// markdownVerdict formats a check's verdict with its command and remarks.
func markdownVerdict(c *view.HandoverCheck, limit int) string {
	text := fmt.Sprintf("**%s** %s %s", c.Verdict, c.ID, codeSpan(plain.Cut(c.Command, limit)))
	if c.Remarks != "" {
		text += " (" + codeSpan(plain.Cut(c.Remarks, 2*limit)) + ")"
	}
	return text
}

func (p *markdownPage) checks(title string, checks []*view.HandoverCheck, inFull bool) {
	if len(checks) > 0 {
		p.heading(title)
	}
	for i, c := range checks {
		p.Line("- %s: %s", markdownVerdict(c, len(c.Command)+len(c.Remarks)), markdownText(c.Outcome, "  "))
		if !inFull {
			continue
		}
		if c.Commit != "" {
			p.Line("  - %s; the last with Git HEAD at %s", c.RunSummary, codeSpan(c.Commit))
		} else {
			p.Field("  - ", c.RunSummary)
		}
		for _, r := range c.Remedies {
			p.Line("  - %s: %s", r.Label, codeSpan(r.Command))
		}
		if c.Verdict == model.Failed && len(c.Runs) > 0 {
			p.output(c.Runs[len(c.Runs)-1], i < markdownOutputs)
		}
	}
}

func (p *markdownPage) output(run view.HandoverRun, quoted bool) {
	p.Line("  - Output: %s", codeSpan(run.Show))
	if quoted && run.Output != "" {
		p.Line("%s", codeBlock(string(view.Tail([]byte(run.Output))), "    "))
	}
}
