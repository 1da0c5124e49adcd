package install

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
)

// A source is one of a host's files, as it is on this machine.
type source struct {
	host.File
	setup    *setup
	name     string             // for people: its path in the project, or else the whole path
	document *jsonedit.Document // empty if the file cannot be read
	problem  error              // why it cannot be read
	ours     []entry
}

func (u *setup) readSource(file host.File) *source {
	s := &source{File: file, setup: u, name: file.Path}
	if file.Folder == u.Folder {
		s.name = u.nameOf(file.Path)
	}
	read := readJSON
	if isTOML(file.Path) {
		read = readTOMLAsJSON
	}
	s.document, s.problem = read(file.Path)
	if s.problem == nil {
		s.ours, s.problem = s.findEntries()
	}
	if s.problem != nil {
		s.document = new(jsonedit.Document)
	}
	return s
}

// read hands edit the document that has been read already.
func (s *source) read(string) (*jsonedit.Document, error) { return s.document, s.problem }

// pathOf returns the path of a member below the file's events.
func (s *source) pathOf(names ...string) jsonedit.Path {
	if s.EventsAtTop {
		return names
	}
	return below(jsonedit.Path{"hooks"}, names...)
}

func below(path jsonedit.Path, names ...string) jsonedit.Path { return slices.Concat(path, names) }

// children lists the members or indexes at a path. It drops the error, which readSource has kept as the problem.
func (s *source) children(path jsonedit.Path) []string {
	names, _ := s.document.Children(path)
	return names
}

// hasHooks reports whether the file has anybody's hooks for an event.
func (s *source) hasHooks(event host.Kind) bool { return s.children(s.pathOf(string(event))) != nil }

// obstacle says why the host cannot parse the file, or returns "".
func (s *source) obstacle() string {
	var unread []string
	dialect := s.document.Dialect()
	if dialect.UTF16 && !s.setup.ReadsUTF16 {
		unread = append(unread, "UTF-16")
	} else if dialect.BOM && !s.setup.ReadsBOM {
		unread = append(unread, "a byte order mark")
	}
	if dialect.Comments && !s.setup.ReadsComments {
		unread = append(unread, "comments")
	}
	if dialect.TrailingCommas {
		unread = append(unread, "trailing commas")
	}
	if unread == nil {
		return ""
	}
	return fmt.Sprintf("%s runs no hook from a file with %s: save %s as plain JSON in UTF-8", s.setup.host.Title, strings.Join(unread, " or "), s.name)
}

// live returns our hooks that the host would run, unless a switch turns them off.
func (u *setup) live() (live []entry) {
	for i, s := range u.sources {
		for _, e := range s.ours {
			takesEvent := func(earlier *source) bool { // by naming it, even with no hook
				return earlier.Folder == s.Folder && earlier.Unread == "" && slices.Contains(earlier.children(earlier.pathOf()), string(e.event))
			}
			isYielded := s.YieldsEvents && slices.ContainsFunc(u.sources[:i], takesEvent)
			if s.Unread == "" && s.obstacle() == "" && !isYielded {
				live = append(live, e)
			}
		}
	}
	return live
}

// switchedOff names each variable and setting that keeps the host from running our hooks.
func (u *setup) switchedOff(ours []entry) (causes []string) {
	for _, name := range u.OffVariables {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv(name))) {
			causes = append(causes, "the variable "+name+" is set")
		}
	}
	for _, setting := range u.Switches {
		if cause := u.turnedOffBy(setting, ours); cause != "" {
			causes = append(causes, cause)
		}
	}
	for _, s := range u.sources {
		if s.Level != host.User || u.SwitchOfHook == nil {
			continue
		}
		for _, e := range ours {
			key, name := u.SwitchOfHook(e.in.Path, e.event, e.group[len(e.group)-1], e.handler[len(e.handler)-1])
			if s.document.Literal(key) == "false" {
				causes = append(causes, fmt.Sprintf("%s is false in %s", name, s.name))
			}
		}
	}
	return causes
}

// turnedOffBy says where a switch turns our hooks off, or returns "".
func (u *setup) turnedOffBy(setting host.Switch, ours []entry) string {
	for _, s := range u.sources {
		if setting.SystemOnly && s.Level != host.System || s.IsHidden || s.IsBorrowed {
			continue
		}
		for _, key := range setting.Keys {
			value := s.document.Literal(strings.Split(key, "."))
			listed := s.document.Strings(strings.Split(key, "."))
			listsOurs := slices.ContainsFunc(ours, func(e entry) bool { return slices.Contains(listed, cmp.Or(e.name, e.command)) })
			switch {
			case setting.ListsCommands && listsOurs:
				return fmt.Sprintf("%s in %s lists ours", key, s.name)
			case setting.Listed != "" && slices.Contains(listed, setting.Listed):
				return fmt.Sprintf("%s in %s lists %s", key, s.name, setting.Listed)
			case value != "" && value == setting.Off:
				return fmt.Sprintf("%s is %s in %s", key, value, s.name)
			case !setting.ListsCommands && (value != "" || listed != nil):
				return ""
			}
		}
	}
	return ""
}
