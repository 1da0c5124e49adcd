package view

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
	"example.com/devstate.git/state/run"
)

// Waiting announces a wait for the same command in another process.
func Waiting(receiptID string, runningFor time.Duration) string {
	return fmt.Sprintf("devstate: already running as %s, for %s; waiting for it\n", receiptID, max(runningFor, 0).Round(time.Second))
}

// Verified is what verify prints after the command's output. The last line has the verdict and the receipt's id.
func Verified(e *run.Execution, style Style) string {
	var p plain.Page
	p.WriteString(Diagnostics(e.Remarks))
	r, c := e.Receipt, e.Check
	if c == nil {
		what := "its check was dropped while it ran"
		if r.Result == receipt.ExecError {
			what = plain.OneLine(r.Cause) + startAdvice(r) + "; no check was created"
		}
		p.Line("devstate: %s %s: %s", r.Result, r.ID, what)
		return p.String()
	}
	isThisRun := c.ReceiptID != nil && *c.ReceiptID == r.ID
	if c.Verdict != model.Failed || !isThisRun {
		for _, remedy := range style.remedies(*c) {
			p.Line("devstate: %s: %s", remedy.Label, remedy.Command)
		}
	}
	attached := "for " + strings.Join(c.ItemIDs, ", ")
	switch {
	case len(c.ItemIDs) > 0:
	case c.Required || e.Unattached == "":
		attached = "attached to no item"
	default:
		attached = "attached to no item, since " + e.Unattached + " (--item ID attaches it)"
	}
	detail := plain.Clip(c.Reason, 2*plainText) + startAdvice(r)
	switch {
	case c.Verdict == model.Fresh:
		covers := plain.Labelled("covers ", plain.Cut(strings.Join(e.Covered, " "), plainText))
		detail = plain.Joined(", ", "passed on "+plain.Plural(r.Binding.Files, "file"), testCounts(r.Tests), covers)
	case !isThisRun:
		detail = fmt.Sprintf("this run ended in %s, but one beside it, or with other variables, is worse: %s", r.Result, detail)
	}
	detail += plain.Enclosed(" [", remarks(*c), "]")
	how := map[run.Source]string{
		run.Ran: "in " + duration(r), run.Reused: "reused, not run again", run.Joined: "joined, not run again",
	}[e.Source]
	p.Line("devstate: %s %s %s: %s; receipt %s, %s, %s", style.verdict(c.Verdict), c.ID, commandOf(c.Argv, c.Cwd, plainText), detail, r.ID, how, attached)
	return p.String()
}

func duration(r *receipt.Receipt) string {
	d := max(r.FinishedAt.Sub(r.StartedAt), 0)
	if d < time.Second {
		return d.Round(time.Millisecond).String()
	}
	return d.Round(100 * time.Millisecond).String()
}

func ending(r *receipt.Receipt) string {
	if r.ExitCode == nil || r.Cause != "" {
		return plain.Joined(", ", string(r.Result), plain.OneLine(r.Cause)+startAdvice(r))
	}
	return fmt.Sprintf("%s, exit %d", r.Result, *r.ExitCode)
}

// RanOnce is what once says after the command's output.
func RanOnce(key string, e *run.Execution) string {
	how := "ran"
	if e.Source == run.Replayed {
		how = "was not run again; replayed from " + timestamp(e.Receipt.StartedAt)
		if e.Receipt.Result != receipt.Pass {
			how += " (--retry runs it again)"
		}
	}
	return Diagnostics(e.Remarks) + fmt.Sprintf("devstate: once %s %s: %s; receipt %s\n", plain.OneLine(key), how, ending(e.Receipt), e.Receipt.ID)
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05Z") }

// Tail returns the last lines of an output, for a reader with little room.
func Tail(output []byte) []byte {
	const maxLines, maxBytes = 40, 8 << 10
	tail := output[max(0, len(output)-maxBytes):]
	if lines := bytes.SplitAfter(bytes.TrimSuffix(tail, []byte("\n")), []byte("\n")); len(lines) > maxLines {
		tail = tail[len(bytes.Join(lines[:len(lines)-maxLines], nil)):]
	}
	if len(tail) == len(output) {
		return output
	}
	return append(fmt.Appendf(nil, "[devstate: %d earlier bytes left out]\n", len(output)-len(tail)), tail...)
}

// plainOutput makes a stored log safe to show.
func plainOutput(output string) string {
	return plain.Block(strings.TrimSuffix(receipt.PlainOutput(output), "\n"), "")
}

// Run shows one receipt with its output.
func Run(run *review.Run, style Style) string {
	var p plain.Page
	r := run.Receipt
	p.Line("%s: %s", style.paint(bold, plain.Joined(" of check ", "Receipt "+r.ID, plain.OneLine(run.CheckID))), ending(r))
	p.Field("Command:  ", commandOf(r.Argv, r.Cwd, unlimited))
	p.Line("Started:  %s, took %s", timestamp(r.StartedAt), duration(r))
	p.Line("Recorded: %s", howRecorded(r))
	p.Field("Git HEAD: ", plain.OneLine(r.GitHead))
	p.Field("Options:  ", remarks(judge.Check{Terms: r.Terms, Receipt: r}))
	p.Field("Cache:    partly replayed by ", plain.OneLine(r.Cache.ReplayedBy))
	if b := r.Binding; b != nil && b.Problem == "" {
		p.Line("Scope:    %s, fingerprint %.16s", plain.Plural(b.Files, "file"), plain.OneLine(b.After))
		p.Field("Built:    ", plain.OneLine(strings.Join(b.Built, ", ")))
		p.Field("Changed during the run: ", plain.OneLine(strings.Join(b.ChangedPaths, ", ")))
	} else if b != nil {
		p.Line("Scope:    unknown: %s", plain.OneLine(b.Problem))
	}
	if t := r.Tests; t != nil {
		p.Line("Tests:    %s", plain.Joined(": ", plain.OneLine(t.Runner), testCounts(t), plain.OneLine(strings.Join(t.FirstFailures, ", "))))
	}
	for _, doubt := range r.Doubts {
		p.Line("Doubt:    %s", plain.OneLine(doubt.Reason))
	}
	for _, f := range r.Files {
		p.Line("File:     %s, SHA-256 %s", plain.OneLine(f.Path), plain.OneLine(f.SHA256))
	}
	p.Field("Output:   ", plain.OneLine(run.OutputProblem))
	p.Field(style.paint(faint, "--- stdout")+"\n", plainOutput(run.Stdout))
	p.Field(style.paint(faint, "--- stderr")+"\n", plainOutput(run.Stderr))
	return p.String()
}

func howRecorded(r *receipt.Receipt) string {
	switch {
	case r.Captured:
		return "by a shell function"
	case r.Witnessed:
		return "by the hooks, from the host's report; only the lines with results and failures are kept"
	}
	return "by devstate itself"
}
