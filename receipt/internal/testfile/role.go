// Package testfile distinguishes tests from code by naming conventions, and finds a named test in its file.
// It only says where a test is and whether its text has changed, never whether the test is good.
package testfile

import (
	"path"
	"slices"
	"strings"
)

// A Role is what a file is to a run of the tests.
type Role int

// The roles. A file of which nothing is known is Code.
const (
	Code Role = iota
	// Test is a file of tests, or a helper, fixture or snapshot for tests.
	Test
	// Settings is a runner's configuration, or a script that starts the runner.
	Settings
	// Prose is documentation, which is assumed to change no result.
	Prose
)

const (
	testFiles = "*_test.* test_*.* tests.py tests.rs test.js test.mjs test.ts *.test.* *.spec.* *_spec.rb *.bats *.snap *.golden " +
		"*Test.java *Tests.java *IT.java *Test.kt *Tests.kt *Test.php *Test.cs *Tests.cs"
	testFolders   = "test tests spec e2e __tests__ __snapshots__ __mocks__ testdata fixtures *.Tests"
	settingsFiles = "pytest.ini .pytest.ini pytest.toml tox.ini setup.cfg pyproject.toml conftest.py noxfile.py " +
		"package.json jest.config.* jest.setup.* vitest.* vite.config.* .mocharc* ava.config.* playwright.config.* bunfig.toml turbo.json nx.json " +
		".rspec Rakefile phpunit.xml* pom.xml maven.config build.gradle* *.csproj *.runsettings CMakeLists.txt Cargo.toml nextest.toml " +
		"Makefile GNUmakefile *.mk justfile Justfile mise.toml .mise.toml Taskfile.y*ml test.sh run?tests.*"
)

// RoleOf returns the role of a file, given its path in the project.
func RoleOf(file string) Role {
	folders := strings.Split(path.Dir(file), "/")
	isIn := func(names string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return matches(names, folder) })
	}
	switch name := path.Base(file); {
	case matches(settingsFiles, name):
		return Settings
	case matches(testFiles, name), isIn("testdata"):
		return Test
	case path.Ext(name) == ".go", isIn("main") && isIn("src"):
		return Code // Go and Java mark tests otherwise, so a package may be named test
	case isIn(testFolders):
		return Test
	case matches("*.md *.rst *.adoc CHANGELOG CHANGES", name):
		return Prose
	}
	return Code
}

func matches(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if found, _ := path.Match(pattern, name); found {
			return true
		}
	}
	return false
}

// MayDefine reports whether a file may define tests. Any Rust file may, since Rust keeps tests beside the code.
func MayDefine(file string) bool {
	extension := path.Ext(file)
	return extension == ".rs" || hasHint(file) && RoleOf(file) == Test &&
		matches(".go .py .js .jsx .[cm]js .ts .tsx .[cm]ts .rb .php .java .kt .cs .bats", extension)
}

// hints has a substring of each pattern in testFiles and testFolders. MayDefine is called for every file
// of a project, and looking for substrings is far quicker than matching the patterns.
var hints = []string{"test", "Test", "spec", "e2e", "__", "fixtures", "IT.java", ".bats", ".snap", ".golden"}

func hasHint(file string) bool {
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(file, hint) })
}

// HoldsOnlyTests reports whether a file is named as a file of tests, and so is unlikely to hold helpers for other files.
func HoldsOnlyTests(file string) bool {
	name := path.Base(file)
	return MayDefine(file) && matches(testFiles, name) && !matches("*elper* *util* *common* *setup* export_test.go", name)
}
