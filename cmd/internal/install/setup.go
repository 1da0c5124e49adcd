package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
)

// A scope says whose settings are meant: a project's, or the user's.
type scope struct {
	where    host.Checkout
	binary   string // the path of the running program
	isGlobal bool
}

// A setup is one host's plan for one scope, with the settings as they are and the changes drafted so far.
type setup struct {
	host.Plan
	scope
	host     host.Host
	features host.Features
	program  string    // how the settings call devstate
	sources  []*source // the plan's Files that exist
	target   *source   // the plan's HooksFile, read once more so that edits leave the sources as they were

	changes []change // the target's comes first
	advice  Findings
}

func (s scope) read(h host.Host, features host.Features) *setup {
	u := &setup{Plan: h.Plan(s.where, features), scope: s, host: h, features: features}
	if s.isGlobal {
		u.Plan = u.ForUser()
	}
	u.target = u.readSource(u.HooksFile)
	u.program = u.chooseProgram()
	for _, file := range u.Files {
		// A file is listed twice if, say, the project is the user's home.
		isSame := func(known *source) bool { return lock.SameFile(known.Path, file.Path) && known.Unread == file.Unread }
		if exists(file.Path) && !slices.ContainsFunc(u.sources, isSame) {
			u.sources = append(u.sources, u.readSource(file))
		}
	}
	return u
}

// addAll drafts all that the features need.
func (u *setup) addAll() error {
	err := cmp.Or(u.addHooks(), u.addPlugin())
	if err == nil && u.features.Auto {
		err = u.addRecording()
	}
	if err == nil && u.features.MCP {
		err = u.addServer()
	}
	return err
}

// addHooks drafts the target with our hooks in it.
func (u *setup) addHooks() error {
	if u.TrustStep != "" {
		u.advice.note(fault.TrustStep, "Left to you: %s", u.TrustStep)
	}
	wanted := u.hooksNotElsewhere()
	err := edit(u, u.target.Path, "", u.target.read, func(*jsonedit.Document) error {
		if err := u.refuseToOverride(wanted); err != nil {
			return err
		}
		return u.target.install(wanted)
	})
	u.warnOfUnread()
	if u.features.Subagents && !u.ReportsSubagents {
		u.advice.warn(fault.NoSubagentEvents, "--subagents does nothing on %s; record delegated work with devstate start ID --by WHO", u.host.Title)
	}
	switch {
	case isOnPath():
	case u.isGlobal:
		u.advice.warn(fault.NotOnPath, "Left to you: add %s to PATH, where agents look for devstate", filepath.Dir(u.binary))
	case u.program == host.ProgramOnPath:
		u.advice.warn(fault.NotOnPath, "The hooks do nothing until you add %s to PATH, since a shared file cannot name that folder; install --global needs no PATH", filepath.Dir(u.binary))
	default:
		u.advice.warn(fault.AbsolutePath, "The hooks call %s, which PATH does not lead to; before you commit %s, put it on PATH and install again", u.program, u.target.name)
	}
	return err
}

// hooksNotElsewhere returns the plan's hooks, without those that the host gets from another file already.
func (u *setup) hooksNotElsewhere() (wanted []host.Hook) {
	// Two places do not count: the main checkout's copy of the target, which is the same file in Git, and the
	// user's global hooks, which teammates do not have.
	elsewhere := slices.DeleteFunc(u.live(), func(e entry) bool {
		return e.in.Path == u.target.Path || e.in.Path == u.where.InMain(u.target.Path) || e.isGlobal()
	})
	for _, hook := range u.Hooks {
		position := slices.IndexFunc(elsewhere, func(e entry) bool { return e.event == hook.Event && e.serves(hook) })
		if position < 0 || hasEvent(u.target.ours, hook.Event) {
			wanted = append(wanted, hook)
			continue
		}
		u.advice.note(fault.HookElsewhere, "Our %s hook is in %s already, so it is not added; for the team to get it, take it out there and install again", hook.Event, elsewhere[position].in.name)
	}
	return wanted
}

// refuseToOverride fails if a new event in the target would hide the user's hooks in a file that yields to it.
func (u *setup) refuseToOverride(wanted []host.Hook) error {
	for _, other := range u.sources {
		for _, hook := range wanted {
			if other.Folder == u.Folder && other.YieldsEvents && other.hasHooks(hook.Event) && !u.target.hasHooks(hook.Event) {
				return fmt.Errorf("a %s hook here would switch off those in %s, which belong in this file too", hook.Event, other.name)
			}
		}
	}
	return nil
}

// warnOfUnread says why the host would not run the hooks that have just been put into the target.
func (u *setup) warnOfUnread() {
	if obstacle := u.target.obstacle(); obstacle != "" {
		u.advice.warn(fault.SettingsUnread, "%s", obstacle)
	}
	if u.UsesMainCheckout {
		u.advice.warn(fault.SettingsUnread, "This is a linked worktree, where %s takes its hooks from the main checkout: install in %s too", u.host.Title, u.where.InMain(u.where.Project))
	}
	for _, cause := range slices.Compact(u.switchedOff(append(u.live(), u.target.ours...))) {
		u.advice.warn(fault.HooksOff, "%s will not run our hooks, since %s", u.host.Title, cause)
	}
}

// removeAll drafts the project's files without our hooks, server and functions. The target is always among the
// changes, and another file only if it would differ.
func (u *setup) removeAll() error {
	others := slices.DeleteFunc(slices.Clone(u.sources), func(s *source) bool { return s.ours == nil || s.Path == u.target.Path })
	for _, s := range append([]*source{u.target}, others...) {
		if !u.isGlobal && s != u.target && s.ours[0].isGlobal() {
			u.advice.note(fault.HookElsewhere, "devstate is installed for every project too; to end that: devstate uninstall --global; for this project alone: devstate uninstall --off")
		} else if s.Folder != u.Folder || isTOML(s.Path) {
			u.advice.note(fault.HookElsewhere, "%s has hooks of ours too, which are yours to take out", s.name)
		} else if err := edit(u, s.Path, "", s.read, func(*jsonedit.Document) error { return s.uninstall() }); err != nil {
			return err
		}
	}
	err := cmp.Or(u.removePlugin(), u.removeServer(), u.removeFunctions())
	u.dropNeedless()
	return err
}

// dropNeedless forgets the changes that would leave a file as it is, but for the target's.
func (u *setup) dropNeedless() {
	u.changes = slices.DeleteFunc(u.changes, func(c change) bool { return !c.isNeeded() && c.path != u.target.Path })
}

// nameOf returns a file's path as it is shown to people: relative to the project, unless it is the user's.
func (u *setup) nameOf(path string) string {
	if u.isGlobal {
		return path
	}
	name, _ := filepath.Rel(u.where.Project, path)
	return filepath.ToSlash(name)
}
