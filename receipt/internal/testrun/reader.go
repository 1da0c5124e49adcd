package testrun

import "io"

// A Reader reads the two output streams of one command.
type Reader struct {
	stdout, stderr stream
}

// NewReader returns a Reader that has seen no output.
func NewReader() *Reader { return &Reader{} }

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
	return all.summary()
}
