package shellword

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
)

// PowerShellString spells a text as a string of PowerShell, on one line.
func PowerShellString(text string) string {
	if !strings.ContainsFunc(text, plain.Dangerous) {
		return "'" + regexp.MustCompile(`['‘’‚‛]`).ReplaceAllString(text, "$0$0") + "'" // it takes each of these for a quote
	}
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case plain.Dangerous(r):
			fmt.Fprintf(&escaped, "$([char]::ConvertFromUtf32(%d))", r)
		case strings.ContainsRune("`$\"“”„", r):
			escaped.WriteString("`" + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return `"` + escaped.String() + `"`
}

// JoinForPowerShell returns the line of PowerShell that runs a program with these words. Version 5.1 hands a
// program its arguments' quotes unescaped, which isOld makes up for.
func JoinForPowerShell(words []string, isOld bool) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if isOld {
			word = escapeQuotes(word)
		}
		// PowerShell cuts an option with one dash at a dot or a colon.
		isCut := regexp.MustCompile(`^-[^-].*[.:]|^-[.:]`).MatchString(word)
		switch {
		case word == "--": // a script, such as those of npm, would not get it otherwise; these quotes suit cmd too
			quoted[i] = `"--"`
		case word == "" && isOld:
			quoted[i] = `'""'`
		case word == "" || isCut || strings.ContainsFunc(word, needsQuotes):
			quoted[i] = PowerShellString(word)
		default:
			quoted[i] = word
		}
	}
	if len(words) > 0 && quoted[0] != words[0] {
		quoted[0] = "& " + quoted[0] // or it would be a mere string
	}
	return strings.Join(quoted, " ")
}

// escapeQuotes spells the quotes of an argument as a program on Windows reads them.
func escapeQuotes(word string) string {
	return regexp.MustCompile(`(\\*)"`).ReplaceAllString(word, `$1$1\"`)
}

// JoinForCmd returns the line of cmd.exe that runs a program with these words.
func JoinForCmd(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if i == 0 {
			word = strings.ReplaceAll(word, "/", `\`) // or cmd would see an option
		}
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r == '%' || r != '\\' && needsQuotes(r) }) {
			word = InQuotesForCmd(regexp.MustCompile(`(\\+)("|%|$)`).ReplaceAllString(word, "$1$1$2"))
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

// InQuotesForCmd quotes a text for cmd.exe, on one line.
func InQuotesForCmd(text string) string {
	// A doubled quote keeps cmd within the quotes. A percent sign can be escaped only outside them.
	return `"` + strings.NewReplacer(`"`, `""`, "%", `"^%"`).Replace(plain.OneLine(text)) + `"`
}
