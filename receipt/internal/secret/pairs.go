package secret

import (
	"bytes"
	"slices"
	"strings"
)

// Headers, JSON, YAML and TOML give a secret as a pair. Source code and error messages look much the
// same, as in "unexpected token: name", so the value has to speak for it too.

// pairValue matches the value after the colon or the equals sign at at.
func pairValue(data []byte, at int) span {
	nameEnd := at
	for nameEnd > 0 && at-nameEnd < 4 && strings.IndexByte(" \"'\\", data[nameEnd-1]) >= 0 {
		nameEnd--
	}
	name := nameBefore(data, nameEnd)
	if len(name) < len("TOKEN") || !isSecretName(name) {
		return span{}
	}
	start := blanks.skip(data, at+1)
	if hasPrefix(data[start:], `\"`) || hasPrefix(data[start:], "[") && !hasPrefix(data[start:], mask) {
		start++ // JSON within JSON, or a printed map of headers
	}
	beginsLine := isLineStart(data, nameEnd-len(name))
	reach := len(data)
	// One long word may hold many pairs, so none of them may look through all of it.
	if !beginsLine && !hasPrefix(data[start:], `"`) && !hasPrefix(data[start:], "'") {
		if data[at] == '=' {
			return span{}
		}
		reach = bearerBytes.skip(data, start)
	}
	word := shellWord(data[:reach], start)
	value := word
	isQuoted := value.start > start
	if !isQuoted {
		value.end = min(value.end, bearerBytes.skip(data, start))
	}
	value.end = value.start + len(bytes.TrimRight(data[value.start:value.end], `\`))
	standsAlone := beginsLine && isLineEnd(data, word.end) // as in YAML
	if standsAlone && !isQuoted {
		value = word
	}
	text := data[value.start:value.end]
	switch {
	case isTrivial(string(text)), !isQuoted && (data[at] == '=' && !standsAlone || isCode(data, value)):
		return span{}
	case isPassword(name) && (isQuoted || standsAlone):
		return spanIf(!isIdentifier(string(text)) || !bytes.Contains(bytes.ToLower(text), []byte("pass")), value.start, value.end)
	}
	return spanIf(looksRandom(text) && !isIdentifier(string(text)) && !bytes.Contains(text, []byte(" ")), value.start, value.end)
}

func nameBefore(data []byte, end int) []byte {
	start := end
	for start > 0 && end-start < maxNameBytes && nameBytes.has(data[start-1]) {
		start--
	}
	return data[start:end]
}

func isLineStart(data []byte, at int) bool {
	before := bytes.TrimRight(data[max(0, at-maxNameBytes):at], " \t-")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

func isLineEnd(data []byte, at int) bool {
	after := bytes.TrimLeft(data[at:], " \t\r")
	return len(after) == 0 || after[0] == '\n' || after[0] == '#'
}

// isCode reports an unquoted value that is a type, a call, an argument or a place in a file.
func isCode(data []byte, value span) bool {
	text := string(data[value.start:value.end])
	isType := slices.Contains([]string{"str", "string", "text", "bytes", "any", "varchar", "secretstr"}, strings.ToLower(text))
	return isType || strings.ContainsAny(text, "(,") || strings.Contains(text, ".go:") || hasPrefix(data[value.end:], "(") ||
		strings.HasPrefix(text, ":") || strings.HasPrefix(text, "=")
}

func isPassword(name []byte) bool {
	lower := strings.ToLower(string(name))
	isTest := strings.HasPrefix(lower, "test") && !strings.ContainsAny(lower, "_-")
	return !isTest && (strings.HasSuffix(lower, "password") || strings.HasSuffix(lower, "passwd") ||
		strings.HasSuffix(lower, "passphrase") || strings.HasSuffix(lower, "secret"))
}

// cookieValues matches from the first cookie's value to the last. Set-Cookie has one, and then attributes.
func cookieValues(data []byte, at int) span {
	afterName := at + len("Cookie")
	name := headerGlue.skip(data, afterName)
	equals := nameBytes.skip(data, name)
	if !bytes.Contains(data[afterName:name], []byte(":")) || equals == name || !hasPrefix(data[equals:], "=") {
		return span{}
	}
	isSet := strings.EqualFold(string(data[max(0, at-len("Set-")):at]), "Set-")
	start := equals + 1
	end := unquotedBytes.skip(data, start)
	isSecret := !isTrivial(string(data[start:end]))
	for !isSet && hasPrefix(data[end:], ";") {
		equals = nameBytes.skip(data, blanks.skip(data, end+1))
		if !hasPrefix(data[equals:], "=") {
			break
		}
		end = unquotedBytes.skip(data, equals+1)
		isSecret = isSecret || !isTrivial(string(data[equals+1:end]))
	}
	return spanIf(isSecret, start, end)
}
