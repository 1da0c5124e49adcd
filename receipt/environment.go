package receipt

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"
)

// SteeringVariables returns, as NAME=value, those of this process's variables that can make a known
// runner skip tests or build other code.
func SteeringVariables() []string {
	var set []string
	for _, name := range []string{
		"GOFLAGS", "GOOS", "GOARCH", "GOEXPERIMENT", "GOWORK", "PYTEST_ADDOPTS", "PYTHONOPTIMIZE",
		"NODE_OPTIONS", "RUSTFLAGS", "CARGO_BUILD_TARGET",
	} {
		if value := os.Getenv(name); value != "" {
			set = append(set, name+"="+Mask(value))
		}
	}
	return set
}

// EnvironmentSHA256 is one digest of this process's variables, but for those that always differ.
func EnvironmentSHA256() string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return alwaysDiffers(name) || strings.EqualFold(name, "PATH")
	})
	// Git puts its own folder in front for its hooks.
	gitFolder := os.Getenv("GIT_EXEC_PATH") + string(os.PathListSeparator)
	variables = append(variables, "PATH="+strings.TrimPrefix(os.Getenv("PATH"), gitFolder))
	slices.Sort(variables)
	sum := sha256.Sum256([]byte(strings.Join(variables, "\x00")))
	return hex.EncodeToString(sum[:])
}

// alwaysDiffers reports a variable that a shell, a terminal or an agent's host sets for itself.
func alwaysDiffers(name string) bool {
	const names = "_ PWD OLDPWD SHLVL COLUMNS LINES RANDOM SECONDS WINDOWID STY TMUX TMUX_PANE GPG_TTY TRACEPARENT TRACESTATE " +
		"SSH_CLIENT SSH_CONNECTION SSH_TTY SSH_AUTH_SOCK SSH_AGENT_PID XDG_SESSION_ID TERM_SESSION_ID ITERM_SESSION_ID WT_SESSION " +
		"INVOCATION_ID JOURNAL_STREAM GIT_PREFIX GIT_EXEC_PATH GIT_EDITOR GIT_INDEX_FILE GIT_DIR CLAUDECODE"
	const prefixes = "DEVSTATE_ GIT_AUTHOR_ CODEX_ CLAUDE_CODE_ CLAUDE_PID QWEN_CODE_ GEMINI_CLI VSCODE_ KITTY_ WEZTERM_"
	isStart := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	// Windows keeps each drive's folder in a variable whose name begins with an equals sign.
	return name == "" || slices.Contains(strings.Fields(names), name) || slices.ContainsFunc(strings.Fields(prefixes), isStart)
}
