package typed

import (
	"path/filepath"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// fromCmd spells a line of cmd.exe for bash, which has the same rules for the exit code of a plain line.
// isSure is false if the line has anything else.
func fromCmd(text, dir string) (line string, isSure bool) {
	isSure = !kit.Matches(`[%^()!\r\n]|\|\||\\"|""`, strings.TrimSpace(text)) && strings.Count(text, `"`)%2 == 0
	isSure = isSure && !kit.Matches(`(?i)\bset\s+\w+=[^&"]*\s&`, text) // the space belongs to the value
	operator := `&&|\|\||[&|\n]|\d?>&\d|\d?>>?|<`
	var words []string
	endCommand := func() {
		spelled, isKnown := cmdCommand(words, dir)
		line += spelled
		isSure = isSure && isKnown
		words = nil
	}
	for _, word := range kit.Regexp(operator+`|(?:"[^"]*"|[^\s"&|<>()])+`).FindAllString(text, -1) {
		switch {
		case word == "&", word == "\n":
			endCommand()
			line += "\n"
		case kit.Matches(`\A(`+operator+`)\z`, word):
			endCommand()
			line += " " + word + " "
		default:
			words = append(words, strings.ReplaceAll(word, `"`, ""))
		}
	}
	endCommand()
	return line, isSure
}

// cmdCommand spells the words between two operators for bash.
func cmdCommand(words []string, dir string) (spelled string, isKnown bool) {
	if len(words) > 1 && strings.EqualFold(words[0], "call") {
		words = words[1:]
	}
	if words == nil {
		return "", true
	}
	isKnown = true
	name, operands := strings.ToLower(words[0]), words[1:]
	switch {
	case name == "nul":
		return "/dev/null", true
	case kit.Among("cd chdir pushd", name) && len(operands) > 0:
		changesDrive := name == "pushd" || strings.EqualFold(operands[0], "/d")
		if strings.EqualFold(operands[0], "/d") {
			operands = operands[1:]
		}
		folder := strings.Join(operands, " ")
		drive := filepath.VolumeName(folder)
		isKnown = changesDrive || drive == "" || strings.EqualFold(drive, filepath.VolumeName(dir))
		words = []string{strings.Replace(name, "chdir", "cd", 1), slashed(folder)}
	case name == "set" && len(operands) == 1 && kit.Matches(`\A\w+=`, operands[0]):
		variable, value, _ := strings.Cut(operands[0], "=")
		return "export " + variable + "=" + singleQuote(value), true
	case kit.Among("if for set setlocal goto start exit rem path cd chdir cd.. export source eval", name), kit.Matches(`\A(@|\w:\z)|=`, name):
		isKnown = false
	default:
		words[0] = slashed(words[0])
	}
	for _, word := range words {
		spelled += singleQuote(word) + " "
	}
	return spelled, isKnown
}

func singleQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
