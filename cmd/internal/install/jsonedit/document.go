// Package jsonedit adds values to a JSON file that people keep by hand, and takes them out again.
//
// Every byte outside an edit stays, and Remove undoes Append and Add exactly. They create the objects and arrays that
// a path lacks, and Remove deletes those that it leaves empty. To tell them from ones that were already there
// and empty, without keeping a record elsewhere, they start the latter with a blank line.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"example.com/devstate.git/schemas"
)

const (
	whitespace     = " \t\r\n"
	commentPattern = `/\*(?s:.*?)\*/|//[^\n]*`
)

func comments() *regexp.Regexp { return regexp.MustCompile(commentPattern) }

func stringsAndComments() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + commentPattern)
}

// A Path leads from the top of a document to a value, through member names and array indexes.
type Path []string

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	return strconv.Quote(strings.Join(p, "."))
}

// A Document is the text of a JSON object, with any comments and trailing commas. The zero value is an absent file.
type Document struct {
	exists   bool
	encoding encoding.Encoding // nil for UTF-8 without a byte order mark
	text     string
	root     *hujson.Value // nil while the text holds no value
}

// Parse reads a file's bytes. A file without a value counts as an empty object.
func Parse(data []byte) (*Document, error) {
	d := &Document{exists: true, encoding: encodingOf(data), text: string(data)}
	if d.encoding != nil {
		text, err := d.encoding.NewDecoder().Bytes(data)
		d.text = string(text)
		if again, _ := d.Bytes(); err != nil || !bytes.Equal(again, data) {
			return nil, errors.New("the text is not in the encoding that its byte order mark names")
		}
	}
	if schemas.NestsTooDeep([]byte(d.text)) { // the parser recurses without limit
		return nil, errors.New("values are nested more than 64 deep")
	}
	return d, d.setText(d.text)
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Exists reports whether there should be a file: not before the first Append to the zero value, nor once that is undone.
func (d *Document) Exists() bool { return d.exists }

// Text returns the document in UTF-8.
func (d *Document) Text() string { return d.text }

// Bytes returns the document in the encoding it came in.
func (d *Document) Bytes() ([]byte, error) {
	if d.encoding == nil {
		return []byte(d.text), nil
	}
	return d.encoding.NewEncoder().Bytes([]byte(d.text))
}

// Children lists the member names or indexes of the value at path; none if it is absent or a scalar.
func (d *Document) Children(path Path) ([]string, error) {
	value, err := d.find(path)
	var names []string
	for _, c := range childrenOf(value) {
		names = append(names, c.name)
	}
	return names, err
}

// String returns the string at path, or "" if there is none.
func (d *Document) String(path Path) (string, error) {
	value, err := d.find(path)
	if value == nil || value.Value.Kind() != '"' {
		return "", err
	}
	var s string
	err = json.Unmarshal([]byte(d.text[value.StartOffset:value.EndOffset]), &s)
	return s, err
}

// Strings returns the strings in the array at path, if there is one.
func (d *Document) Strings(path Path) (texts []string) {
	array, _ := d.find(path)
	for _, c := range childrenOf(array) {
		if literal, is := c.value.Value.(hujson.Literal); is && literal.Kind() == '"' && array.Value.Kind() == '[' {
			texts = append(texts, literal.String())
		}
	}
	return texts
}

// Literal returns the JSON of the value at path, or "" if that is absent, an array or an object.
func (d *Document) Literal(path Path) string {
	value, _ := d.find(path)
	if value == nil {
		return ""
	}
	literal, _ := value.Value.(hujson.Literal)
	return string(literal)
}

func (d *Document) setText(text string) error {
	if isBlank(comments().ReplaceAllString(text, "")) {
		d.text, d.root = text, nil
		return nil
	}
	root, err := hujson.Parse([]byte(text + "\n")) // the parser wants a last comment to end its line
	if err != nil {
		return errors.New("not JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return errors.New("the top level is not an object")
	}
	d.text, d.root = text, &root
	return nil
}

// A child is an array's element, or an object's member with its name.
type child struct {
	name  string
	start int
	value *hujson.Value
}

func childrenOf(parent *hujson.Value) []child {
	if parent == nil {
		return nil
	}
	var children []child
	switch v := parent.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			member := &v.Members[i]
			name, _ := member.Name.Value.(hujson.Literal)
			children = append(children, child{name.String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			children = append(children, child{strconv.Itoa(i), v.Elements[i].StartOffset, &v.Elements[i]})
		}
	}
	return children
}

// find returns nil for an absent value. It refuses a name given twice, since readers disagree on which one counts.
func (d *Document) find(path Path) (*hujson.Value, error) {
	value := d.root
	for depth, name := range path {
		children := childrenOf(value)
		value = nil
		for _, c := range children {
			if c.name != name {
				continue
			}
			if value != nil {
				return nil, fmt.Errorf("%s is given twice", path[:depth+1])
			}
			value = c.value
		}
	}
	return value, nil
}
