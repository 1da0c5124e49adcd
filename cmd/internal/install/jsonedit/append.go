package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Append adds a JSON value as the last element of the array at path, in the layout of the text around it.
func (d *Document) Append(path Path, element json.RawMessage) error {
	array, err := d.find(path)
	switch {
	case err != nil:
		return err
	case array == nil:
		return d.Add(path, json.RawMessage("["+string(element)+"]"))
	case array.Value.Kind() != '[':
		return fmt.Errorf("%s is not an array", path)
	}
	return d.insert(array, "", string(element))
}

// Add puts a JSON value at a path that has none, as the last member of its object.
func (d *Document) Add(path Path, value json.RawMessage) error {
	if d.root == nil {
		return d.begin(nest(path, value))
	}
	for depth := len(path) - 1; ; depth-- {
		container, err := d.find(path[:depth])
		switch {
		case err != nil:
			return err
		case container == nil:
			continue
		case container.Value.Kind() != '{':
			return fmt.Errorf("%s is not an object", path[:depth])
		}
		return d.insert(container, quote(path[depth])+": ", nest(path[depth+1:], value))
	}
}

// SetString replaces the value at path.
func (d *Document) SetString(path Path, s string) error {
	value, err := d.find(path)
	if err != nil {
		return err
	}
	if value == nil {
		return fmt.Errorf("%s is absent", path)
	}
	return d.setText(d.text[:value.StartOffset] + quote(s) + d.text[value.EndOffset:])
}

func quote(s string) string { return string(hujson.String(s)) }

// nest wraps a value in one object for each name.
func nest(names Path, value json.RawMessage) string {
	if len(names) == 0 {
		return string(value)
	}
	return "{" + quote(names[0]) + ":" + nest(names[1:], value) + "}"
}

func (d *Document) begin(root string) error {
	laidOut, err := d.layOut(root, "")
	if err != nil {
		return err
	}
	if d.exists {
		laidOut = d.newline() + laidOut
	}
	d.exists = true
	return d.setText(d.text + laidOut + d.newline())
}

func (d *Document) insert(container *hujson.Value, label, value string) error {
	children, closing, newline := childrenOf(container), container.EndOffset-1, d.newline()
	if len(children) == 0 {
		outer := d.indentAt(container.StartOffset)
		inner := outer + d.indentUnit()
		laidOut, err := d.layOut(value, inner)
		if err != nil {
			return err
		}
		return d.setText(d.text[:closing] + newline + newline + inner + label + laidOut + newline + outer + d.text[closing:])
	}

	last := children[len(children)-1]
	addition := label + value
	if strings.Contains(d.text[container.StartOffset:closing], "\n") {
		indent := d.indentAt(last.start)
		laidOut, err := d.layOut(value, indent)
		if err != nil {
			return err
		}
		addition = newline + indent + label + laidOut
	}
	// Go past the comments that follow the last child, since they speak of it.
	at := len(strings.TrimRight(d.text[:closing], whitespace))
	if _, trailing := d.commaAfter(last); trailing {
		return d.setText(d.text[:at] + addition + "," + d.text[at:])
	}
	end := last.value.EndOffset
	return d.setText(d.text[:end] + "," + d.text[end:at] + addition + d.text[at:])
}

func (d *Document) commaAfter(c child) (offset int, found bool) {
	offset = c.value.EndOffset + len(c.value.AfterExtra)
	return offset, d.text[offset] == ','
}

func (d *Document) layOut(value, indent string) (string, error) {
	var out bytes.Buffer
	err := json.Indent(&out, []byte(value), indent, d.indentUnit())
	return strings.ReplaceAll(out.String(), "\n", d.newline()), err
}

func (d *Document) newline() string {
	if firstLine, _, found := strings.Cut(d.text, "\n"); found && strings.HasSuffix(firstLine, "\r") {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) indentUnit() string {
	for _, c := range childrenOf(d.root) {
		if indent := d.indentAt(c.start); indent != "" {
			return indent
		}
	}
	return "  "
}

// indentAt returns the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
