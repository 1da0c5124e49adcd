package place

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
)

// A project's home is its own folder in the user's state folder. docs/reference/files.md describes the names there.
const (
	projectsName  = "projects"
	pathName      = "path"
	worktreesName = "worktrees"
	tokensName    = "tokens"
	keptName      = "kept"
)

// inHome returns a path in the DEV_STATE of the project's home, or "" if there is no home.
func (p Project) inHome(names ...string) string {
	return p.HomeFile(append([]string{StoreName}, names...)...)
}

// HomeFile returns a path in the project's home, or "" if there is no home.
func (p Project) HomeFile(names ...string) string {
	if p.Home == "" {
		return ""
	}
	return filepath.Join(p.Home, filepath.Join(names...))
}

// KeptDir returns the folder with the copy of a session that lies in the work tree.
func (p Project) KeptDir(id string) string { return p.inHome(keptName, id) }

// KeptIDs returns the sessions that have such a copy.
func (p Project) KeptIDs() []string { return idsIn(p.inHome(keptName)) }

// TokenFile returns the file that ties a session in the project's home to its copy in the work tree.
func (p Project) TokenFile(id string) string { return p.inHome(tokensName, id) }

// Register makes the project's home, and notes there where the project now is. A linked worktree is also noted
// in the home of its main one, so that its sessions can be found after it is removed.
func (p Project) Register() error {
	if p.IsGone || readText(p.HomeFile(pathName)) == p.Root {
		return nil
	}
	if main := p.mainWorktree(); main != p {
		if err := writeText(main.HomeFile(worktreesName, p.ID), ""); err != nil {
			return err
		}
	}
	return writeText(p.HomeFile(pathName), p.Root)
}

// mainWorktree returns the project to which this one is linked as a worktree, or else this one.
func (p Project) mainWorktree() Project {
	if top := git.LinkedTo(p.Root); top != "" {
		return ProjectAt(RealPath(top), RealPath(top))
	}
	return p
}

// Registered returns the project that has this id, at the path where it was last seen.
func Registered(id string) (p Project, found bool) {
	home := InUserDir(projectsName, id)
	root := readText(filepath.Join(home, pathName))
	if home == "" || root == "" {
		return Project{}, false
	}
	return Project{Root: root, WorkDir: root, ID: id, Home: home, IsGone: !IsFolder(root) || ProjectAt(root, root).ID != id}, true
}

// AllRegistered returns every project that has a home.
func AllRegistered() []Project { return registeredIn(InUserDir(projectsName)) }

// GoneWorktrees returns the removed worktrees of the project's repository that had a home.
func (p Project) GoneWorktrees() (gone []Project) {
	for _, worktree := range registeredIn(p.mainWorktree().HomeFile(worktreesName)) {
		if worktree.IsGone {
			gone = append(gone, worktree)
		}
	}
	return gone
}

// registeredIn returns the projects whose ids are the names in a folder.
func registeredIn(dir string) (projects []Project) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if p, found := Registered(entry.Name()); found {
			projects = append(projects, p)
		}
	}
	return projects
}

// IsVast reports a project that a hook must not fingerprint: the user's home or a folder above it, or a folder
// outside Git that has very many files. It reads no more names than it takes to know that.
func (p Project) IsVast() bool {
	const maxNames = 5000
	if isHome := holdsUsersHome(p.Root); isHome || git.Top(p.Root) != "" {
		return isHome
	}
	names := 0
	_ = filepath.WalkDir(p.Root, func(_ string, entry fs.DirEntry, err error) error {
		names++
		switch {
		case names > maxNames:
			return fs.SkipAll
		case err == nil && entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == StoreName):
			return fs.SkipDir // no fingerprint has these
		}
		return nil
	})
	return names > maxNames
}

// IsRepository reports whether Git lists the project's files, and the project is not the user's home.
func (p Project) IsRepository() bool { return git.Top(p.Root) != "" && !holdsUsersHome(p.Root) }

func holdsUsersHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && lock.Within(RealPath(home), dir)
}

// readText returns a small file's text, or "".
func readText(path string) string {
	const maxBytes = 8 << 10
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return ""
	}
	text, _ := lock.ReadFile(path)
	return strings.TrimSuffix(string(text), "\n")
}

// writeText replaces a file in the user's state folder.
func writeText(path, text string) error {
	if path == "" {
		return errors.New("there is no folder for the user's state: set HOME or XDG_STATE_HOME")
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), lock.Replace(path, []byte(text+"\n"), 0o600))
}

// ForgetUnused removes the tokens of chats that made no session here and began before some time. It removes the
// project's whole home if that is as old, and holds nothing that the user would miss.
func (p Project) ForgetUnused(before time.Time) {
	ids := p.SessionIDs()
	tokens, _ := os.ReadDir(p.inHome(tokensName))
	for _, token := range tokens {
		if path := p.TokenFile(token.Name()); !slices.Contains(ids, token.Name()) && !HasNewerThan(path, before) {
			_ = os.Remove(path)
		}
	}
	isInUse := slices.ContainsFunc([]string{p.inHome(SessionsName), p.inHome(keptName), p.inHome(tokensName), p.HomeFile(worktreesName)}, HasEntries)
	hasSettings := Exists(p.HomeFile(autoName)) || Exists(p.HomeFile(offName)) // the project may only have been renamed
	if !isInUse && !hasSettings && !HasNewerThan(p.Home, before) {
		_ = os.RemoveAll(p.Home)
	}
}

// HasNewerThan reports whether a file, or any file below a folder, was written after some time.
func HasNewerThan(path string, since time.Time) (has bool) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
			has = true
			return fs.SkipAll
		}
		return nil
	})
	return has
}
