// Package ecosystem knows each language's tools beyond their command lines: the settings that they
// read, how far their search for files reaches, and which changes their caches miss.
//
// Settings are parsed, never searched. If they do not parse, the search reaches nothing.
package ecosystem

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/kit"
)

// An Ecosystem answers for the tools of one language. To add one, embed Generic and replace the answers
// that differ. An ecosystem whose cache can miss a change is also a Replayer or a Compiler.
type Ecosystem interface {
	// Root returns the top folder of the project that the command works on.
	Root(c Command) string
	// DefaultPaths returns where the settings send a command that names no path, or nil if that is unknown.
	DefaultPaths(c Command) []string
	// Reaches reports whether a search that starts at from comes to path.
	Reaches(c Command, from, path string) bool
	// TakesPackage reports whether a command that names no package works on the named one.
	TakesPackage(c Command, name string) bool
	// Widens reports whether a filter option can choose tests that the command would skip without it.
	Widens(c Command, filter string) bool
}

// A Replayer shows a package's earlier result again in place of running its tests.
type Replayer interface {
	// BlindSpots returns the packages whose result may depend on files that the cache does not follow.
	// find returns the project's files that have a given name.
	BlindSpots(packages []string, find func(name string) []string) []string
	// Uncached returns the command changed so that it replays nothing, or nil if there is no such change.
	Uncached(c Command) []string
}

// A Compiler keeps compiled code beside the sources, and can miss an edit.
type Compiler interface {
	Name() string
	// MissesEdit reports whether code that was compiled before lastRun ended still passes for the source.
	MissesEdit(source string, lastRun time.Time) bool
}

// A Command is a tool's command line, as package command has read it.
type Command struct {
	Tool   string
	Argv   []string
	Folder string
	// Options are its options and filters, each as name=value, and its variables.
	Options     []string
	Paths       []string
	Packages    []string
	AllPackages bool
}

// Generic answers for a tool whose settings devstate does not read.
type Generic struct{}

// Root is the command's folder.
func (Generic) Root(c Command) string { return c.Folder }

// DefaultPaths are unknown.
func (Generic) DefaultPaths(Command) []string { return nil }

// TakesPackage is true if the command asks for all packages.
func (Generic) TakesPackage(c Command, _ string) bool { return c.AllPackages }

// Widens is false, since most filters only leave tests out.
func (Generic) Widens(Command, string) bool { return false }

// Reaches stops at the folders that most tools skip.
func (Generic) Reaches(_ Command, from, path string) bool {
	return walksTo(from, path, func(step string) bool {
		return isNamed(step, "node_modules", "vendor", "testdata", "venv", "build", "dist", "site-packages")
	})
}

// walksTo reports whether path lies in from, and no step down to it is hidden, a link, or skipped.
func walksTo(from, path string, skips func(step string) bool) bool {
	for _, step := range kit.Upwards(path) {
		if step == from {
			return true
		}
		info, err := os.Lstat(step)
		isLink := err == nil && info.Mode()&os.ModeSymlink != 0
		if isLink || strings.HasPrefix(filepath.Base(step), ".") || skips(step) {
			return false
		}
	}
	return false
}

// nearest returns the first folder, from this one upwards, that holds the file. If none does, it returns folder.
func nearest(folder, file string) string {
	for _, dir := range kit.Upwards(folder) {
		if kit.Exists(dir, file) {
			return dir
		}
	}
	return folder
}

func isNamed(path string, names ...string) bool { return slices.Contains(names, filepath.Base(path)) }

// hasOption reports whether one of the words is one of the options, with or without a value.
func hasOption(words []string, options ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(options, name)
	})
}

// MatchesAny reports whether the last part of a path matches one of the globs.
func MatchesAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matches, _ := filepath.Match(glob, filepath.Base(path))
		return matches
	})
}
