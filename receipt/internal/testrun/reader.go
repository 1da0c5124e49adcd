package testrun

import (
	"cmp"
	"io"
)

// A Reader reads the two output streams of one command.
type Reader struct {
	stdout, stderr stream
}

// NewReader returns a Reader that has seen no output. If the command is known to run one runner and
// nothing else, tool names it, so that lines count which anything might print.
func NewReader(tool string) *Reader {
	r := &Reader{}
	r.stdout.parser.tool = tool
	r.stderr.parser.tool = tool
	return r
}

// Replayer names the task runner that has said it replayed a result from its cache, if one has.
func (r *Reader) Replayer() string { return cmp.Or(r.stdout.parser.replayer, r.stderr.parser.replayer) }

// Stdout takes the command's standard output, split at any byte. It shares
// nothing with Stderr, so each may have its own goroutine. Writes never fail.
func (r *Reader) Stdout() io.Writer { return &r.stdout }

// Stderr takes the command's standard error, as Stdout does.
func (r *Reader) Stderr() io.Writer { return &r.stderr }

// Summary returns what the runners reported, or nil if the output is from no
// known runner. Call it after both streams have ended.
func (r *Reader) Summary() *Summary {
	var all tallies
	all.merge(r.stdout.finish())
	all.merge(r.stderr.finish())
	// Cargo names its targets on one stream, and they report on the other.
	r.stdout.parser.cargo.plus(r.stderr.parser.cargo).finish(&all[cargo], r.stdout.parser.tool == runnerNames[cargo])
	summary := all.summary()
	if summary != nil {
		summary.GoPackages = r.stdout.parser.goPackages
		for name, replayed := range r.stderr.parser.goPackages {
			summary.GoPackages = withPackage(summary.GoPackages, name, replayed)
		}
	}
	return summary
}
