package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/lock"
)

// A source is one file of a host's, as it is on this machine.
type source struct {
	host.File
	settings
	// folder is the host's own folder, which holds the file.
	folder, path string
	// name is for people: its path in the project, or else all of it.
	name      string
	inProject bool
	// isBorrowed means that it is the main checkout's, of which only the hooks count.
	isBorrowed bool
	// problem is why it cannot be read. unread is why the host takes no hook from it, if it does not.
	problem error
	unread  string
}

// sources are all that a host would read if it were started at the top of a project, the strongest first.
type sources []source

func findSources(h host.Host, where checkout, program string) (found sources) {
	for _, file := range h.Sources.Files {
		for _, folder := range foldersOf(h.Sources, file.Level, where) {
			for _, path := range pathsOf(file, folder) {
				s := readSource(h, file, folder, path, where, program)
				if !file.FromMainCheckout || !where.isLinked() {
					found = found.with(s)
					continue
				}
				s.unread = fmt.Sprintf("in a linked worktree, %s takes its hooks from the main checkout, %s", h.Title, where.main)
				found = found.with(s)
				if exists(folder) { // it looks there only for the folders that are here
					borrowed := readSource(h, file, where.inMain(folder), where.inMain(path), where, program)
					borrowed.isBorrowed = true
					found = found.with(borrowed)
				}
			}
		}
	}
	return found
}

// with leaves out a file that is absent or known already, as when the project is the user's home.
func (found sources) with(s source) sources {
	isSame := func(known source) bool { return lock.SameFile(known.path, s.path) && known.unread == s.unread }
	if !exists(s.path) || slices.ContainsFunc(found, isSame) {
		return found
	}
	return append(found, s)
}

func foldersOf(table host.Sources, level host.Level, where checkout) (folders []string) {
	switch level {
	case host.System:
		folder := table.SystemFolders[runtime.GOOS]
		if parts := strings.Split(folder, "%"); len(parts) == 3 {
			folder = os.Getenv(parts[1]) + parts[2]
		}
		return []string{filepath.FromSlash(folder)}
	case host.User:
		home, _ := os.UserHomeDir()
		return []string{cmp.Or(os.Getenv(table.FolderVariable), filepath.Join(cmp.Or(os.Getenv(table.HomeVariable), home), table.Folder))}
	case host.MainCheckout:
		return []string{filepath.Join(where.main, table.Folder)}
	}
	for dir := where.project; ; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, table.Folder))
		if level == host.Project || dir == where.top {
			return folders
		}
	}
}

func pathsOf(file host.File, folder string) (paths []string) {
	switch moved := os.Getenv(file.MovedBy); {
	case moved != "":
		return []string{moved}
	case file.Name == "":
		return nil
	case !strings.Contains(file.Name, "*"):
		return []string{filepath.Join(folder, file.Name)}
	}
	names, _ := fs.Glob(os.DirFS(folder), file.Name)
	for _, name := range slices.Backward(names) { // the last wins
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func readSource(h host.Host, file host.File, folder, path string, where checkout, program string) source {
	s := source{File: file, folder: folder, path: path, name: path}
	if folder == filepath.Join(where.project, h.Sources.Folder) {
		s.name = h.Sources.Folder + "/" + file.Name
		s.inProject = true
	}
	if file.Unless != "" && exists(filepath.Join(folder, file.Unless)) {
		s.unread = fmt.Sprintf("%s reads it only where there is no %s", h.Title, file.Unless)
	}
	read := readDocument
	if isTOML(path) {
		read = readTOMLAsJSON
	}
	s.settings = settings{host: h, program: program, eventsAtTop: file.EventsAtTop}
	s.document, s.problem = read(path)
	if s.problem == nil {
		_, s.problem = s.entries()
	}
	if s.problem != nil {
		s.document = new(jsonedit.Document)
	}
	return s
}

// A placedEntry is one of our hooks, with the file that has it.
type placedEntry struct {
	entry
	in source
}

// live returns our hooks that the host would run.
func (found sources) live() (live []placedEntry) {
	for i, s := range found {
		entries, _ := s.entries()
		for _, e := range entries {
			if s.unread == "" && s.obstacle(s.name) == "" && (!s.YieldsEvents || !found[:i].haveEvent(s.folder, e.event)) {
				live = append(live, placedEntry{e, s})
			}
		}
	}
	return live
}

// haveEvent reports whether a file of a folder names an event, be it with no hook.
func (found sources) haveEvent(folder, event string) bool {
	return slices.ContainsFunc(found, func(s source) bool {
		events, _ := s.document.Children(s.eventsPath())
		return s.folder == folder && s.unread == "" && slices.Contains(events, event)
	})
}

// switchedOff names each setting and variable that keeps the host from running the project's hooks.
func (found sources) switchedOff(h host.Host, ours []placedEntry) (causes []string) {
	for _, name := range h.Sources.OffVariables {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv(name))) {
			causes = append(causes, "the variable "+name+" is set")
		}
	}
	for _, setting := range h.Sources.Switches {
		if cause := found.turnedOffBy(setting, ours); cause != "" {
			causes = append(causes, cause)
		}
	}
	return append(causes, found.disabledOneByOne(ours)...)
}

func (found sources) turnedOffBy(setting host.Switch, ours []placedEntry) string {
	for _, s := range found {
		if setting.SystemOnly && s.Level != host.System || s.Unless != "" && s.unread != "" || s.isBorrowed {
			continue
		}
		for _, key := range setting.Keys {
			value := s.document.Literal(strings.Split(key, "."))
			listed := s.document.Strings(strings.Split(key, "."))
			isOurs := slices.ContainsFunc(ours, func(e placedEntry) bool { return slices.Contains(listed, cmp.Or(e.name, e.command)) })
			switch {
			case setting.ListsCommands && isOurs:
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

// disabledOneByOne reads what Codex's /hooks screen keeps in the user's config, under each hook's file and position.
func (found sources) disabledOneByOne(ours []placedEntry) (causes []string) {
	for _, s := range found {
		for _, e := range ours {
			key := fmt.Sprintf("%s:%s:%s:%s", e.in.path, snakeCase(e.event), e.group[len(e.group)-1], e.handler[len(e.handler)-1])
			if s.Level == host.User && s.document.Literal(jsonedit.Path{"hooks", "state", key, "enabled"}) == "false" {
				quoted, _ := json.Marshal(key)
				causes = append(causes, fmt.Sprintf("hooks.state.%s.enabled is false in %s", quoted, s.name))
			}
		}
	}
	return causes
}

func snakeCase(event string) (snake string) {
	for _, letter := range event {
		if 'A' <= letter && letter <= 'Z' {
			snake += "_"
		}
		snake += string(letter)
	}
	return strings.ToLower(strings.TrimPrefix(snake, "_"))
}
