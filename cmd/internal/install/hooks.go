package install

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/state/fault"
)

// detect lists the hosts whose folder is in the project or whose program is on PATH.
func detect(project string) []host.Host {
	var found []host.Host
	for _, h := range host.All() {
		if _, err := exec.LookPath(h.Name); err == nil || exists(filepath.Join(project, h.Sources.Folder)) {
			found = append(found, h)
		}
	}
	return found
}

// A setup is one host's settings for one project.
type setup struct {
	host    host.Host
	where   checkout
	program string
	sources sources
}

func findSetup(h host.Host, where checkout, program string) setup {
	return setup{host: h, where: where, program: program, sources: findSources(h, where, program)}
}

// target is the project's file for our hooks: the host's usual one, unless creating that would hide an older one.
func (u setup) target() source {
	files := slices.DeleteFunc(slices.Clone(u.host.Sources.Files), func(f host.File) bool { return f.Level != host.Project && f.Level != host.UpToRepository })
	file := files[slices.IndexFunc(files, func(f host.File) bool { return f.Name == u.host.SettingsFile })]
	for _, s := range u.sources {
		if s.inProject && s.Unless == file.Name && s.unread == "" {
			file = s.File
		}
	}
	folder := filepath.Join(u.where.project, u.host.Sources.Folder)
	return readSource(u.host, file, folder, filepath.Join(folder, file.Name), u.where, u.program)
}

// planInstall works out the settings with our hooks in them.
func (u setup) planInstall(features Features) (Change, error) {
	target := u.target()
	var advice Findings
	wanted := u.withoutRepeats(hooksFor(u.host, features), target, &advice)
	change, err := planEdit(target, func(s settings) error {
		if err := u.refuseToOverride(target, wanted); err != nil {
			return err
		}
		return s.install(wanted)
	})
	if err != nil {
		return Change{}, err
	}
	change.Advice.note(fault.TrustStep, "Left to you: %s", u.host.TrustStep)
	change.Advice = append(change.Advice, advice...)
	u.warnOfUnread(target, &change.Advice)
	if features.Subagents && !u.host.ReportsSubagents {
		change.Advice.warn(fault.NoSubagentEvents, "--subagents does nothing on %s; record delegated work with devstate start ID --by WHO", u.host.Title)
	}
	if u.program != host.ProgramOnPath {
		change.Advice.warn(fault.AbsolutePath, "The hooks call %s, which PATH does not lead to; before you commit %s, put it on PATH and install again", u.program, target.name)
	}
	return change, nil
}

// withoutRepeats leaves out the hooks that the host gets from another file already.
func (u setup) withoutRepeats(wanted []wantedHook, target source, advice *Findings) []wantedHook {
	own, _ := target.entries()
	live := u.sources.live()
	return slices.DeleteFunc(wanted, func(hook wantedHook) bool {
		// The main checkout's file is this same one, in Git's eyes.
		position := slices.IndexFunc(live, func(e placedEntry) bool {
			return e.event == hook.event && e.in.path != target.path && e.in.path != u.where.inMain(target.path) && hook.isServedBy(e.entry)
		})
		if position < 0 || hasEvent(own, hook.event) {
			return false
		}
		advice.note(fault.HookElsewhere, "Our %s hook is in %s already, so it is not added; for the team to get it, take it out there and install again", hook.event, live[position].in.name)
		return true
	})
}

// refuseToOverride keeps our entries from switching off hooks that the user has in the host's other file.
func (u setup) refuseToOverride(target source, wanted []wantedHook) error {
	for _, other := range u.sources {
		for _, hook := range wanted {
			theirs, _ := other.document.Children(below(other.eventsPath(), hook.event))
			here, _ := target.document.Children(below(target.eventsPath(), hook.event))
			if other.inProject && other.YieldsEvents && len(theirs) > 0 && len(here) == 0 {
				return fmt.Errorf("a %s hook here would switch off those in %s, which belong in this file too", hook.event, other.name)
			}
		}
	}
	return nil
}

// warnOfUnread tells why the host would not run what has just been put into the target.
func (u setup) warnOfUnread(target source, advice *Findings) {
	if obstacle := target.obstacle(target.name); obstacle != "" {
		advice.warn(fault.SettingsUnread, "%s", obstacle)
	}
	if target.FromMainCheckout && u.where.isLinked() {
		advice.warn(fault.SettingsUnread, "This is a linked worktree, where %s takes its hooks from the main checkout: install in %s too", u.host.Title, u.where.inMain(u.where.project))
	}
	ours := u.sources.live()
	own, _ := target.entries()
	for _, e := range own {
		ours = append(ours, placedEntry{e, target})
	}
	for _, cause := range slices.Compact(u.sources.switchedOff(u.host, ours)) {
		advice.warn(fault.HooksOff, "%s will not run our hooks, since %s", u.host.Title, cause)
	}
}

// planUninstall works out each of the project's files without our hooks. The target comes first, even if it has none.
func (u setup) planUninstall() ([]Change, error) {
	target := u.target()
	first, err := planEdit(target, settings.uninstall)
	if err != nil {
		return nil, err
	}
	changes := []Change{first}
	var remaining []string
	for _, s := range u.sources {
		entries, _ := s.entries()
		switch {
		case len(entries) == 0 || s.path == target.path:
		case !s.inProject || isTOML(s.path):
			remaining = append(remaining, s.name)
		default:
			change, err := planEdit(s, settings.uninstall)
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
	}
	for _, name := range remaining {
		changes[0].Advice.note(fault.HookElsewhere, "%s has hooks of ours too, which are yours to take out", name)
	}
	return changes, nil
}

func planEdit(s source, edit func(settings) error) (Change, error) {
	change := Change{name: s.name, path: s.path, before: s.document.Text(), after: s.document}
	err := s.problem
	if err == nil {
		err = edit(s.settings)
	}
	if err != nil {
		return Change{}, fmt.Errorf("%s: %w", s.name, err)
	}
	return change, nil
}

// documentOf returns the JSON that one of the changes is making of a file, or nil.
func documentOf(changes []Change, name string) *jsonedit.Document {
	for _, change := range changes {
		if document, isJSON := change.after.(*jsonedit.Document); isJSON && change.name == name {
			return document
		}
	}
	return nil
}
