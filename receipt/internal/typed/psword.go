package typed

import (
	"cmp"
	"runtime"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file works out what PowerShell makes of a word.

// variablePattern matches a variable, a subexpression, or a character that a backtick or a second quote escapes.
const variablePattern = `(?s)\x60.|""|\$\([^()]*\)|\$\(|\$\{[^}]*\}|\$(?:\w+:)?[\w?]+`

// variableName returns the scope's name for $x, ${x} or $env:X. Only one of the environment has no dollar sign.
func variableName(typed string) string {
	name := strings.Trim(typed, "${} \t+=")
	lower := strings.ToLower(name)
	switch {
	case lower == "env:path":
		return "PATH"
	case strings.HasPrefix(lower, "env:"):
		return name[len("env:"):]
	}
	return "$" + strings.TrimPrefix(strings.TrimPrefix(lower, "global:"), "script:")
}

func isVariable(text string) bool { return kit.Matches(`\A\$(\w+:)?[\w?]+\z`, text) }

// expand returns a word's text. A part that is not known is a placeholder.
func (p *psWalker) expand(t token, s *scope) string {
	parts := kit.Regexp(`(?s)`+wordPart).FindAllString(t.text, -1)
	// After a leading string a new argument begins, and after a leading variable a dot names its member.
	isCompound := len(parts) > 1 && strings.ContainsAny(t.text[:1], `'"`) || kit.Matches(`\A(@|\$[\w:]+[.\[]|\$\z)`, t.text)
	if t.kind != wordToken || isCompound {
		p.misread = p.misread || strings.HasPrefix(t.text, `@"`) && strings.Contains(t.text, "$(")
		return unknown
	}
	var text strings.Builder
	for _, part := range parts {
		if part[0] == '\'' {
			text.WriteString(strings.ReplaceAll(part[1:len(part)-1], "''", "'"))
			continue
		}
		if part[0] == '"' {
			part = part[1 : len(part)-1]
		}
		text.WriteString(kit.Regexp(variablePattern).ReplaceAllStringFunc(part, func(match string) string { return p.substitute(match, s) }))
	}
	return text.String()
}

// substitute returns the value of what variablePattern has matched.
func (p *psWalker) substitute(match string, s *scope) string {
	switch {
	case match == `""`, match[0] == '`' && !strings.ContainsAny(match, "0abefnrtuv"):
		return match[1:]
	case match[0] == '`':
		return unknown
	case strings.HasPrefix(match, "$("):
		p.misread = p.misread || !kit.Matches(`\A\$\(\$[\w:?.]+\)\z`, match) // it may run anything
		return unknown
	}
	name := variableName(match)
	v, isSet := s.find(name)
	switch {
	case isSet && v.isKnown:
		return v.value
	case name == "$pwd" && !s.isLost:
		return s.dir
	case name == "$home":
		return cmp.Or(p.shell.home(), unknown)
	case isSet, s.hidesVariables, strings.HasPrefix(name, "$"):
		return unknown
	}
	return cmp.Or(p.shell.Getenv(name), unknown)
}

// arguments returns what a program gets of some words. isExact is false if any part of that is not known.
func (p *psWalker) arguments(tokens []token, s *scope) (words []string, isExact bool) {
	isExact = true
	for _, t := range tokens {
		text := p.expand(t, s)
		bare := kit.Regexp(`(?s)`+singleQuoted+`|`+doubleQuoted).ReplaceAllString(t.text, "")
		// Version 5.1 drops an empty argument, and the quotes within one.
		isMangled := p.shell.Dialect != PowerShell && (text == "" || strings.Contains(text, `"`))
		isExact = isExact && !strings.Contains(text, unknown) && !isMangled && text != "--%" && !kit.Matches(`\A~|\A,|,\z`, bare)
		switch isOption := kit.Matches(`\A-\pL[^'"]*\z`, t.text); {
		case isOption && strings.ContainsAny(t.text, "$`") || isOption && strings.HasSuffix(t.text, ":"):
			isExact = false
			words = append(words, text)
		case isOption && kit.Matches(`\A[^:]*\.`, t.text):
			dot := strings.IndexByte(text, '.')
			words = append(words, text[:dot], text[dot:])
		case runtime.GOOS != "windows" && bare == t.text && strings.ContainsAny(text, "*?["):
			words = append(words, s.glob(text)...)
		default:
			words = append(words, text)
		}
	}
	return words, isExact
}
