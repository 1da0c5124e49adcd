package state

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// resolve makes a path absolute, without looking at the disk.
func resolve(base, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

// realPath follows the links in as much of an absolute path as exists.
func realPath(abs string) string {
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(realPath(parent), filepath.Base(abs))
	}
	return abs
}

func inside(abs, dir string) bool {
	rel, err := filepath.Rel(dir, abs)
	return err == nil && filepath.IsLocal(rel)
}

// samePath compares two stored paths as the system does.
func samePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// relative returns a path as it is stored: with slashes, and relative if it is in the project.
// A link keeps its own name, so that pointing it elsewhere is noticed.
func (s *Session) relative(abs string) string {
	for _, candidate := range []string{abs, filepath.Join(realPath(filepath.Dir(abs)), filepath.Base(abs)), realPath(abs)} {
		if rel, err := filepath.Rel(s.project, candidate); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return filepath.ToSlash(abs)
}

// storedPath is relative for a path that a user gave.
func (s *Session) storedPath(base, name string) (string, error) {
	stored := s.relative(resolve(base, name))
	if name == "" || !utf8.ValidString(stored) || strings.ContainsRune(stored, 0) {
		return "", badRequest("PATH_INVALID", "%.200q cannot be stored as a path: it must be UTF-8 and not empty", name)
	}
	return stored, nil
}

// rootOf returns the project or the other artifact root that holds a path once its links are
// followed, or "".
func (s *Session) rootOf(d *document, stored string) string {
	target := realPath(resolve(s.project, stored))
	for _, root := range slices.Concat([]string{"."}, d.Roots) {
		if inside(target, resolve(s.project, root)) {
			return root
		}
	}
	return ""
}

func (s *Session) artifactPath(d *document, base, name string) (string, error) {
	stored, err := s.storedPath(base, name)
	if err == nil && s.rootOf(d, stored) == "" {
		err = badRequest("ARTIFACT_OUTSIDE_ROOT", "%s lies outside the project %s; only an authority may", name, s.project)
	}
	return stored, err
}

// commandFolder returns where a command runs: in cwd, which is relative to the project, or
// else in the working directory.
func (s *Session) commandFolder(d *document, cwd string) (string, error) {
	abs := realPath(resolve(s.project, cmp.Or(cwd, s.address.WorkDir)))
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", badRequest("CWD_OUTSIDE_ROOT", "cannot run in %s: there is no such folder", abs)
	}
	if s.rootOf(d, abs) == "" {
		return "", badRequest("CWD_OUTSIDE_ROOT", "cannot run in %s: it lies outside the project %s; give --cwd", abs, s.project)
	}
	return s.relative(abs), nil
}

// cleanGlobs gives globs their one spelling, so that equal terms compare equal.
func (s *Session) cleanGlobs(globs []string) ([]string, error) {
	var cleaned []string
	for _, given := range globs {
		given = strings.TrimSpace(given)
		glob := path.Clean(filepath.ToSlash(given))
		if filepath.IsAbs(given) {
			glob = s.relative(given)
		}
		if glob == "." {
			glob = "**"
		}
		switch {
		case given == "" || !utf8.ValidString(glob) || !doublestar.ValidatePattern(glob):
			return nil, badRequest("GLOB_INVALID", "%.200q is no valid glob", given)
		case !isLocalGlob(glob):
			return nil, badRequest("GLOB_INVALID", "the glob %.200q leads outside the project; globs are relative to %s, with no leading slash", given, s.project)
		case glob[0] == '!':
			return nil, badRequest("GLOB_INVALID", "the glob %.200q cannot negate; use ignore to leave files out", given)
		}
		cleaned = append(cleaned, glob)
	}
	return sortedSet(cleaned), nil
}

// isLocalGlob also serves for stored paths, whichever system wrote them.
func isLocalGlob(glob string) bool {
	segments := strings.FieldsFunc(glob, func(r rune) bool { return r == '/' || r == '\\' })
	drive := len(glob) > 2 && glob[1] == ':' && (glob[2] == '/' || glob[2] == '\\')
	return len(segments) > 0 && glob[0] != '/' && !drive && filepath.VolumeName(glob) == "" && !slices.Contains(segments, "..")
}

func sortedSet[T cmp.Ordered](list []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}
