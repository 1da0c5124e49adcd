package typed

import (
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file cuts a line of PowerShell into tokens.

type tokenKind int

const (
	wordToken tokenKind = iota
	// An operatorToken is ; && || | or &. The end of a line is spelled as a semicolon.
	operatorToken
	redirectionToken
	// An assignmentToken is a variable with its = or +=, at the start of a statement.
	assignmentToken
	parensToken
	bracesToken
)

type token struct {
	kind tokenKind
	// text is as it was typed. inner are the tokens between a pair of brackets.
	text  string
	inner []token
	// isJoined means that no space comes before it.
	isJoined bool
}

func (t token) is(operators string) bool {
	return t.kind == operatorToken && kit.Among(operators, t.text)
}

// keyword returns a word in lower case, and "" for any other token.
func (t token) keyword() string {
	if t.kind != wordToken {
		return ""
	}
	return strings.ToLower(t.text)
}

// The parts of a word. Within double quotes, a subexpression may have quotes of its own.
const (
	hereString   = `@'[ \t\r]*\n(?:.*?\n)??'@|@"[ \t\r]*\n(?:.*?\n)??"@`
	singleQuoted = `'(?:[^']|'')*'`
	doubleQuoted = `"(?:\$\([^()]*\)|[^"\x60]|""|\x60.)*"`
	barePart     = `(?:\$\{[^}]*\}|\x60[^\r\n]|[^\s'"\x60;|&(){}])+`
	wordPart     = hereString + `|` + singleQuoted + `|` + doubleQuoted + `|` + barePart
)

// What the rest of a line may begin with.
const (
	spacePattern       = `(?s)\A(?:[ \t\r]|\x60\r?\n|<#.*?#>|#[^\n]*)+`
	operatorPattern    = `\A(?:&&|\|\||[;\n|&])`
	redirectionPattern = `\A[1-6*]?>(?:&\d|>)?`
	assignmentPattern  = `\A\$(?:[\w:]+|\{[\w:]+\})[ \t]*\+?=`
	wordPattern        = `(?s)\A(?:` + wordPart + `)+`
)

// A lexer has the text that is still to be read.
type lexer struct {
	rest  string
	depth int
	// isBroken means that some text made no token, as a quote that is never closed.
	isBroken bool
}

// tokens reads up to a closing bracket, and takes that too. With none, it reads to the end.
func (l *lexer) tokens(closer string) (tokens []token) {
	const maxDepth = 32
	l.depth++
	defer func() { l.depth-- }()
	for l.depth < maxDepth {
		isJoined := l.take(spacePattern) == ""
		if l.rest == "" {
			break
		}
		if closer != "" && strings.HasPrefix(l.rest, closer) {
			l.rest = l.rest[1:]
			return tokens
		}
		last := token{kind: operatorToken, text: ";"}
		if tokens != nil {
			last = tokens[len(tokens)-1]
		}
		next := l.token(last.is("; && ||") || last.kind == assignmentToken)
		next.isJoined = isJoined
		switch {
		case next.text == "":
			l.isBroken = true
			l.rest = l.rest[1:]
		case next.text != "\n":
			tokens = append(tokens, next)
		case !last.is("; | && ||") && last.kind != assignmentToken: // after these, the statement goes on
			tokens = append(tokens, token{kind: operatorToken, text: ";"})
		}
	}
	l.isBroken = l.isBroken || closer != ""
	return tokens
}

func (l *lexer) token(beginsStatement bool) token {
	start := l.rest
	group := func(kind tokenKind, closer string) token {
		l.rest = l.rest[1:]
		inner := l.tokens(closer)
		return token{kind: kind, text: start[:len(start)-len(l.rest)], inner: inner}
	}
	switch {
	case start[0] == '(':
		return group(parensToken, ")")
	case start[0] == '{':
		return group(bracesToken, "}")
	case kit.Matches(operatorPattern, start):
		return token{kind: operatorToken, text: l.take(operatorPattern)}
	case kit.Matches(redirectionPattern, start):
		return token{kind: redirectionToken, text: l.take(redirectionPattern)}
	case beginsStatement && kit.Matches(assignmentPattern, start):
		return token{kind: assignmentToken, text: l.take(assignmentPattern)}
	}
	return token{text: l.take(wordPattern)}
}

func (l *lexer) take(pattern string) string {
	text := kit.Regexp(pattern).FindString(l.rest)
	l.rest = l.rest[len(text):]
	return text
}

// cut divides tokens at the first of some operators. rest begins with that operator, and is empty if there is none.
func cut(tokens []token, operators string) (first, rest []token) {
	for i, t := range tokens {
		if t.is(operators) {
			return tokens[:i], tokens[i:]
		}
	}
	return tokens, nil
}

func textOfTokens(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && !t.isJoined {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}
