package place

import (
	"bufio"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/model"
)

// A Project is a work tree, as seen from the caller's folder. Both paths are absolute, and hold
// no link.
type Project struct {
	Root    string
	WorkDir string
	// ID identifies the folder itself, whatever it is called. A copy or a clone has another.
	ID string
	// Home is the project's folder in the user's state folder. It need not exist, and is empty if the user has no home.
	Home string
	// IsGone means that the work tree has been removed. Root is where it was.
	IsGone bool
}

// ProjectAt returns the project whose folder is root.
func ProjectAt(root, workDir string) Project {
	id := model.Hash([]byte(cmp.Or(birthOf(root), folderHash(root))))[:20]
	return Project{Root: root, WorkDir: workDir, ID: id, Home: InUserDir(projectsName, id)}
}

// FindProject returns the nearest folder at or above workDir that holds DEV_STATE or a repository. If there is
// none, or if here is set, the project is workDir itself. A submodule without DEV_STATE belongs to the nearest
// superproject that has DEV_STATE.
func FindProject(workDir string, here bool) (Project, error) {
	abs, err := filepath.Abs(workDir)
	if err != nil {
		return Project{}, fault.Request(fault.PathInvalid, "cannot find the working directory: %v", err)
	}
	workDir = RealPath(abs)
	if here {
		return ProjectAt(workDir, workDir), nil
	}
	for dir := workDir; ; dir = filepath.Dir(dir) {
		if hasStore(dir) || git.HoldsRepository(dir) {
			return ProjectAt(cmp.Or(ownerOfSubmodule(dir), dir), workDir), nil
		}
		if dir == filepath.Dir(dir) {
			return projectOutsideGit(workDir), nil
		}
	}
}

// projectOutsideGit returns the nearest folder that has sessions in the user's state folder, or else workDir.
func projectOutsideGit(workDir string) Project {
	for dir := workDir; !holdsUsersHome(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if p := ProjectAt(dir, workDir); IsFolder(p.inHome(SessionsName)) {
			return p
		}
	}
	return ProjectAt(workDir, workDir)
}

func hasStore(dir string) bool { return IsFolder(filepath.Join(dir, StoreName)) }

// ownerOfSubmodule returns the nearest of a repository and its superprojects that has DEV_STATE, or "".
func ownerOfSubmodule(repository string) string {
	if hasStore(repository) {
		return repository
	}
	for dir := filepath.Dir(repository); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !git.HoldsRepository(dir) {
			continue
		}
		name, _ := filepath.Rel(dir, repository)
		if listsSubmodule(dir, filepath.ToSlash(name)) {
			return ownerOfSubmodule(dir)
		}
		break
	}
	return ""
}

func listsSubmodule(repository, name string) bool {
	file, err := OpenRegular(filepath.Join(repository, ".gitmodules"))
	if err != nil {
		return false
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		key, value, _ := strings.Cut(lines.Text(), "=")
		if strings.TrimSpace(key) == "path" && strings.Trim(value, " \t\"") == name {
			return true
		}
	}
	return false
}

// StoreDir returns the project's DEV_STATE.
func (p Project) StoreDir() string { return filepath.Join(p.Root, StoreName) }

// SessionsDirs returns the folders that may hold the project's sessions: in the work tree, and in its home.
func (p Project) SessionsDirs() (dirs []string) {
	if !p.IsGone {
		dirs = append(dirs, filepath.Join(p.StoreDir(), SessionsName))
	}
	if p.Home != "" {
		dirs = append(dirs, p.inHome(SessionsName))
	}
	return dirs
}

// SessionIDs lists the folders there that could be sessions.
func (p Project) SessionIDs() []string { return idsIn(p.SessionsDirs()...) }

func idsIn(dirs ...string) (ids []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && input.IsID(entry.Name()) {
				ids = append(ids, entry.Name())
			}
		}
	}
	return model.SortedSet(ids)
}

// Abs returns the absolute form of a stored path.
func (p Project) Abs(stored string) string { return Resolve(p.Root, stored) }

// Relative returns a path as it is stored: with slashes, and relative if it is in the project. It follows as few
// links as it can, so that a link keeps its own name and a change of its target is noticed.
func (p Project) Relative(abs string) string {
	inRealFolder := filepath.Join(RealPath(filepath.Dir(abs)), filepath.Base(abs))
	for _, spelling := range []string{abs, inRealFolder, RealPath(abs)} {
		if rel, err := filepath.Rel(p.Root, spelling); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return filepath.ToSlash(abs)
}

// StoredPath is Relative for a path that a user typed in the folder base.
func (p Project) StoredPath(base, name string) (string, error) {
	stored := p.Relative(Resolve(base, name))
	if name == "" || !utf8.ValidString(stored) || strings.ContainsRune(stored, 0) {
		return "", fault.Request(fault.PathInvalid, "%.200q cannot be stored as a path: it must be UTF-8 and not empty", name)
	}
	return stored, refuseSecret(stored)
}

// refuseSecret refuses a path that holds a secret. A path cannot be masked, because it will be opened again. Short
// secrets are allowed, because they may be part of a name by chance.
func refuseSecret(stored string) error {
	const shortest = 16
	if len(stored)-len(strings.ReplaceAll(receipt.Mask(stored), receipt.Masked, "")) >= shortest {
		return fault.Request(fault.PathInvalid, "%.200q holds a secret, which would be stored; rename it, or name the folder above it", stored)
	}
	return nil
}

// rootOf returns the root that holds a path once its links are followed: "." for the project, or else an outer
// root, or else "".
func (p Project) rootOf(outerRoots []string, stored string) string {
	target := RealPath(p.Abs(stored))
	for _, root := range slices.Concat([]string{"."}, outerRoots) {
		if lock.Within(target, p.Abs(root)) {
			return root
		}
	}
	return ""
}

// ArtifactPath is StoredPath for a file that must lie in the project or one of the outer roots.
func (p Project) ArtifactPath(outerRoots []string, base, name string) (string, error) {
	stored, err := p.StoredPath(base, name)
	if err != nil {
		return "", err
	}
	if p.rootOf(outerRoots, stored) == "" {
		return "", fault.Request(fault.ArtifactOutsideRoot, "%s lies outside the project %s; only an authority may", name, p.Root)
	}
	return stored, nil
}

// CommandFolder returns the stored path of the folder in which a command runs. cwd is relative to the project, and
// empty for the working directory.
func (p Project) CommandFolder(outerRoots []string, cwd string) (string, error) {
	abs := RealPath(p.Abs(cmp.Or(cwd, p.WorkDir)))
	if !IsFolder(abs) {
		return "", fault.Request(fault.CwdOutsideRoot, "cannot run in %s: there is no such folder", abs)
	}
	if p.rootOf(outerRoots, abs) == "" {
		return "", fault.Request(fault.CwdOutsideRoot, "cannot run in %s: it lies outside the project %s; give --cwd", abs, p.Root)
	}
	return p.Relative(abs), refuseSecret(p.Relative(abs))
}

// CleanGlobs validates, normalizes and sorts globs, so that equal terms compare equal.
func (p Project) CleanGlobs(globs []string) ([]string, error) {
	var cleaned []string
	for _, given := range globs {
		glob, err := p.cleanGlob(strings.TrimSpace(given))
		if err != nil {
			return nil, err
		}
		cleaned = append(cleaned, glob)
	}
	return model.SortedSet(cleaned), nil
}

func (p Project) cleanGlob(given string) (string, error) {
	glob := path.Clean(filepath.ToSlash(given))
	if filepath.IsAbs(given) {
		glob = p.Relative(given)
	}
	switch {
	case given == "" || !utf8.ValidString(glob) || !doublestar.ValidatePattern(glob):
		return "", fault.Request(fault.GlobInvalid, "%.200q is no valid glob", given)
	case !IsLocal(glob):
		return "", fault.Request(fault.GlobInvalid, "the glob %.200q leads outside the project; globs are relative to %s, with no leading slash", given, p.Root)
	case glob[0] == '!':
		return "", fault.Request(fault.GlobInvalid, "the glob %.200q cannot negate; use ignore to leave files out", given)
	case glob == ".":
		return "**", nil
	}
	return glob, refuseSecret(glob)
}

// outerRoots checks artifact roots that were typed in base, and returns those outside the project.
func (p Project) outerRoots(base string, given []string) ([]string, error) {
	var outer []string
	for _, name := range given {
		root := RealPath(Resolve(base, name))
		if !IsFolder(root) {
			return nil, fault.Request(fault.ArtifactRootInvalid, "the artifact root %s is no folder; correct artifact_roots in the spec", root)
		}
		if !lock.Within(root, p.Root) {
			outer = append(outer, p.Relative(root))
		}
	}
	return outer, nil
}
