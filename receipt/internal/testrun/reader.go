package testrun

import (
	"bytes"
	"io"
)

// Reader reads the two output streams of one command.
type Reader struct{ stdout, stderr stream }

type stream struct {
	start  []byte
	failed bool
}

func (s *stream) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		s.start = append(s.start, line[:min(len(line), 5-len(s.start))]...)
		s.failed = s.failed || string(s.start) == "FAIL\t"
		if line[len(line)-1] == '\n' {
			s.start = s.start[:0]
		}
	}
	return len(p), nil
}

// NewReader returns a Reader that has seen no output.
func NewReader() *Reader { return &Reader{} }

// Stdout takes the command's standard output.
func (r *Reader) Stdout() io.Writer { return &r.stdout }

// Stderr takes the command's standard error.
func (r *Reader) Stderr() io.Writer { return &r.stderr }

// Summary returns nil for unknown output.
func (r *Reader) Summary() *Summary {
	if r.stdout.failed || r.stderr.failed {
		return &Summary{Runner: "go test", Failures: true}
	}
	return nil
}
