package receipt

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/secret"
	"example.com/devstate.git/receipt/internal/testrun"
)

// A log keeps a stream's head and tail. Each has a margin at the cut, so that a secret which
// straddles it is still recognised.
const (
	logHead  = 1 << 20
	logTail  = 4 << 20
	ringFrom = logHead + secret.Margin
	capacity = ringFrom + secret.Margin + logTail
)

// A logBuffer holds a stream's head and tail in memory until the run ends, so that nothing reaches the disk
// before it is masked.
type logBuffer struct {
	data   []byte
	oldest int // once data is full, its part from ringFrom on is a ring that starts here
	total  int64
}

func (b *logBuffer) Write(p []byte) (int, error) {
	written := len(p)
	b.total += int64(written)
	if len(b.data)+len(p) > logHead {
		b.data = slices.Grow(b.data, capacity-len(b.data))
	}
	room := min(len(p), capacity-len(b.data))
	b.data, p = append(b.data, p[:room]...), p[room:]
	for len(p) > 0 {
		ring := b.data[ringFrom:]
		n := copy(ring[b.oldest:], p)
		b.oldest, p = (b.oldest+n)%len(ring), p[n:]
	}
	return written, nil
}

func (b *logBuffer) masked() ([]byte, Log) {
	if b.total == 0 {
		return nil, Log{}
	}
	log := Log{Bytes: b.total, Truncated: b.total > logHead+logTail}
	var kept []byte
	if !log.Truncated {
		kept = masker().Window(b.data, 0, len(b.data))
	} else {
		head, tail := b.data, b.data
		if b.total > capacity {
			head, tail = b.data[:ringFrom], b.data[ringFrom:]
			rotate(tail, b.oldest)
		}
		kept = slices.Concat(
			masker().Window(head, 0, logHead),
			fmt.Appendf(nil, "\n[devstate: %d bytes left out]\n", b.total-logHead-logTail),
			masker().Window(tail, len(tail)-logTail, len(tail)))
	}
	log.SHA256 = kit.SHA256(kept)
	return kept, log
}

// KeepLog returns what a run would store of this output, and its description.
func KeepLog(output []byte) ([]byte, Log) {
	var b logBuffer
	_, _ = b.Write(output)
	return b.masked()
}

// rotate moves data[first] to the front, in place.
func rotate(data []byte, first int) {
	slices.Reverse(data[:first])
	slices.Reverse(data[first:])
	slices.Reverse(data)
}

// PlainOutput returns a command's output without its colours and cursor movements. Escape sequences
// that carry a text, such as a window's title, stay: removing them would hide that text.
func PlainOutput(output string) string {
	const opensText = "\x1b]"
	lines := strings.Split(output, "\n") // a broken sequence ends with its line
	for i, line := range lines {
		parts := strings.Split(line, opensText)
		for j, part := range parts {
			parts[j] = string(testrun.AppendPlain(nil, []byte(part)))
		}
		lines[i] = strings.Join(parts, opensText)
	}
	return strings.Join(lines, "\n")
}
