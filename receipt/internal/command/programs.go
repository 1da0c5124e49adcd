package command

import (
	"slices"
	"strings"
)

// Programs returns the words with which agents begin a check: every program of the tables, and the
// usual paths to those that live in a project.
func Programs() []string {
	const (
		others      = "python3 python3.9 python3.10 python3.11 python3.12 python3.13 python3.14 python3.15 py.test tox nox dash"
		ofProject   = "gradlew mvnw manage.py test.sh check.sh lint.sh build.sh run_tests.sh run-tests.sh"
		scripts     = "test.sh check.sh lint.sh build.sh test check lint"
		python      = "python python3 pytest mypy ruff black isort flake8 pylint pyright ty tox nox coverage"
		javaScript  = "jest vitest mocha ava playwright tsc vue-tsc eslint oxlint biome prettier stylelint vite next"
		notPrograms = "time unittest py_compile manage.py" // time is a keyword, which a function would break
	)
	names := strings.Fields(others + " ruby")
	for _, row := range tools {
		names = append(names, strings.Fields(row.name)[0])
	}
	for _, w := range wrappers {
		names = append(names, strings.Fields(w.name)[0])
	}
	for _, runner := range taskRunners {
		names = append(names, runner.name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return among(notPrograms, name) })
	for folder, programs := range map[string]string{
		".venv/bin/": python, "venv/bin/": python, "node_modules/.bin/": javaScript, "bin/": "rails rspec rake rubocop", "scripts/": scripts,
		"vendor/bin/": "phpunit",
	} {
		for program := range strings.FieldsSeq(programs) {
			names = append(names, folder+program, "./"+folder+program)
		}
	}
	for program := range strings.FieldsSeq(ofProject) {
		names = append(names, "./"+program)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
