package command

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// This file has what a run needs to know of its command to judge a pass.

// IsBareTool reports whether the command runs a tool of the table, with no script around or in it.
func (l Line) IsBareTool() bool { return l.row != nil && !l.wraps && !l.inScript }

// Runner returns the command's tool if the command runs nothing else, and otherwise "".
func (l Line) Runner() string {
	if !l.IsBareTool() {
		return ""
	}
	return l.Tool
}

// IsNoRunner reports whether the command is known to run no test, whatever its output looks like.
func (l Line) IsNoRunner() bool { return l.IsBareTool() && l.Kind != "" && l.Kind != Test }

// OwesSummary reports a test runner that has proved nothing if its summary is missing: an option may have
// hidden the summary, or a test may have ended the runner early.
func (l Line) OwesSummary() bool {
	return l.IsBareTool() && l.Kind == Test && (l.ChoosesReporter || strings.HasPrefix(l.Tool, "unittest"))
}

func (l Line) runsOneOf(programs string) bool {
	return slices.ContainsFunc(l.commands, func(argv []string) bool { return kit.Among(programs, programName(argv[0])) })
}

// Places returns the paths that the tool is told to look at, or else the folder that it works in.
func (l Line) Places() []string {
	if l.Paths == nil && l.row != nil && l.row.operands != asGoPackages {
		return []string{l.root()}
	}
	if l.Paths == nil || l.Packages != nil || slices.ContainsFunc(l.Paths, func(path string) bool { return !kit.Exists(withoutDots(path)) }) {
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

// IsInBuildFolder reports whether the command is a build tool that runs in a folder of build output.
func (l Line) IsInBuildFolder(project string) bool {
	if !l.runsOneOf("make ninja ctest cmake meson") {
		return false
	}
	for name := range strings.FieldsSeq("CMakeCache.txt CTestTestfile.cmake build.ninja config.status") {
		if kit.Exists(l.Folder, name) {
			return true
		}
	}
	isNamedSo := slices.Contains(partsOf(filepath.Base(l.Folder)), "build")
	return isNamedSo && lock.Within(l.Folder, project) && !kit.Exists(l.Folder, ".git")
}

// GoesByTime returns the program in the command that rebuilds a file only if its mtime is newer than the
// output's. It returns "" if there is none.
func (l Line) GoesByTime() string {
	for _, argv := range l.commands {
		program := programName(argv[0])
		switch {
		case program == "cargo" && hasOneOf("fmt", argv):
		case kit.Among("make ninja cmake meson cargo mvn dotnet msbuild", program), program == "tsc" && hasOneOf("-b --build", argv):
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
		return kit.Among("touch chmod chown chgrp", programName(argv[0])) && slices.ContainsFunc(argv[1:], func(word string) bool {
			matches, _ := filepath.Match(l.resolve(word), path)
			return matches
		})
	})
}

// MayRunOwnHarness reports a quiet cargo test with a target that prints its results in its own way. Such a
// run looks as if no test ran.
func (l Line) MayRunOwnHarness() bool {
	return l.Tool == "cargo test" && l.Filters == nil && hasOneOf("-q --quiet", l.argv) && ecosystem.Cargo{}.HasOwnHarness(l.command())
}

// Uncached returns the command changed so that its tool replays no result, or nil if there is no such change.
func (l Line) Uncached() []string {
	if replayer, replays := l.ecosystem().(ecosystem.Replayer); replays && l.IsBareTool() {
		return replayer.Uncached(l.command())
	}
	return nil
}

// Verbose returns the command changed so that it names each test that passes, or nil if that is not known.
func (l Line) Verbose() []string {
	switch {
	case !l.IsBareTool():
	case kit.Among("pytest unittest", l.Tool):
		return append(slices.Clone(l.argv), "-vv")
	case l.Tool == "go test" && !hasOneOf("-C", l.argv):
		return slices.Insert(slices.Clone(l.argv), slices.Index(l.argv, "test")+1, "-v")
	}
	return nil
}

// RunsSameTestsAs reports whether the command runs all of other's tests in each package that both take.
func (l Line) RunsSameTestsAs(other Line) bool {
	if l.Tool != "go test" || other.Tool != "go test" {
		return slices.Equal(l.argv, other.argv) && l.Folder == other.Folder
	}
	return slices.Equal(l.Options, other.Options) && l.filtersNoMore(other)
}

// ProgramsOnPath returns the programs that the command is seen to start, as it names them. It leaves out a
// program behind npx or uv run, which do not search the PATH as a shell does.
func (l Line) ProgramsOnPath() []string {
	programs := []string{l.argv[0]}
	if l.inScript || kit.Among("env timeout time nice nohup stdbuf arch caffeinate", programName(l.argv[0])) {
		for _, argv := range l.commands {
			if !slices.Contains(programs, argv[0]) && Read(argv, l.Folder).Kind != "" {
				programs = append(programs, argv[0])
			}
		}
	}
	return programs
}
