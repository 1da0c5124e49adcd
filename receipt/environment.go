package receipt

import (
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
)

const fixedSteering = "GOFLAGS GOOS GOARCH GOEXPERIMENT GOWORK PYTEST_ADDOPTS PYTHONOPTIMIZE NODE_OPTIONS RUSTFLAGS CARGO_BUILD_TARGET"

// Variables are an environment, each entry NAME=value. Of two entries for one name, the later holds.
type Variables []string

// Get returns a variable's value, or "".
func (v Variables) Get(name string) string {
	for _, variable := range slices.Backward(v) {
		if value, isIt := strings.CutPrefix(variable, name+"="); isIt {
			return value
		}
	}
	return ""
}

// Steering returns the variables that can make a known runner skip tests or build other code, each as NAME=value.
func (v Variables) Steering() []string {
	var set []string
	for name := range strings.FieldsSeq(fixedSteering) {
		if value := v.Get(name); value != "" {
			set = append(set, name+"="+Mask(value))
		}
	}
	return set
}

// ChangedSince returns the names of the variables that were set, changed or unset after the shell started, since
// they may steer a run too. start is the shell's first environment, one NAME=value to a line.
func (v Variables) ChangedSince(start string) (names []string) {
	if start == "" {
		return nil
	}
	maySteer := func(name string) bool {
		return !alwaysDiffers(name) && !isShellSetup(name) && !kit.Among(fixedSteering, name) && !command.IsHarmlessVariable(name+"="+v.Get(name))
	}
	isSet := map[string]bool{}
	for _, variable := range v {
		name, _, _ := strings.Cut(variable, "=")
		isSet[name] = true
		if !strings.Contains("\n"+start+"\n", "\n"+variable+"\n") && maySteer(name) {
			names = append(names, name)
		}
	}
	for line := range strings.SplitSeq(start, "\n") {
		// A line of a value that has several lines is no variable.
		isInValue := func(variable string) bool { return strings.Contains(variable, "\n"+line) }
		if name, _, isVariable := strings.Cut(line, "="); isVariable && !isSet[name] && maySteer(name) && !slices.ContainsFunc(v, isInValue) {
			names = append(names, name)
		}
	}
	return names
}

// isShellSetup reports a variable that activating an environment sets, that is private to a shell's script,
// or that no shell could set. The receipt's Programs show what an activation changed.
func isShellSetup(name string) bool {
	name = strings.ToUpper(name)
	isName := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
	return name == "PATH" || beginsWithOneOf("_ VIRTUAL_ENV CONDA_ NVM_ DIRENV_", name) || !isName
}

func beginsWithOneOf(prefixes, name string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// SHA256 returns a digest of the variables, without those that differ in every shell.
func (v Variables) SHA256() string {
	variables := slices.DeleteFunc(slices.Clone(v), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return alwaysDiffers(name) || strings.EqualFold(name, "PATH")
	})
	// Git puts its own folder in front for its hooks.
	gitFolder := v.Get("GIT_EXEC_PATH") + string(os.PathListSeparator)
	variables = append(variables, "PATH="+strings.TrimPrefix(v.Get("PATH"), gitFolder))
	slices.Sort(variables)
	return kit.SHA256([]byte(strings.Join(variables, "\x00")))
}

// alwaysDiffers reports a variable that a shell, a terminal or an agent's host sets for itself.
func alwaysDiffers(name string) bool {
	const names = "_ PWD OLDPWD SHLVL COLUMNS LINES RANDOM SECONDS WINDOWID STY TMUX TMUX_PANE GPG_TTY TRACEPARENT TRACESTATE " +
		"SSH_CLIENT SSH_CONNECTION SSH_TTY SSH_AUTH_SOCK SSH_AGENT_PID XDG_SESSION_ID TERM_SESSION_ID ITERM_SESSION_ID WT_SESSION " +
		"INVOCATION_ID JOURNAL_STREAM GIT_PREFIX GIT_EXEC_PATH GIT_EDITOR GIT_INDEX_FILE GIT_DIR CLAUDECODE"
	const prefixes = "DEVSTATE_ BASH_FUNC_ GIT_AUTHOR_ CODEX_ CLAUDE_CODE_ CLAUDE_PID QWEN_CODE_ GEMINI_CLI VSCODE_ KITTY_ WEZTERM_"
	// Windows keeps each drive's folder in a variable whose name begins with an equals sign.
	return name == "" || kit.Among(names, name) || beginsWithOneOf(prefixes, name)
}

// MayStandIn reports whether a run had all of some other variables, and besides those only variables that are unset,
// masked or the project's own. If it shows a failure's tests as passed, it then clears that failure too.
func (r *Receipt) MayStandIn(environment []string) bool {
	isChosen := func(variable string) bool {
		_, value, _ := strings.Cut(variable, "=")
		return value != "" && value != Masked && !slices.Contains(environment, variable) && !slices.Contains(r.OwnVariables, variable)
	}
	return len(r.Environment) > len(environment) && kit.IsSubset(environment, r.Environment) && !slices.ContainsFunc(r.Environment, isChosen)
}
