package testrun

import (
	"cmp"
	"io"
	"slices"
)

// A Reader reads the two output streams of one command.
type Reader struct {
	stdout, stderr *stream
	// Summary sets these. Replayer names the task runner that replayed a result from its cache.
	// EmptyChooser names the task runner that found no package or task to run.
	Replayer, EmptyChooser string
}

// NewReader returns a Reader that has seen no output. tool names the runner, if the command is known to
// run nothing else. Lines that any program might print then count as that runner's.
func NewReader(tool string) *Reader { return &Reader{stdout: newStream(tool), stderr: newStream(tool)} }

// Stdout takes the command's standard output, split at any byte. It shares
// nothing with Stderr, so each may have its own goroutine. Writes never fail.
func (r *Reader) Stdout() io.Writer { return r.stdout }

// Stderr takes the command's standard error, as Stdout does.
func (r *Reader) Stderr() io.Writer { return r.stderr }

// Summary returns what the runners reported, or nil if the output is from no
// known runner. Call it once, after both streams have ended.
func (r *Reader) Summary() *Summary {
	r.stdout.flush()
	r.stderr.flush()
	var all tallies
	var targets cargoTargets // Cargo names them on one stream, and they report on the other
	var goPackages map[string]bool
	interleaved := false
	for _, p := range slices.Concat(r.stdout.parsers, r.stderr.parsers) {
		found := p.finish()
		all.merge(found)
		interleaved = interleaved || p != r.stdout.parser && p != r.stderr.parser && found.summary() != nil
		targets = targets.plus(p.cargo)
		for name, replayed := range p.goPackages {
			goPackages = withPackage(goPackages, name, replayed)
		}
		r.Replayer = cmp.Or(r.Replayer, p.replayer)
		r.EmptyChooser = cmp.Or(r.EmptyChooser, p.emptyChooser)
	}
	targets.finish(&all[cargo], r.stdout.parser.tool == "cargo test")
	summary := all.summary()
	if summary != nil {
		summary.Packages = goPackages
		summary.Interleaved = interleaved
	}
	return summary
}
