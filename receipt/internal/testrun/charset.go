package testrun

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// asUTF8 decodes an XML document. It blanks control characters, which XML
// forbids but reporters copy from coloured output.
func asUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(256) // an error comes again with the next read
	blankControls := runes.Map(func(c rune) rune {
		if c < ' ' && c != '\n' {
			return ' '
		}
		return c
	})
	return transform.NewReader(buffered, transform.Chain(unicode.BOMOverride(encodingOf(head).NewDecoder()), blankControls))
}

// encodingOf gives the encoding of a document that has no byte order mark.
func encodingOf(head []byte) encoding.Encoding {
	switch {
	case has(head, "<\x00"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case has(head, "\x00<"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	declaration, _, _ := cut(head, "?>")
	_, label, _ := cut(declaration, "encoding")
	words := bytes.FieldsFunc(bytes.ToUpper(label), func(c rune) bool { return c == ' ' || c == '=' || c == '"' || c == '\'' })
	// A declaration of UTF-16 that reads as ASCII is wrong, as .NET's often are.
	if has(head, "<?xml") && len(words) > 0 && !has(words[0], "UTF") {
		if declared, err := ianaindex.IANA.Encoding(string(words[0])); err == nil && declared != nil {
			return declared
		}
	}
	return unicode.UTF8
}
