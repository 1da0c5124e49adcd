package install

import (
	"fmt"
	"slices"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

// addRecording says what automatic recording now does, and drafts the removal of the functions that release 2 has exported.
func (u *setup) addRecording() error {
	if !u.isGlobal {
		u.advice.note(fault.Capture, "Checks, requests and the todo list are now recorded in this project and its worktrees; each clone opts in by itself")
	}
	if !u.isGlobal && u.TodoStep != "" {
		u.advice.note(fault.TodoTool, "%s offers a todo tool only to some models; if you want one: %s", u.host.Title, u.TodoStep)
	}
	err := u.removeFunctions()
	u.dropNeedless()
	return err
}

func (u *setup) removeFunctions() error {
	if !isTOML(u.ServerFile) {
		return nil
	}
	return edit(u, u.ServerFile, configSubject, readTOML, func(f *tomlFile) error {
		f.removeFunctions()
		return nil
	})
}

// examineRecording says how checks have really been recorded, and whether install --auto would change any settings.
// s is nil if the session is ambiguous.
func (f *Findings) examineRecording(project *state.Project, s *state.Session, here scope) {
	switch {
	case chat.IsOff(project):
		f.note(fault.CaptureOff, "recording is off, by the variable DEVSTATE_OFF or by uninstall --off; to undo that: devstate install --on")
		return
	case !chat.OptedIn(project.Session("")):
		f.note(fault.CaptureOff, "recording is off, since this folder has not opted in; to record checks automatically: devstate install --global")
		return
	}
	runs := chat.RecentRuns(project, s)
	captured := describeRuns(runs, func(r *receipt.Receipt) bool { return r.Captured })
	witnessed := describeRuns(runs, func(r *receipt.Receipt) bool { return r.Witnessed })
	if captured != "" {
		f.note(fault.Capture, "the shell functions are at work: %s", captured)
	}
	if witnessed != "" {
		f.note(fault.Capture, "the hooks are at work, and record what the host reports: %s", witnessed)
	}
	if captured+witnessed == "" {
		f.note(fault.CaptureOff, "no check has been recorded automatically yet; if the agent has run one, its host does not call our hooks")
	}
	for _, h := range host.All() {
		settings, flag := here, "--auto"
		if slices.Contains(chat.GlobalHosts(), h.Name) {
			settings.isGlobal, flag = true, "--global"
		} else if !slices.Contains(chat.OptedInHosts(project), h.Name) {
			continue
		}
		u := settings.read(h, host.Features{Auto: true})
		if u.addHooks() != nil {
			continue // examineHooks says why
		}
		if u.addRecording() != nil || slices.ContainsFunc(u.changes, change.isNeeded) {
			f.warn(fault.CaptureOff, "%s's settings are not those that this binary writes for automatic recording; to fix them: devstate install %s %s", h.Title, h.Name, flag)
		}
	}
}

// describeRuns counts some of the recent runs, and names the newest. It returns "" if there is none.
func describeRuns(recent []*receipt.Receipt, isCounted func(*receipt.Receipt) bool) string {
	counted := slices.DeleteFunc(slices.Clone(recent), func(r *receipt.Receipt) bool { return !isCounted(r) })
	if len(counted) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the last %d runs, most recently %s at %s", len(counted), len(recent), counted[0].ID, counted[0].FinishedAt.Format(time.RFC3339))
}
