package command

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file has what a run needs to know of its command to judge a pass.

// IsBareTool reports whether the command runs a tool of the table, with no script around or in it.
func (l Line) IsBareTool() bool { return l.row != nil && !l.wraps && !l.inScript }

// IsNoRunner reports whether the command is known to run no test, whatever its output looks like.
func (l Line) IsNoRunner() bool { return l.IsBareTool() && l.Kind != "" && l.Kind != Test }

func (l Line) runsOneOf(programs string) bool {
	return slices.ContainsFunc(l.commands, func(argv []string) bool { return among(programs, programName(argv[0])) })
}

// Places are the folder that the tool runs in or, if it is told to look elsewhere, those places.
func (l Line) Places() []string {
	for _, option := range l.Options {
		if manifest, isManifest := strings.CutPrefix(option, "--manifest-path="); isManifest {
			return []string{filepath.Dir(l.resolve(manifest))}
		}
	}
	if l.Paths == nil || l.Packages != nil || slices.ContainsFunc(l.Paths, func(path string) bool { return !exists(withoutDots(path)) }) {
		return []string{l.Folder}
	}
	var places []string
	for _, path := range l.Paths {
		places = append(places, withoutDots(path))
	}
	return places
}

func withoutDots(path string) string {
	return strings.TrimSuffix(path, string(filepath.Separator)+"...")
}

// IsInBuildFolder reports a build tool in a folder that holds only what it makes of the sources.
func (l Line) IsInBuildFolder(project string) bool {
	if !l.runsOneOf("make gmake ninja ctest cmake meson") {
		return false
	}
	for name := range strings.FieldsSeq("CMakeCache.txt CTestTestfile.cmake build.ninja config.status") {
		if exists(filepath.Join(l.Folder, name)) {
			return true
		}
	}
	isNamedSo := slices.Contains(partsOf(filepath.Base(l.Folder)), "build")
	return isNamedSo && within(l.Folder, project) && !exists(filepath.Join(l.Folder, ".git"))
}

// GoesByTime returns the program in the command that takes a file for unchanged unless its mtime is
// newer than what was made of it. It is empty if there is none.
func (l Line) GoesByTime() string {
	for _, argv := range l.commands {
		program := programName(argv[0])
		switch {
		case program == "cargo" && hasOneOf("fmt", argv):
		case among("make gmake ninja cmake meson cargo mvn dotnet msbuild", program), program == "tsc" && hasOneOf("-b --build", argv):
			return program
		}
	}
	return ""
}

// StartsAfresh reports whether the command throws away what was built before.
func (l Line) StartsAfresh() bool {
	return slices.ContainsFunc(l.commands, func(argv []string) bool {
		return hasOneOf("clean --always-make --clean-first --no-incremental", argv) || programName(argv[0]) == "make" && hasOneOf("-B", argv)
	})
}

// SetsMetadataOf reports whether the command names a file to touch, chmod or chown.
func (l Line) SetsMetadataOf(path string) bool {
	return slices.ContainsFunc(l.commands, func(argv []string) bool {
		return among("touch chmod chown chgrp", programName(argv[0])) && slices.ContainsFunc(argv[1:], func(word string) bool {
			matches, _ := filepath.Match(l.resolve(word), path)
			return matches
		})
	})
}

// MayRunOwnHarness reports a quiet cargo test that takes in a target which reports in its own way.
func (l Line) MayRunOwnHarness() bool {
	return l.Tool == "cargo test" && l.Filters == nil && hasOneOf("-q --quiet", l.argv) &&
		firstMatch(`(?ms)^(\[\[test\]\][^\[]*^harness\s*=\s*false)`, settings(filepath.Join(l.Folder, "Cargo.toml"))) != ""
}

// Uncached returns a go test that does not replay results. It is nil for one that already does not,
// and for any other command.
func (l Line) Uncached() []string {
	counts := func(word string) bool {
		return strings.HasPrefix(strings.TrimLeft(word, "-"), "count") && word[0] == '-'
	}
	if l.Tool != "go test" || !l.IsBareTool() || slices.ContainsFunc(l.argv, counts) {
		return nil
	}
	// Go wants -C first, on either side of test.
	at, hasPassedTest := 0, false
	for at < len(l.argv) && (!hasPassedTest || optionName(l.argv[at]) == "-C") {
		hasPassedTest = hasPassedTest || l.argv[at] == "test"
		if l.argv[at] == "-C" {
			at++
		}
		at++
	}
	return slices.Insert(slices.Clone(l.argv), min(at, len(l.argv)), "-count=1")
}

// RunsSameTestsAs reports whether the command runs, of each package that both take, all that another does.
func (l Line) RunsSameTestsAs(other Line) bool {
	if l.Tool != "go test" || other.Tool != "go test" {
		return slices.Equal(l.argv, other.argv) && l.Folder == other.Folder
	}
	return slices.Equal(l.Options, other.Options) && l.filtersNoMore(other)
}

// ProgramsOnPath returns the programs that the command is seen to start, as it names them. What stands behind
// npx or uv run is left out, since those do not look for it as a shell does.
func (l Line) ProgramsOnPath() []string {
	programs := []string{l.argv[0]}
	if l.inScript || among("env timeout time nice nohup stdbuf", programName(l.argv[0])) {
		for _, argv := range l.commands {
			if !slices.Contains(programs, argv[0]) && Read(argv, l.Folder).Kind != "" {
				programs = append(programs, argv[0])
			}
		}
	}
	return programs
}
