package secret

import (
	"bytes"
	"slices"
	"strings"
)

// This file finds the passwords that curl and MySQL's clients take after a one-letter flag.

var mysqlClients = []string{"mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump"}

// clientPassword returns where a password starts in the last word of a command, or -1.
func clientPassword(words []string) int {
	word, before := words[len(words)-1], words[:len(words)-1]
	runs := func(programs ...string) bool {
		return slices.ContainsFunc(before, func(other string) bool {
			return slices.Contains(programs, other[strings.LastIndexAny(other, "/('\"")+1:])
		})
	}
	start := -1
	switch colon := strings.IndexByte(word, ':'); {
	case len(before) == 0:
	case strings.HasPrefix(word, "-p") && runs(mysqlClients...):
		start = len("-p")
	case colon >= 0 && (isUserFlag(before[len(before)-1]) || strings.HasPrefix(word, "-u") || strings.HasPrefix(word, "--user=")) && runs("curl"):
		start = colon + 1
	}
	if password := strings.Trim(word[max(start, 0):], `"'`); password == "" || isStandIn(password) {
		return -1
	}
	return start
}

// isUserFlag reports curl's -u, alone or after other letters, and its long forms.
func isUserFlag(word string) bool {
	isShort := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "u")
	return isShort || word == "--user" || word == "--proxy-user"
}

// findClientPasswords looks for such passwords in the commands of a text.
func findClientPasswords(data []byte) (spans []span) {
	const maxWords = 64
	for _, program := range []string{"curl ", "mysql", "mariadb"} {
		resume := 0
		for _, found := range appendOccurrences(nil, data, []byte(program)) {
			var words []string
			for at := found.start; found.start >= resume && at < len(data) && len(words) < maxWords; at++ {
				length := bytes.IndexAny(data[at:], " \n")
				if length < 0 {
					length = len(data) - at
				}
				words = append(words, string(data[at:at+length]))
				if start := clientPassword(words); start >= 0 {
					spans = append(spans, span{at + start, at + len(bytes.TrimRight(data[at:at+length], "\"';\r"))})
				}
				at += length
				endsCommand := at == len(data) || data[at] == '\n' && data[at-1] != '\\' || slices.Contains([]string{"&&", "||", "|", ";"}, words[len(words)-1])
				if endsCommand || data[at-1] == ';' || len(words) == maxWords {
					resume = at
				}
			}
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return s.start >= s.end })
}
