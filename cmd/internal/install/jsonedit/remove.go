package jsonedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Remove deletes the value at path, and with it each container above that Append could have created for it.
func (d *Document) Remove(path Path) error {
	if len(path) == 0 {
		return d.removeRoot()
	}
	parent, name := path[:len(path)-1], path[len(path)-1]
	container, err := d.find(parent)
	if err != nil {
		return err
	}
	children := childrenOf(container)
	i := slices.IndexFunc(children, func(c child) bool { return c.name == name })
	switch {
	case i < 0:
		return fmt.Errorf("%s is absent", path)
	case len(children) == 1:
		return d.removeOnly(parent, container, children[i])
	case i == len(children)-1:
		return d.removeLast(children[i-1], children[i])
	}
	// The next child takes over this one's place, and so any blank line before it.
	comma, _ := d.commaAfter(children[i])
	return d.setText(d.text[:children[i].start] + d.text[children[i].value.EndOffset:comma] + strings.TrimLeft(d.text[comma+1:], whitespace))
}

func (d *Document) removeLast(previous, last child) error {
	comma, _ := d.commaAfter(previous)
	before, gap := d.text[:comma], d.text[comma+1:last.start]
	after, trailing := d.textAfter(last)
	if trailing {
		before += ","
	}
	spaceAfter := after[:len(after)-len(strings.TrimLeft(after, whitespace))]
	if trimmed := strings.TrimRight(gap, whitespace); !endsInLineComment(trimmed) || strings.Contains(spaceAfter, "\n") {
		gap = trimmed
	}
	return d.setText(before + gap + after)
}

func (d *Document) removeOnly(path Path, container *hujson.Value, only child) error {
	opening, closing := container.StartOffset+1, container.EndOffset-1
	rest, _ := d.textAfter(only)
	before, after := d.text[opening:only.start], strings.TrimSuffix(rest, d.text[closing:])
	original, wasThere := d.cutBlankLine(before)
	interior := before + after
	switch {
	case wasThere && isBlank(after):
		interior = original
	case isBlank(interior):
		return d.Remove(path)
	}
	return d.setText(d.text[:opening] + interior + d.text[closing:])
}

// cutBlankLine takes off the mark that insert leaves in a container that it found empty.
func (d *Document) cutBlankLine(gap string) (string, bool) {
	return strings.CutSuffix(strings.TrimRight(gap, " \t"), d.newline()+d.newline())
}

func (d *Document) removeRoot() error {
	before, after := d.text[:d.root.StartOffset], d.text[d.root.EndOffset:]
	original, wasThere := strings.CutSuffix(before, d.newline())
	if !isBlank(after) || !wasThere && !isBlank(before) {
		return d.setText(before + "{}" + after)
	}
	d.exists = wasThere
	return d.setText(original)
}

// textAfter returns all that follows a child, less its comma.
func (d *Document) textAfter(c child) (text string, hadComma bool) {
	comma, found := d.commaAfter(c)
	if !found {
		return d.text[c.value.EndOffset:], false
	}
	return d.text[c.value.EndOffset:comma] + d.text[comma+1:], true
}

func isBlank(text string) bool { return strings.Trim(text, whitespace) == "" }

func endsInLineComment(gap string) bool {
	found := comments().FindAllString(gap, -1)
	return len(found) > 0 && strings.HasPrefix(found[len(found)-1], "//")
}
