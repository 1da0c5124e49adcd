package shell

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// foreignCause judges the scripts of cmd, PowerShell, fish and the like. With no parser for
// them, it accepts only one command, or several joined by &&.
func foreignCause(argv []string) cause {
	for i, arg := range wrapped(argv) {
		args := argv[i+1:]
		switch kit.ProgramName(arg) {
		case "cmd":
			at := slices.IndexFunc(args, func(flag string) bool {
				flag = strings.ToLower(flag)
				return strings.HasPrefix(flag, "/c") || strings.HasPrefix(flag, "/k") || flag == "//c"
			})
			if at >= 0 && hasSeparator(cmdScript(args[at:]), `"`, '^', "&|\n") {
				return causeCmd
			}
		case "fish", "csh", "tcsh", "nu", "xonsh", "elvish", "yash":
			at := slices.IndexFunc(args, func(flag string) bool { return kit.Among("-c -lc -ic -fc --command --commands", flag) })
			if at >= 0 && hasSeparator(strings.Join(args[at+1:], " "), `"'`, '\\', ";|&(`\n") {
				return causeForeign
			}
		case "powershell", "pwsh":
			// What follows -Command or -File belongs to the script.
			own := slices.IndexFunc(args, func(flag string) bool {
				return slices.Contains([]string{"-c", "-command", "-f", "-file"}, strings.ToLower(flag))
			})
			if own < 0 && slices.ContainsFunc(args, isEncodedCommandFlag) {
				return causeSyntax
			}
			script := strings.TrimRight(strings.Join(args, " "), "; \r\n")
			// A block, brackets and a job at the end can each lose a program's exit code.
			if hasSeparator(script, `"'`, '`', ";|\n({") || strings.HasSuffix(script, "&") {
				return causePowerShell
			}
		}
	}
	return noCause
}

// cmdScript drops the flag, and the quotes that cmd strips from a whole script.
func cmdScript(args []string) string {
	script := strings.TrimSpace(strings.Join(args, " ")[len("/c"):])
	if len(script) > 1 && script[0] == '"' && script[len(script)-1] == '"' {
		return script[1 : len(script)-1]
	}
	return script
}

func isEncodedCommandFlag(arg string) bool {
	arg = strings.ToLower(arg)
	return arg == "-e" || arg == "-ec" || strings.HasPrefix(arg, "-enc")
}

// hasSeparator looks outside quotes, and passes over && and the & of 2>&1.
func hasSeparator(script, quotes string, escape byte, separators string) bool {
	var quote byte
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.IndexByte(quotes, c) >= 0:
			quote = c
		case c == escape || strings.HasPrefix(script[i:], "&&") || strings.HasPrefix(script[i:], ">&"):
			i++
		case strings.IndexByte(separators, c) >= 0:
			return true
		}
	}
	return quote != 0
}
