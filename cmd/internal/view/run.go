package view

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// Verified is what verify says after the command's output. Its last line has the verdict and
// the receipt's id.
func Verified(e *state.Execution, style Style) string {
	var p page
	r, c := e.Receipt, e.Check
	if c == nil {
		what := "its check was dropped while it ran"
		if r.Result == receipt.ExecError {
			what = OneLine(r.Cause) + "; no check was created"
		}
		p.line("devstate: %s %s: %s", r.Result, r.ID, what)
		return p.String()
	}
	if c.Verdict != state.Failed {
		for _, remedy := range style.remedies(*c) {
			p.line("devstate: %s: %s", remedy.label, remedy.command)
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
	detail := Clip(c.Reason, 2*plainText)
	if c.Verdict == state.Fresh {
		detail = joined(", ", "passed on "+plural(r.Binding.Files, "file"), testCounts(r.Tests))
	}
	if remarks := remarks(*c); remarks != "" {
		detail += " [" + remarks + "]"
	}
	how := map[state.Source]string{
		state.Ran: "in " + duration(r), state.Reused: "reused, not run again", state.Joined: "joined, not run again",
	}[e.Source]
	p.line("devstate: %s %s %s: %s; receipt %s, %s, %s", style.verdict(c.Verdict), c.ID, commandOf(c.Argv, c.Cwd, plainText), detail, r.ID, how, attached)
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
		return joined(", ", string(r.Result), OneLine(r.Cause))
	}
	return fmt.Sprintf("%s, exit %d", r.Result, *r.ExitCode)
}

// RanOnce is the last line of once.
func RanOnce(key string, e *state.Execution) string {
	how := "ran"
	if e.Source == state.Replayed {
		how = "was not run again; replayed from " + timestamp(e.Receipt.StartedAt)
		if e.Receipt.Result != receipt.Pass {
			how += " (--retry runs it again)"
		}
	}
	return fmt.Sprintf("devstate: once %s %s: %s; receipt %s\n", OneLine(key), how, ending(e.Receipt), e.Receipt.ID)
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

var colorCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

// plainOutput makes a stored log safe to show.
func plainOutput(output string) string {
	return block(strings.TrimSuffix(colorCodes().ReplaceAllString(output, ""), "\n"), "")
}

// Run shows one receipt with its output.
func Run(run *state.Run, style Style) string {
	var p page
	r := run.Receipt
	p.line("%s: %s", style.paint(bold, joined(" of check ", "Receipt "+r.ID, OneLine(run.CheckID))), ending(r))
	p.field("Command:  ", commandOf(r.Argv, r.Cwd, unlimited))
	p.line("Started:  %s, took %s", timestamp(r.StartedAt), duration(r))
	p.field("Git HEAD: ", OneLine(r.GitHead))
	p.field("Terms:    ", remarks(state.Check{Terms: r.Terms, Receipt: r}))
	if b := r.Binding; b != nil && b.Problem == "" {
		p.line("Scope:    %s, fingerprint %.16s", plural(b.Files, "file"), OneLine(b.After))
		p.field("Changed during the run: ", OneLine(strings.Join(b.ChangedPaths, ", ")))
	} else if b != nil {
		p.line("Scope:    unknown: %s", OneLine(b.Problem))
	}
	if t := r.Tests; t != nil {
		p.line("Tests:    %s", joined(": ", OneLine(t.Runner), testCounts(t), OneLine(strings.Join(t.FirstFailures, ", "))))
	}
	for _, doubt := range r.Doubts {
		p.line("Doubt:    %s", OneLine(doubt.Reason))
	}
	for _, f := range r.Files {
		p.line("File:     %s, SHA-256 %s", OneLine(f.Path), OneLine(f.SHA256))
	}
	p.field("Output:   ", OneLine(run.OutputProblem))
	p.field(style.paint(faint, "--- stdout")+"\n", plainOutput(run.Stdout))
	p.field(style.paint(faint, "--- stderr")+"\n", plainOutput(run.Stderr))
	return p.String()
}
