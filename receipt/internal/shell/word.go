package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// expansion stands for the part of a word that is known only at run time. It
// is a valid expansion itself, so that a nested script still parses.
const expansion = "${unknown_at_parse_time}"

func words(args []*syntax.Word) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = unquote(arg.Parts, false)
	}
	return texts
}

func unquote(parts []syntax.WordPart, inQuotes bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!inQuotes || strings.ContainsAny(part.Value[i+1:i+2], "$`\"\\")) {
					i++
				}
				text.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, `'`, `\\`, `\`).Replace(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(unquote(part.Parts, true))
		default:
			text.WriteString(expansion)
		}
	}
	return text.String()
}

// solePart returns the only part of a word, inside any double quotes, or nil.
func solePart(parts []syntax.WordPart) syntax.WordPart {
	if len(parts) != 1 {
		return nil
	}
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
		return solePart(quoted.Parts)
	}
	return parts[0]
}

// substitutions lists the outermost command substitutions in node.
func substitutions(node syntax.Node) []*syntax.CmdSubst {
	var found []*syntax.CmdSubst
	syntax.Walk(node, func(n syntax.Node) bool {
		substitution, ok := n.(*syntax.CmdSubst)
		if ok {
			found = append(found, substitution)
		}
		return !ok
	})
	return found
}
