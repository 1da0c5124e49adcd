package install

import (
	"os"
	"slices"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

func profileLine(binary string) string { return `eval "$(` + shellword.Quote(binary) + ` shell-init)"` }

// addCapture drafts the settings that bring the functions to the host's shell, or says how the user does that.
func (u *setup) addCapture(binary string) error {
	u.advice.note(fault.Capture, "Checks, the first request and the todo list are now recorded in this folder; each clone opts in by itself")
	u.advice.note(fault.TodoTool, "%s offers a todo tool only to some models; if you want one: %s", u.host.Title, u.TodoStep)
	if u.host.NeedsProfile {
		u.advice.warn(fault.CaptureOff, "Left to you: put this into ~/.bashrc or ~/.zshrc, and start %s from a new terminal: %s", u.host.Name, profileLine(binary))
	}
	if u.VariablesFile == "" {
		return nil
	}
	u.advice.warn(fault.AbsolutePath, "%s now names this machine's devstate; elsewhere its functions only run the program", u.nameOf(u.VariablesFile))
	u.advice.note(fault.Capture, "That reaches bash only, and no path such as ./gradlew; for those and for zsh, put this into ~/.bashrc or ~/.zshrc: %s", profileLine(binary))
	return edit(u, u.VariablesFile, configSubject, readTOML, func(f *tomlFile) error { return f.addFunctions(capture.Exports(binary)) })
}

// examineCapture says whether checks are recorded in this shell, and whether install --auto would change any settings.
func (f *Findings) examineCapture(project *state.Project, where host.Checkout, program string) {
	hosts := chat.OptedInHosts(project)
	identity, err := host.Identify("", os.Getenv)
	binary, binaryErr := capture.Program(project.Dir())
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
		u := readSetup(h, where, host.Features{Auto: true}, program)
		if u.addHooks() != nil {
			continue // examineHooks says why
		}
		if u.addCapture(binary) != nil || slices.ContainsFunc(u.changes, change.isNeeded) {
			f.warn(fault.CaptureOff, "%s's settings are not those that this binary writes for capture; to mend them: devstate install %s --auto", h.Title, h.Name)
		}
	}
}
