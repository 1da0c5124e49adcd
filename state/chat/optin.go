// Package chat keeps what is known of an agent's conversation, whether or not that has a session yet: the
// project's opt-in, the first prompt, the chat before it, its sub-agents, and runs that could not be recorded.
// It also has the one rule for creating a session that nobody has asked for (begin.go).
package chat

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// witnessSuffix follows a host's name in the mark if its install has the hooks around shell calls. Release 2's has not.
const witnessSuffix = "+witness"

// OptedInHosts returns the hosts for which this very folder has opted in to hands-free recording.
func OptedInHosts(p *state.Project) (hosts []string) {
	for _, word := range p.Place.OwnHosts() {
		hosts = append(hosts, strings.TrimSuffix(word, witnessSuffix))
	}
	return hosts
}

// NeedsInstall reports whether the project has opted in for a host by an install of release 2.
func NeedsInstall(p *state.Project, host string) bool {
	return slices.Contains(p.Place.OwnHosts(), host) && !slices.Contains(GlobalHosts(), host)
}

// OptIn opts the project in for some hosts, or out. Once no host is left, it forgets the project's chats.
func OptIn(p *state.Project, hosts []string, isIn bool) error {
	words := slices.DeleteFunc(p.Place.OwnHosts(), func(word string) bool {
		return slices.Contains(hosts, strings.TrimSuffix(word, witnessSuffix))
	})
	for _, host := range hosts {
		if isIn {
			words = append(words, host+witnessSuffix)
		}
	}
	err := p.Place.OptIn(model.SortedSet(words))
	if err == nil && len(words) == 0 && place.IsRealFolder(p.Place.StoreDir()) {
		err = p.Store.At(p.Store.Place.At(place.InTree)).ChatFacts().Clear()
	}
	return fault.CannotWrite(err)
}

// OptedIn reports whether hooks and shell functions may write to a session without being asked.
func OptedIn(s *state.Session) bool {
	return !s.Store.Place.IsRooted() && s.Store.Place.Project().IsOptedIn()
}

// IsWitnessed reports whether hooks have served this chat here, so that the checks which its agent types are recorded.
func IsWitnessed(s *state.Session) bool { return OptedIn(s) && TurnOf(s) != nil }

// IsOff reports whether devstate is switched off for a project, or in this process.
func IsOff(p *state.Project) bool { return p.Place.IsOff() }

// SwitchOff switches automatic recording off for a project and its worktrees, or on again.
func SwitchOff(p *state.Project, isOff bool) error {
	return fault.CannotWrite(p.Place.SwitchOff(isOff))
}

// GlobalHosts returns the hosts for which every project has opted in.
func GlobalHosts() []string { return place.GlobalHosts() }

// OptInEverywhere opts every project in for some hosts, or out.
func OptInEverywhere(hosts []string, isIn bool) error {
	all := slices.DeleteFunc(GlobalHosts(), func(host string) bool { return slices.Contains(hosts, host) })
	if isIn {
		all = append(all, hosts...)
	}
	return fault.CannotWrite(place.SetGlobalHosts(model.SortedSet(all)))
}

// LockInstalls keeps other installs of this user waiting until release is called.
func LockInstalls(ctx context.Context) (release func()) { return lockInUserDir(ctx, "install.lock") }

// MayFingerprint reports whether a hook may look at all of a project's files to record a check.
func MayFingerprint(s *state.Session) bool {
	project := s.Store.Place.Project()
	return len(project.OwnHosts()) > 0 || !project.IsVast()
}

// RefuseLinks returns an error if a write to the session could go through a link. Hooks run outside
// the agent's sandbox, so they ask before each write.
func RefuseLinks(s *state.Session) error {
	return fault.CannotWrite(place.RefuseLinks(s.Store.Place))
}

// mayRemember reports whether a hook may store a fact about a chat.
func mayRemember(s *state.Session) bool { return OptedIn(s) && RefuseLinks(s) == nil }

// IsCheck reports whether a command that is typed in a folder tests, lints or builds a project, or is one that
// the project requires. It is asked about every command, so it reads as little as it can.
func IsCheck(argv []string, dir string) bool {
	if receipt.PurposeOf(argv, dir).Kind() != "" {
		return true
	}
	project, err := place.FindProject(dir, false)
	return err == nil && isRequired(project, argv)
}

// ReadLine reads a line of bash or zsh that an agent has typed in a folder.
func ReadLine(text, dir string) *receipt.Line { return Call{Line: text, Dir: dir}.Read() }

func isRequired(project place.Project, argv []string) bool {
	path := filepath.Join(project.Root, config.Name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	// Parsing the config takes milliseconds, so first search its text for the command's last word.
	// That search proves nothing if the text has escapes or is UTF-16.
	text, _ := lock.ReadFile(path)
	if !bytes.Contains(text, []byte(argv[len(argv)-1])) && !bytes.ContainsAny(text, "\\\x00") {
		return false
	}
	loaded, _ := config.Load(project)
	return loaded.RequirementFor(input.Command(argv, project.Relative(project.WorkDir))) != nil
}
