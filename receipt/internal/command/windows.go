package command

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// outlineForWindows returns the commands of a script that the words give to cmd or to PowerShell, by a rough cut.
// isPlain means that the script has only bare words, with && between its commands. Any other may hide a
// failure, which package shell judges.
func outlineForWindows(words []string) (commands [][]string, isPlain bool) {
	flags := map[string]string{"cmd": "/c //c", "pwsh": "-c -command -f -file", "powershell": "-c -command -f -file"}[strings.ToLower(programName(words[0]))]
	at := slices.IndexFunc(words, func(word string) bool { return kit.Among(flags, strings.ToLower(word)) })
	if at < 0 && flags != "" && len(words) > 1 && strings.HasSuffix(words[1], ".ps1") {
		return [][]string{words[1:]}, true
	}
	if at < 0 || at == len(words)-1 {
		return nil, false
	}
	// Another option, such as -WorkingDirectory, may change what the script does.
	isPlain = !slices.ContainsFunc(words[1:at], func(word string) bool {
		return !kit.Among("/d /s -noprofile -nop -nologo -noninteractive -executionpolicy -ep bypass", strings.ToLower(word))
	})
	if kit.Among("-f -file", strings.ToLower(words[at])) {
		return [][]string{words[at+1:]}, isPlain
	}
	script := strings.ReplaceAll(strings.Join(words[at+1:], " "), "2>&1", "")
	isPlain = isPlain && kit.Matches(`^([\w ./\\:=+-]|&&)*$`, script)
	for _, text := range kit.Regexp(`[;&|\n]+`).Split(script, -1) {
		argv := strings.Fields(text)
		if len(argv) > 1 && kit.Among("cd chdir pushd sl set-location push-location", strings.ToLower(argv[0])) {
			argv = []string{"cd", strings.Trim(argv[len(argv)-1], `"'`)} // without an option such as /d
		}
		if len(argv) > 0 {
			isPlain = isPlain && argv[0] != "set" // in cmd it sets a variable, which may skip tests
			commands = append(commands, argv)
		}
	}
	return commands, isPlain
}
