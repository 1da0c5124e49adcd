package ecosystem

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/kit"
)

// Python answers for the test runners that import Python's sources, and so use its bytecode.
type Python struct{ Generic }

// Name is what a doubt calls the compiler.
func (Python) Name() string { return "Python" }

// MissesEdit looks for old bytecode with the source's size and mtime. Python compares only those two,
// the mtime in whole seconds, so it misses a quick edit that keeps the size.
func (Python) MissesEdit(source string, lastRun time.Time) bool {
	info, err := os.Stat(source)
	if err != nil || filepath.Ext(source) != ".py" {
		return false
	}
	// The header has 8 bytes of version and flags, and then this stamp.
	stamp := binary.LittleEndian.AppendUint32(nil, uint32(info.ModTime().Unix()))
	stamp = binary.LittleEndian.AppendUint32(stamp, uint32(info.Size()))
	folder := filepath.Join(filepath.Dir(source), "__pycache__")
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		compiled, err := entry.Info()
		isOfSource := strings.HasPrefix(entry.Name(), strings.TrimSuffix(info.Name(), "py"))
		if err != nil || !isOfSource || !compiled.Mode().IsRegular() || compiled.ModTime().After(lastRun) {
			return false
		}
		code, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		return len(code) >= 16 && bytes.Equal(code[8:16], stamp)
	})
}

// Pytest is Python with pytest's settings.
type Pytest struct{ Python }

// DefaultPaths returns testpaths, which count only in the folder of the settings. A path among the
// added options takes their place.
func (Pytest) DefaultPaths(c Command) (paths []string) {
	settings, parses := findPytestSettings(c.Folder)
	options := settings.optionsOf(c)
	for i, word := range options {
		isCoverage := i > 0 && strings.HasPrefix(options[i-1], "--cov")
		if file, _, _ := strings.Cut(word, "::"); !isCoverage && kit.Exists(kit.Resolve(c.Folder, file)) {
			return nil
		}
	}
	switch {
	case !parses || changesSearch(options):
		return nil
	case settings.folder != c.Folder || len(settings.TestPaths) == 0:
		return []string{c.Folder}
	}
	for _, path := range settings.TestPaths {
		paths = append(paths, kit.Resolve(c.Folder, path))
	}
	return paths
}

// Reaches also wants the same settings for path as for the command, since pytest looks for them from
// the paths that it is given.
func (p Pytest) Reaches(c Command, from, path string) bool {
	settings, parses := findPytestSettings(c.Folder)
	theirs, theirsParse := findPytestSettings(path)
	if !parses || !theirsParse || theirs.folder != settings.folder {
		return false
	}
	if from == path {
		return true
	}
	if settings.NoRecurseDirs != nil || changesSearch(settings.optionsOf(c)) || !settings.collects(path) || hasCollectionHook(path) {
		return false
	}
	return p.Generic.Reaches(c, from, path) && walksTo(from, path, func(step string) bool {
		isEnvironment := kit.Exists(step, "pyvenv.cfg") || kit.Exists(step, "conda-meta")
		return isEnvironment || isNamed(step, "_darcs", "CVS", "{arch}") || filepath.Ext(step) == ".egg"
	})
}

// Widens reports a -k that replaces one in the settings, or that a hook may take as a reason to skip less.
func (p Pytest) Widens(c Command, filter string) bool {
	settings, parses := findPytestSettings(c.Folder)
	replacesOne := hasShortOption(settings.optionsOf(Command{}), "k") || hasOption(c.Options, "-c", "-o")
	isHooked := slices.ContainsFunc(slices.Concat(c.Paths, p.DefaultPaths(c), []string{filepath.Join(c.Folder, "tests")}), hasCollectionHook)
	return !parses || filter == "-k" && (replacesOne || isHooked)
}

// changesSearch reports options that leave files out, or that replace the settings.
func changesSearch(options []string) bool {
	return hasShortOption(options, "co") || hasOption(options,
		"--ignore", "--ignore-glob", "--config-file", "--override-ini", "--rootdir", "--pyargs", "--lf", "--last-failed", "--testmon")
}

// hasShortOption reports whether a word such as -k or -vk holds one of the letters.
func hasShortOption(words []string, letters string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--") && strings.ContainsAny(name, letters)
	})
}

// hasCollectionHook reports a conftest.py at or above path that can drop tests, or that loads plugins
// which can. The file is a program, so naming such a hook is enough.
func hasCollectionHook(path string) bool {
	for _, folder := range kit.Upwards(path) {
		program := string(kit.ReadText(folder, "conftest.py"))
		for _, hook := range []string{"collect_ignore", "pytest_ignore_collect", "pytest_collection_modifyitems", "pytest_plugins"} {
			if strings.Contains(program, hook) {
				return true
			}
		}
	}
	return false
}
