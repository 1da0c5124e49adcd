package e2e

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/review"
)

func TestReportKeepsUsersTextAsText(t *testing.T) {
	t.Parallel()
	const text = "a|b `c` [d](e) <script>f</script> \"><img src=g> @h\n# i\n```\n\x1b[31mj"
	p := rig.NewFolder(t)
	p.Run("init", "--goal", text)
	for _, id := range []string{"forced", "asked", "sent"} {
		p.Run("add", id, text)
	}
	for _, kind := range []string{"rule", "decision", "dead-end", "note"} {
		p.Run("note", "--kind", kind, text)
	}
	p.Run("done", "forced", "--unverified", text)
	p.Run("block", "asked", text, "--until", text)
	p.Run("start", "sent", "--by", "<img src=g>", "--next", text)
	p.Try("verify", "--item", "sent", "--", "fake", "out", text+"\x1b]0;title\a", "exit", "1").Exits(1)
	const places = 12 // goal, next action, three items, four notes, override, question, condition

	markdown := p.Run("report").Stdout
	escaped := "a\\|b \\`c\\` \\[d\\](e) \\<script\\>f\\</script\\> \"\\>\\<img src=g\\> `@h`  \n"
	if got := strings.Count(markdown, escaped); got != places {
		t.Errorf("the escaped text is there %d times, want %d:\n%s", got, places, markdown)
	}
	before, output, _ := strings.Cut(markdown, "    ````text\n")
	output, after, closed := strings.Cut(output, "\n    ````\n")
	if !closed || !strings.HasSuffix(output, "    # i\n    ```\n    j\\u001b]0;title\\u0007") {
		t.Errorf("the output is not whole within its fence:\n%s", markdown)
	}
	for line := range strings.Lines(before + after) {
		line = strings.TrimSpace(line)
		if line == "# i" || strings.HasPrefix(line, "```") {
			t.Errorf("a user's line became markup: %q", line)
		}
	}

	page := p.Run("report", "--format", "html").Stdout
	if got := strings.Count(page, html.EscapeString(strings.ReplaceAll(text, "\x1b", `\u001b`))); got != places {
		t.Errorf("the page has the escaped text %d times, want %d", got, places)
	}
	if strings.Contains(page, "<script") || strings.Contains(page, "<img") {
		t.Errorf("a user's text became an element:\n%s", page)
	}
	if strings.ContainsAny(markdown+page, "\x1b\a") {
		t.Error("a terminal escape got through")
	}
}

func TestReportIsBoundedAndWritesNothing(t *testing.T) {
	t.Parallel()
	const runs = 105
	p := rig.NewFolder(t)
	p.Run("init")
	for range runs {
		p.Try("verify", "--quiet", "--", "fake", "flood", "1000", "exit", "1").Exits(1)
	}
	stored := p.Listing(".")
	r := rig.Parse[review.Report](p.Run("report", "--json")).Data
	if p.Listing(".") != stored {
		t.Error("report wrote something")
	}
	if len(r.Events) != 100 || r.EventCount != runs+1 {
		t.Errorf("%d of %d events", len(r.Events), r.EventCount)
	}
	timeline := r.Timelines["c1"]
	if len(timeline.Runs) != 40 || timeline.RunCount != runs || timeline.FailedCount != runs {
		t.Fatalf("%d of %d runs, %d failed", len(timeline.Runs), timeline.RunCount, timeline.FailedCount)
	}
	last := timeline.Runs[39]
	if last.ReceiptID != fmt.Sprint("r", runs) || len(last.Stdout) > 9000 ||
		!strings.Contains(last.Stdout, "left out]\nline ") || !strings.HasSuffix(last.Stdout, "line 000001000 of the flood\n") {
		t.Errorf("the last run is %s, with %d bytes: %.100q", last.ReceiptID, len(last.Stdout), last.Stdout)
	}
	if markdown := p.Run("report").Stdout; len(markdown) > 4096 {
		t.Errorf("the Markdown has %d bytes", len(markdown))
	}
}

func TestReportIsOfOneGeneration(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	for i := range 10 {
		writers := []*rig.Process{p.Command("devstate", "note", "a"+strconv.Itoa(i)).Begin(), p.Command("devstate", "note", "b"+strconv.Itoa(i)).Begin()}
		r := rig.Parse[review.Report](p.Run("report", "--json"))
		if last := r.Data.Events[len(r.Data.Events)-1]; last.Generation != *r.Generation || len(r.Data.Notes) != r.Data.EventCount-1 {
			t.Errorf("generation %d has %d notes, and its history ends at %d", *r.Generation, len(r.Data.Notes), last.Generation)
		}
		for _, writer := range writers {
			writer.End().Exits(0)
		}
	}
}
