// Package secret masks credentials in text that is about to be stored: the
// values of secret-looking environment variables, and well-known shapes.
package secret

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// Margin is the context that callers keep on each side of a cut, so that
// Window sees the whole of a secret that straddles it.
const Margin = 64 << 10

const mask = "[masked]"

// A Masker replaces secrets with [masked]. It is safe for concurrent use.
type Masker struct {
	values [][]byte
}

// span is the range [start, end) of a secret.
type span struct{ start, end int }

// NewMasker takes the values to mask from environ's NAME=value pairs.
func NewMasker(environ []string) *Masker {
	var values []string
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		values = append(values, secretsOfVariable(name, value)...)
	}
	m := &Masker{}
	for _, value := range kit.SortedSet(values) {
		m.values = append(m.values, []byte(value))
	}
	return m
}

// Text returns s with each secret masked. Masking the result changes nothing.
func (m *Masker) Text(s string) string {
	return string(m.Window([]byte(s), 0, len(s)))
}

// Args masks each argument as Text does, and also the whole value of a flag
// such as --password or of an assignment such as API_TOKEN=value. In a script,
// such a value ends with its word.
func (m *Masker) Args(argv []string) []string {
	masked := slices.Clone(argv)
	for i, arg := range argv {
		name, value, assigned := strings.Cut(arg, "=")
		firstWord, _, _ := strings.Cut(value, " ")
		isScript := i > 0 && isScriptFlag(argv[i-1]) || isStandIn(strings.Trim(firstWord, `";`))
		switch start := clientPassword(argv[:i+1]); {
		case start >= 0:
			masked[i] = m.Text(arg[:start]) + mask
		case i > 0 && isSecretFlag(argv[i-1]) && !strings.HasPrefix(arg, "--") && isSecretValue(argv[i-1], arg):
			masked[i] = mask
		case assigned && !isScript && (isSecretFlag(name) || isSecretVariable([]byte(name))) && isSecretValue(name, value):
			masked[i] = m.Text(name + "=" + mask)
		default:
			masked[i] = m.Text(arg)
		}
	}
	return masked
}

// isScriptFlag reports a shell's -c, alone or with other letters.
func isScriptFlag(arg string) bool {
	flags, isFlag := strings.CutPrefix(arg, "-")
	return isFlag && len(flags) <= 4 && strings.Contains(flags, "c") && letters.run([]byte(flags)) == len(flags)
}

// Window returns a masked copy of data[from:to]. It looks for secrets in all
// of data, so one that straddles either end leaves no fragment.
func (m *Masker) Window(data []byte, from, to int) []byte {
	out, changed := replace(data, m.find(data), from, to)
	// A mask can complete a shape, as by giving the next token its boundary.
	for changed {
		before := out
		out, _ = replace(before, m.find(before), 0, len(before))
		changed = !bytes.Equal(before, out)
	}
	return out
}

// find returns the secrets in data, in order, with overlapping ones merged.
func (m *Masker) find(data []byte) []span {
	spans := append(findShapes(data), findClientPasswords(data)...)
	for _, value := range m.values {
		spans = appendOccurrences(spans, data, value)
	}
	if len(spans) == 0 {
		return nil
	}
	// A secret that overlaps an earlier mask takes all of that mask. Otherwise masking again would change the text.
	spans = appendOccurrences(spans, data, []byte(mask))
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.start < last.end {
			last.end = max(last.end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func appendOccurrences(spans []span, data, value []byte) []span {
	for at := 0; ; at++ {
		i := bytes.Index(data[at:], value)
		if i < 0 {
			return spans
		}
		at += i
		spans = append(spans, span{at, at + len(value)})
	}
}

// replace copies data[from:to] with a mask for each span that reaches into it.
func replace(data []byte, spans []span, from, to int) (out []byte, replaced bool) {
	out = make([]byte, 0, to-from)
	for _, s := range spans {
		start, end := max(s.start, from), min(s.end, to)
		if start >= end {
			continue
		}
		out = append(append(out, data[from:start]...), mask...)
		from, replaced = end, true
	}
	return append(out, data[from:to]...), replaced
}
