package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/state"
)

// CaptureProgram returns the absolute path by which the functions call this binary. A host's rule that
// allows go test will run it, so it must lie outside the project, if one is given.
func CaptureProgram(project string) (string, error) {
	self, err := os.Executable()
	switch {
	case !capture.Supported:
		return "", &state.Refusal{Class: state.Unmet, Code: code.CaptureOff, Message: "capture needs Linux or macOS; on Windows, use WSL or devstate verify"}
	case err != nil:
		return "", &state.Refusal{Class: state.Unmet, Code: code.ProgramUnknown, Message: fmt.Sprintf("cannot find this binary: %v", err)}
	case project != "" && capture.IsInside(self, project):
		return "", &state.Refusal{Class: state.BadRequest, Code: code.ProgramInProject, Message: fmt.Sprintf(
			"%s lies in the project, where an agent could replace it and have it run for any allowed command; move it outside, and run that", self)}
	}
	return self, nil
}

func profileLine(binary string) string { return `eval "$(` + shellword.Quote(binary) + ` shell-init)"` }

// planCapture returns the change of a host's hooks, and any other that its functions need.
func planCapture(hooks Change, project, binary string) ([]Change, error) {
	h := hooks.settings.host
	hooks.Advice.note(code.Capture, "Checks, the first request and the todo list are now recorded in this folder; each clone opts in by itself")
	hooks.Advice.note(code.TodoTool, "%s offers a todo tool only to some models; if you want one: %s", h.Title, h.TodoSwitch)
	switch h.Delivery {
	case host.ByProfile:
		hooks.Advice.warn(code.CaptureOff, "Left to you: put this into ~/.bashrc or ~/.zshrc, and start %s from a new terminal: %s", h.Name, profileLine(binary))
	case host.ByConfig:
		config, err := planCodexConfig(project, capture.Exports(binary))
		config.Advice.warn(code.AbsolutePath, "%s now names this machine's devstate; elsewhere its functions only run the program", codexConfig)
		config.Advice.note(code.Capture, "It reaches bash only, and no path such as ./gradlew; for those and for zsh, put this into ~/.bashrc or ~/.zshrc: %s", profileLine(binary))
		return []Change{hooks, config}, err
	}
	return []Change{hooks}, nil
}

func planCaptureRemoval(hooks Change, project string) ([]Change, error) {
	if hooks.settings.host.Delivery != host.ByConfig {
		return []Change{hooks}, nil
	}
	config, err := planCodexConfig(project, nil)
	if err != nil || !config.Needed() {
		return []Change{hooks}, err
	}
	return []Change{hooks, config}, nil
}

// planCodexConfig puts these functions into Codex's config, in the place of any earlier ones.
func planCodexConfig(project string, exports []capture.Export) (Change, error) {
	path := filepath.Join(project, filepath.FromSlash(codexConfig))
	before, err := readSettingsFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, fmt.Errorf("%s: %w", codexConfig, err)
	}
	after := tomlFile{text: string(before), exists: err == nil}.withoutFunctions()
	if exports != nil {
		after, err = after.withFunctions(exports)
		if err != nil {
			return Change{}, fmt.Errorf("%s: %w", codexConfig, err)
		}
	}
	return Change{name: codexConfig, path: path, before: string(before), after: after}, nil
}

func (f *Findings) examineCapture(project *state.Project, program string) {
	hosts := project.OptedInHosts()
	identity, err := host.Identify("", os.Getenv)
	binary, binaryErr := CaptureProgram(project.Dir())
	switch {
	case hosts == nil:
		f.note(code.CaptureOff, "capture is off, since this folder has not opted in; to record checks unasked: devstate install HOST --auto")
	case binaryErr != nil:
		f.fail(code.CaptureOff, "capture cannot use this binary: %v", binaryErr)
	case err == nil && identity.Source == host.DefaultSource:
		f.note(code.CaptureOff, "capture is off in this shell, which is no agent's; have the agent run doctor")
	case !capture.InThisShell():
		f.warn(code.CaptureOff, "capture is off in this shell, which lacks the functions; start the host anew, or put this into its profile: %s", profileLine(binary))
	default:
		f.note(code.Capture, "capture works in this shell")
	}
	for _, h := range host.All() {
		if !slices.Contains(hosts, h.Name) || binaryErr != nil {
			continue
		}
		hooks, err := planInstall(h, project.Dir(), program, Features{Auto: true})
		if err != nil {
			continue // examineHooks says why
		}
		changes, err := planCapture(hooks, project.Dir(), binary)
		if err != nil || slices.ContainsFunc(changes, Change.Needed) {
			f.warn(code.CaptureOff, "%s's settings are not those that this binary writes for capture; to mend them: devstate install %s --auto", h.Title, h.Name)
		}
	}
}
