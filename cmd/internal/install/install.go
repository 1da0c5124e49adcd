// Package install connects a project to the agent hosts. It edits their settings, reversibly to the
// byte, and examines the set-up for doctor.
package install

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
)

// A Request asks for our hooks to be put into a project's settings, or taken out.
type Request struct {
	Project string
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
	Diff  string `json:"diff"` // empty if the file is already as it should be
	// Advice is what is left for the user to do or to know.
	Advice Findings `json:"-"`
}

// Install adds our hooks.
func Install(r Request) ([]Edit, error) {
	return r.carryOut(detect(r.Project), func(h host.Host) (Change, error) { return planInstall(h, r.Project, r.Program, r.Features) })
}

// Uninstall takes our hooks out.
func Uninstall(r Request) ([]Edit, error) {
	return r.carryOut(host.All(), func(h host.Host) (Change, error) { return planUninstall(h, r.Project, r.Program) })
}

func (r Request) carryOut(defaultHosts []host.Host, planFor func(host.Host) (Change, error)) ([]Edit, error) {
	hosts, err := r.hosts(defaultHosts)
	if err != nil {
		return nil, err
	}
	// Refuse before any file is written.
	for _, h := range hosts {
		if _, err := planFor(h); err != nil {
			return nil, unusableSettings(err)
		}
	}
	var edits []Edit
	for _, h := range hosts {
		// Each is planned again, since two hosts' settings may be links to one file.
		change, err := planFor(h)
		if err != nil {
			return nil, unusableSettings(err)
		}
		if !r.DryRun {
			err = change.Apply()
		}
		if err != nil {
			return nil, &state.Refusal{Class: state.WriteFault, Code: code.WriteFailed, Message: fmt.Sprintf(
				"cannot write %s: %v; make it writable, or run this outside the agent's sandbox", h.SettingsFile, err)}
		}
		edits = append(edits, Edit{Host: h.Name, Title: h.Title, File: h.SettingsFile, Diff: change.Diff(), Advice: change.Advice})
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
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	if len(hosts) == 0 {
		hosts = defaultHosts
	}
	if len(hosts) == 0 {
		return nil, &state.Refusal{
			Class: state.BadRequest, Code: code.NoHost, Remedy: []string{"install", "HOST"},
			Message: "no agent host is on PATH or has a folder in " + r.Project + "; name one of " + strings.Join(host.Names(), ", "),
		}
	}
	return hosts, nil
}

func unusableSettings(cause error) error {
	return &state.Refusal{Class: state.BadRequest, Code: code.SettingsInvalid, Message: fmt.Sprintf(
		"%v; the file is untouched: correct it and run this again, or name only other hosts", cause)}
}
