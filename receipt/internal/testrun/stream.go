package testrun

import "bytes"

// maxLineBytes is how much of a line is read. What runners report is short.
const maxLineBytes = 4096

const escape = 0x1b

// A stream cuts one output stream into lines without colours, for a parser.
type stream struct {
	parser *parser
	// lanes has a parser for each prefix. parsers has the stream's own parser, and then the lanes in order.
	lanes   map[string]*parser
	parsers []*parser
	partial []byte // the start of a line whose end has not arrived
	plain   []byte // reused for a line without its escape sequences
}

func newStream(tool string) *stream {
	own := &parser{tool: tool}
	return &stream{parser: own, lanes: map[string]*parser{}, parsers: []*parser{own}}
}

func (s *stream) Write(p []byte) (int, error) {
	rest := p
	if len(s.partial) > 0 {
		end, after, complete := bytes.Cut(rest, []byte("\n"))
		s.keep(end)
		if !complete {
			return len(p), nil
		}
		s.flush()
		rest = after
	}
	coloured := bytes.IndexByte(rest, escape) >= 0
	for {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			s.keep(rest)
			return len(p), nil
		}
		s.deliver(rest[:min(end, maxLineBytes)], coloured)
		rest = rest[end+1:]
	}
}

func (s *stream) keep(p []byte) {
	s.partial = append(s.partial, p[:min(len(p), maxLineBytes-len(s.partial))]...)
}

func (s *stream) flush() {
	s.deliver(s.partial, true)
	s.partial = s.partial[:0]
}

func (s *stream) deliver(line []byte, coloured bool) {
	if coloured {
		s.plain = AppendPlain(s.plain[:0], line)
		line = s.plain
	}
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	if len(line) == 0 || s.parser.line(line) {
		return
	}
	// Within a test, a line that seems to have a prefix is the test's own.
	if line[0] != ' ' && s.parser.tool == "" && s.parser.enclosure.depth == 0 {
		s.offerToLanes(line)
	}
}

// AppendPlain appends line to out without its terminal escape sequences. It allocates
// nothing, which makes it several times as fast as the libraries that do the same.
func AppendPlain(out, line []byte) []byte {
	for {
		i := bytes.IndexByte(line, escape)
		if i < 0 {
			return append(out, line...)
		}
		out = append(out, line[:i]...)
		line = line[i+1:]
		line = line[min(sequenceLength(line), len(line)):]
	}
}

// sequenceLength measures what follows an escape byte, as ECMA-48 defines it.
func sequenceLength(s []byte) int {
	n := 0
	switch {
	case len(s) == 0:
	case s[0] == '[':
		n++
		for n < len(s) && s[n] < '@' {
			n++
		}
	case s[0] == ']':
		for n < len(s) && s[n] != '\a' && s[n] != escape {
			n++
		}
		if n < len(s) && s[n] == escape {
			return n
		}
	default:
		for n < len(s) && s[n] < '0' {
			n++
		}
	}
	return n + 1
}
