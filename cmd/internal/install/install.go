// Package install carries out a host's Plan: it edits the host's settings, reversibly to the byte.
// It also examines the set-up for doctor.
package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

// A Request asks for our hooks to be put into settings, or taken out.
type Request struct {
	Project *state.Project
	Hosts   []string // without any, install takes the hosts that it finds, and uninstall takes all
	host.Features
	Global bool // the settings are the user's, for every project
	DryRun bool
}

// Install adds our hooks, and whatever else the features need.
func Install(ctx context.Context, r Request) ([]ops.SettingsEdit, error) {
	defer r.lock(ctx)()
	hosts, err := r.hosts(detect(r.checkout(), r.Global))
	if err != nil {
		return nil, err
	}
	if !r.Global && r.isInHome() {
		return nil, fault.Request(fault.ProjectIsHome, "this is your home folder, whose settings apply to every project").Try("install", "--global")
	}
	// A plain install renews all of an earlier one.
	isOutdated := !slices.ContainsFunc(hosts, func(h host.Host) bool { return !chat.NeedsInstall(r.Project, h.Name) })
	r.Auto = r.Auto || r.Global || isOutdated
	if r.Auto && !r.Global && runtime.GOOS != "windows" { // there the hooks record alone, and no function calls the binary
		if _, err := capture.Program(r.Project.Dir()); err != nil {
			return nil, err
		}
	}
	binary, advice, err := r.keepBinary()
	if err != nil {
		return nil, err
	}
	edits, err := r.carryOut(hosts, binary, (*setup).addAll)
	if err != nil {
		return nil, err
	}
	edits[0].Advice = append(advice, edits[0].Advice...)
	if !r.Auto {
		return edits, nil
	}
	hadStore := HasStore(r.Project.Dir())
	if err := r.mark(edits, true); err != nil {
		return nil, err
	}
	if !r.Global {
		edits[0].Advice = append(edits[0].Advice, TellTools(r.Project.Dir(), hadStore)...)
	}
	return edits, nil
}

// Uninstall takes out all that Install has put in.
func Uninstall(ctx context.Context, r Request) ([]ops.SettingsEdit, error) {
	defer r.lock(ctx)()
	hosts, err := r.hosts(host.All())
	if err != nil {
		return nil, err
	}
	binary, err := capture.Binary()
	if err != nil {
		return nil, err
	}
	edits, err := r.carryOut(hosts, binary, (*setup).removeAll)
	if err == nil && r.isInHome() && !r.Global { // the project's settings were the user's
		err = r.mark(edits, false)
		r.Global = true
	}
	if err != nil {
		return nil, err
	}
	return edits, r.mark(edits, false)
}

// lock keeps other installs waiting, since each reads the settings, edits them and writes them back.
func (r Request) lock(ctx context.Context) (release func()) {
	if r.DryRun {
		return func() {}
	}
	return chat.LockInstalls(ctx)
}

func (r Request) checkout() host.Checkout { return findCheckout(r.Project.Dir()) }

func (r Request) isInHome() bool {
	home, _ := os.UserHomeDir()
	return lock.SameFile(home, r.Project.Dir())
}

// mark opts the project, or every project, in or out for the hosts that were edited.
func (r Request) mark(edits []ops.SettingsEdit, optIn bool) error {
	var hosts []string
	for i, edit := range edits {
		isAsWanted := slices.Contains(chat.OptedInHosts(r.Project), edit.Host) == optIn && !chat.NeedsInstall(r.Project, edit.Host)
		if r.Global {
			isAsWanted = slices.Contains(chat.GlobalHosts(), edit.Host) == optIn
		}
		if !isAsWanted && !slices.Contains(hosts, edit.Host) {
			edits[i].Marked = true
			hosts = append(hosts, edit.Host)
		}
	}
	switch {
	case r.DryRun || hosts == nil:
		return nil
	case r.Global:
		return chat.OptInEverywhere(hosts, optIn)
	}
	return chat.OptIn(r.Project, hosts, optIn)
}

// carryOut has draft work out each host's changes, and writes them. A first round writes nothing, so that unusable
// settings are refused in time. The second reads the files again, since two hosts' settings may be links to one file.
func (r Request) carryOut(hosts []host.Host, binary string, draft func(*setup) error) (edits []ops.SettingsEdit, _ error) {
	scope := scope{where: r.checkout(), binary: binary, isGlobal: r.Global}
	for _, writes := range []bool{false, !r.DryRun} {
		edits = nil
		for _, h := range hosts {
			u := scope.read(h, r.Features)
			if err := draft(u); err != nil {
				return nil, fault.New(fault.BadRequest, fault.SettingsInvalid,
					"%v; the file is untouched: correct it and run this again, or name only other hosts", err)
			}
			for _, c := range u.changes {
				edits = append(edits, ops.SettingsEdit{Host: h.Name, Title: h.Title, File: c.name, Subject: c.subject, Diff: c.diff(), Advice: u.advice})
				u.advice = nil // it goes with the host's first file
				if !writes {
					continue
				}
				if err := c.apply(); err != nil {
					return nil, fault.New(fault.WriteFault, fault.WriteFailed,
						"cannot write %s: %v; make it writable, or run this outside the agent's sandbox", c.name, err)
				}
			}
		}
	}
	return edits, nil
}

// hosts returns the hosts that the request names, each once, or else the default ones.
func (r Request) hosts(defaults []host.Host) (hosts []host.Host, _ error) {
	for i, name := range r.Hosts {
		h, err := host.Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(r.Hosts[:i], name) {
			hosts = append(hosts, h)
		}
	}
	if hosts == nil {
		hosts = defaults
	}
	names := strings.Join(host.Names(), ", ")
	switch {
	case hosts == nil && r.Global:
		return nil, fault.Request(fault.NoHost, "no agent host is on PATH or has a folder in your home; name one of %s", names).Try("install", "HOST", "--global")
	case hosts == nil:
		return nil, fault.Request(fault.NoHost, "no agent host is on PATH or has a folder in %s; name one of %s", r.Project.Dir(), names).Try("install", "HOST")
	}
	return hosts, nil
}

// detect lists the hosts whose program is on PATH or whose folder is in the project, or in the user's home.
func detect(where host.Checkout, inHome bool) (found []host.Host) {
	for _, h := range host.All() {
		plan := h.Plan(where, host.Features{})
		if inHome {
			plan = plan.ForUser()
		}
		if _, err := exec.LookPath(h.Name); err == nil || exists(plan.Folder) {
			found = append(found, h)
		}
	}
	return found
}

// findCheckout finds the project's worktree and the main one, where hosts look for settings too.
func findCheckout(project string) host.Checkout {
	top := cmp.Or(git.Top(project), project)
	found := host.Checkout{Project: project, Top: top, Main: top}
	if main := git.LinkedTo(top); main != "" && !lock.SameFile(main, top) {
		found.Main = main
	}
	return found
}
