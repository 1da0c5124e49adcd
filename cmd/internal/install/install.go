// Package install connects a project to the agent hosts. It edits their settings, reversibly to the
// byte, and examines the set-up for doctor.
package install

import (
	"context"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A Request asks for our hooks to be put into a project's settings, or taken out.
type Request struct {
	Project *state.Project
	// Program is how the settings should call devstate. It comes from the function Program.
	Program string
	// Hosts are names. Without any, install takes those that it finds, and uninstall takes all.
	Hosts []string
	Features
	DryRun bool
}

// An Edit is what became of one host's settings, or would.
type Edit struct {
	Host  string `json:"host"`
	Title string `json:"-"`
	File  string `json:"file"`
	// Subject is what it changes, if that is not hooks.
	Subject string `json:"-"`
	Diff    string `json:"diff"` // empty if the file is already as it should be
	// Marked means that the project's opting in for the host has changed.
	Marked bool `json:"-"`
	// Advice is what is left for the user to do or to know.
	Advice Findings `json:"-"`
}

// Install adds our hooks and what else the features need.
func Install(ctx context.Context, r Request) ([]Edit, error) {
	dir := r.Project.Dir()
	hosts, err := r.hosts(detect(dir))
	if err != nil {
		return nil, err
	}
	binary := ""
	if r.Auto {
		binary, err = CaptureProgram(dir)
		if err != nil {
			return nil, err
		}
	}
	edits, err := r.carryOut(ctx, hosts, func(u setup) ([]Change, error) {
		hooks, err := u.planInstall(r.Features)
		changes := []Change{hooks}
		if err == nil && r.Auto {
			changes, err = u.withCapture(changes, binary)
		}
		if err == nil && r.MCP {
			changes, err = u.withServer(changes)
		}
		return changes, err
	})
	if err != nil || !r.Auto {
		return edits, err
	}
	return edits, r.mark(edits, true)
}

// Uninstall takes out all that Install has put in.
func Uninstall(ctx context.Context, r Request) ([]Edit, error) {
	hosts, err := r.hosts(host.All())
	if err != nil {
		return nil, err
	}
	edits, err := r.carryOut(ctx, hosts, func(u setup) ([]Change, error) {
		changes, err := u.planUninstall()
		if err == nil {
			changes, err = u.withoutServer(changes)
		}
		if err == nil {
			changes, err = u.withoutCapture(changes)
		}
		if err != nil {
			return nil, err
		}
		return append(changes[:1], slices.DeleteFunc(changes[1:], func(c Change) bool { return !c.Needed() })...), nil
	})
	if err != nil {
		return nil, err
	}
	return edits, r.mark(edits, false)
}

// mark opts the project in or out, for the hosts that were edited.
func (r Request) mark(edits []Edit, optIn bool) error {
	hosts := r.Project.OptedInHosts()
	changed := false
	for i, edit := range edits {
		edits[i].Marked = slices.Contains(hosts, edit.Host) != optIn
		changed = changed || edits[i].Marked
		hosts = slices.DeleteFunc(hosts, func(name string) bool { return name == edit.Host })
		if optIn {
			hosts = append(hosts, edit.Host)
		}
	}
	if r.DryRun || !changed {
		return nil
	}
	return r.Project.OptIn(hosts)
}

func (r Request) carryOut(ctx context.Context, hosts []host.Host, planFor func(setup) ([]Change, error)) (edits []Edit, _ error) {
	where := findCheckout(ctx, r.Project.Dir())
	// Refuse before any file is written.
	for _, h := range hosts {
		if _, err := planFor(findSetup(h, where, r.Program)); err != nil {
			return nil, unusableSettings(err)
		}
	}
	for _, h := range hosts {
		// Each is planned again, since two hosts' settings may be links to one file.
		changes, err := planFor(findSetup(h, where, r.Program))
		if err != nil {
			return nil, unusableSettings(err)
		}
		for _, change := range changes {
			if !r.DryRun {
				err = change.Apply()
			}
			if err != nil {
				return nil, fault.New(fault.WriteFault, fault.WriteFailed,
					"cannot write %s: %v; make it writable, or run this outside the agent's sandbox", change.name, err)
			}
			edits = append(edits, Edit{Host: h.Name, Title: h.Title, File: change.name, Subject: change.Subject, Diff: change.Diff(), Advice: change.Advice})
		}
	}
	return edits, nil
}

func (r Request) hosts(defaultHosts []host.Host) ([]host.Host, error) {
	var hosts []host.Host
	for _, name := range r.Hosts {
		h, err := host.Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hosts, func(known host.Host) bool { return known.Name == name }) {
			hosts = append(hosts, h)
		}
	}
	if len(hosts) == 0 {
		hosts = defaultHosts
	}
	if len(hosts) == 0 {
		return nil, fault.Request(fault.NoHost, "no agent host is on PATH or has a folder in %s; name one of %s",
			r.Project.Dir(), strings.Join(host.Names(), ", ")).Try("install", "HOST")
	}
	return hosts, nil
}

func unusableSettings(cause error) error {
	return fault.New(fault.BadRequest, fault.SettingsInvalid,
		"%v; the file is untouched: correct it and run this again, or name only other hosts", cause)
}
