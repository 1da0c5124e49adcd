// Package secret masks credentials in text that is about to be stored.
package secret

import "strings"

// Margin is the context that callers keep on each side of a cut.
const Margin = 64 << 10

// Masker replaces secrets with [masked].
type Masker struct{ values []string }

// NewMasker takes the secrets from NAME=value pairs.
func NewMasker(environ []string) *Masker {
	m := &Masker{}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasSuffix(name, "TOKEN") && len(value) >= 8 {
			m.values = append(m.values, value)
		}
	}
	return m
}

// Text masks s.
func (m *Masker) Text(s string) string {
	for _, value := range m.values {
		s = strings.ReplaceAll(s, value, "[masked]")
	}
	return s
}

// Args masks each argument.
func (m *Masker) Args(argv []string) []string {
	masked := make([]string, len(argv))
	for i, arg := range argv {
		masked[i] = m.Text(arg)
	}
	return masked
}

// Window masks data[from:to].
func (m *Masker) Window(data []byte, from, to int) []byte {
	return []byte(m.Text(string(data[from:to])))
}
