package command

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file has what a command reads and writes besides the project's sources.

// MayLoadEnvFiles reports whether a .env file can change the command's result.
func (l Line) MayLoadEnvFiles() bool {
	isCompiler := l.IsBareTool() && l.Kind != Test && l.runsOneOf("go cargo tsc")
	return l.Kind != Lint && l.Kind != Format && !isCompiler
}

// StartsPython reports whether the command starts the interpreter itself.
func (l Line) StartsPython() bool { return programName(l.argv[0]) == "python" }

// InstallsFirst reports a wrapper that brings its environment up to date before it runs the check.
func (l Line) InstallsFirst() bool {
	return kit.Among("uv pixi hatch tox nox", programName(l.argv[0]))
}

// reportOptions each name a file that a runner writes.
const reportOptions = "-coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile --coverprofile --junitxml --junit-xml --junitfile " +
	"--jsonfile --outputFile --output-file --report-log --html --test-reporter-destination --output-junit"

// Reports returns the files that the command's options tell it to write, such as a coverage profile.
func (l Line) Reports() (paths []string) {
	for _, argv := range l.commands {
		for i, word := range argv {
			name, value, hasValue := strings.Cut(word, "=")
			if !hasValue && i+1 < len(argv) {
				value = argv[i+1]
			}
			if kit.Among(reportOptions, name) && value != "" {
				paths = append(paths, l.resolve(value))
			}
		}
	}
	if slices.ContainsFunc(l.argv, func(word string) bool { return strings.HasPrefix(word, "--cov") || programName(word) == "coverage" }) {
		paths = append(paths, l.resolve(".coverage"), l.resolve("coverage.xml"))
	}
	return paths
}
