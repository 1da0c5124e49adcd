package testrun

import (
	"bufio"
	"bytes"
	"errors"

	"example.com/devstate.git/receipt/internal/kit"
)

// markupOnly passes on a document's tags, and drops the text between them. That text is the tests'
// output, which may be huge and is often not valid XML.
type markupOnly struct {
	from    *bufio.Reader
	pending []byte
}

// controlReference matches a reference to a control character, which XML forbids but real reporters write.
const controlReference = `&#(?:0*[12]?\d|0*3[01]|0*6553[45]|[xX]0*1?[[:xdigit:]]|[xX]0*(?i:fff[ef]));`

func (m *markupOnly) Read(p []byte) (int, error) {
	for len(m.pending) == 0 {
		if err := m.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

func (m *markupOnly) advance() error {
	if err := m.skipPast("<"); err != nil {
		return err
	}
	switch start, _ := m.from.Peek(len("![CDATA[")); {
	case has(start, "![CDATA["):
		return m.skipPast("]]>")
	case has(start, "!--"):
		return m.skipPast("-->")
	}
	return m.readTag()
}

func (m *markupOnly) skipPast(end string) error {
	var last []byte
	for !ends(last, end) {
		piece, err := m.from.ReadSlice(end[len(end)-1])
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		last = append(last[max(0, len(last)-len(end)):], piece[max(0, len(piece)-len(end)):]...)
	}
	return nil
}

// readTag reads one tag. It drops a very long attribute value, since a failure's message may be as large as its output.
func (m *markupOnly) readTag() error {
	const maxValueBytes, maxTagBytes = 8 << 10, 1 << 20
	tag := []byte("<")
	for !ends(tag, ">") {
		c, err := m.from.ReadByte()
		if err != nil {
			return err
		}
		if len(tag) > maxTagBytes {
			return errors.New("it has a tag of more than 1 MiB")
		}
		tag = append(tag, c)
		if c != '"' && c != '\'' {
			continue
		}
		value, _ := m.from.Peek(maxValueBytes)
		if end := bytes.IndexByte(value, c); end >= 0 {
			tag = append(tag, value[:end]...)
		}
		tag = append(tag, c)
		if err := m.skipPast(string(c)); err != nil {
			return err
		}
	}
	m.pending = kit.Regexp(controlReference).ReplaceAll(tag, []byte(" "))
	return nil
}
