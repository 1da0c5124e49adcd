package install

import (
	"os"
	"slices"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// CaptureProgram returns the absolute path by which the functions call this binary. A host's rule that
// allows go test will run it, so it must lie outside the project, if one is given.
func CaptureProgram(project string) (string, error) {
	self, err := os.Executable()
	switch {
	case !capture.Supported:
		return "", fault.New(fault.Unmet, fault.CaptureOff, "capture needs Linux or macOS; on Windows, use WSL or devstate verify")
	case err != nil:
		return "", fault.New(fault.Unmet, fault.ProgramUnknown, "cannot find this binary: %v", err)
	case project != "" && capture.IsInside(self, project):
		return "", fault.New(fault.BadRequest, fault.ProgramInProject,
			"%s lies in the project, where an agent could replace it and have it run for any allowed command; move it outside, and run that", self)
	}
	return self, nil
}

func profileLine(binary string) string { return `eval "$(` + shellword.Quote(binary) + ` shell-init)"` }

// withCapture adds to the change of a host's hooks any other that its functions need.
func (u setup) withCapture(changes []Change, binary string) ([]Change, error) {
	h, advice := u.host, &changes[0].Advice
	advice.note(fault.Capture, "Checks, the first request and the todo list are now recorded in this folder; each clone opts in by itself")
	advice.note(fault.TodoTool, "%s offers a todo tool only to some models; if you want one: %s", h.Title, h.TodoSwitch)
	switch h.Delivery {
	case host.ByProfile:
		advice.warn(fault.CaptureOff, "Left to you: put this into ~/.bashrc or ~/.zshrc, and start %s from a new terminal: %s", h.Name, profileLine(binary))
	case host.ByConfig:
		advice.warn(fault.AbsolutePath, "%s now names this machine's devstate; elsewhere its functions only run the program", codexConfig)
		advice.note(fault.Capture, "That reaches bash only, and no path such as ./gradlew; for those and for zsh, put this into ~/.bashrc or ~/.zshrc: %s", profileLine(binary))
		return u.editCodexConfig(changes, func(f tomlFile) (tomlFile, error) { return f.withFunctions(capture.Exports(binary)) })
	}
	return changes, nil
}

func (u setup) withoutCapture(changes []Change) ([]Change, error) {
	if u.host.Delivery != host.ByConfig {
		return changes, nil
	}
	return u.editCodexConfig(changes, func(f tomlFile) (tomlFile, error) { return f.withoutFunctions(), nil })
}

func (f *Findings) examineCapture(project *state.Project, where checkout, program string) {
	hosts := project.OptedInHosts()
	identity, err := host.Identify("", os.Getenv)
	binary, binaryErr := CaptureProgram(project.Dir())
	switch {
	case hosts == nil:
		f.note(fault.CaptureOff, "capture is off, since this folder has not opted in; to record checks unasked: devstate install HOST --auto")
	case binaryErr != nil:
		f.fail(fault.CaptureOff, "capture cannot use this binary: %v", binaryErr)
	case err == nil && identity.Source == host.DefaultSource:
		f.note(fault.CaptureOff, "capture is off in this shell, which is no agent's; have the agent run doctor")
	case !capture.InThisShell():
		f.warn(fault.CaptureOff, "capture is off in this shell, which lacks the functions; start the host anew, or put this into its profile: %s", profileLine(binary))
	default:
		f.note(fault.Capture, "capture works in this shell")
	}
	for _, h := range host.All() {
		if !slices.Contains(hosts, h.Name) || binaryErr != nil {
			continue
		}
		u := findSetup(h, where, program)
		hooks, err := u.planInstall(Features{Auto: true})
		if err != nil {
			continue // examineHooks says why
		}
		changes, err := u.withCapture([]Change{hooks}, binary)
		if err != nil || slices.ContainsFunc(changes, Change.Needed) {
			f.warn(fault.CaptureOff, "%s's settings are not those that this binary writes for capture; to mend them: devstate install %s --auto", h.Title, h.Name)
		}
	}
}
