package command

import (
	"regexp"
	"slices"
	"strings"
)

// outlineForWindows returns the commands of a script that the words give to cmd or to PowerShell, by a rough cut.
// isPlain means that the script has only bare words, with && between its commands. Any other may hide a
// failure, which package shell judges.
func outlineForWindows(words []string) (commands [][]string, isPlain bool) {
	flags := map[string]string{"cmd": "/c //c", "pwsh": "-c -command -f -file", "powershell": "-c -command -f -file"}[strings.ToLower(programName(words[0]))]
	at := slices.IndexFunc(words, func(word string) bool { return among(flags, strings.ToLower(word)) })
	if at < 0 || at == len(words)-1 {
		return nil, false
	}
	// Another option, such as -WorkingDirectory, may change what the script does.
	isPlain = !slices.ContainsFunc(words[1:at], func(word string) bool {
		return !among("/d /s -noprofile -nop -nologo -noninteractive -executionpolicy -ep bypass", strings.ToLower(word))
	})
	if among("-f -file", strings.ToLower(words[at])) {
		return [][]string{words[at+1:]}, isPlain
	}
	script := strings.ReplaceAll(strings.Join(words[at+1:], " "), "2>&1", "")
	isPlain = isPlain && regexp.MustCompile(`^([\w ./\\:=+-]|&&)*$`).MatchString(script)
	for _, text := range regexp.MustCompile(`[;&|\n]+`).Split(script, -1) {
		argv := strings.Fields(text)
		if len(argv) > 1 && argv[0] == "cd" && argv[1] == "/d" {
			argv = slices.Delete(argv, 1, 2)
		}
		if len(argv) > 0 {
			commands = append(commands, argv)
		}
	}
	return commands, isPlain
}
