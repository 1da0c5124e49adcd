package command

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/shell"
)

// This file asks the project's files how far a selection reaches.

// skippedFolders are those that some tool does not enter unless it is told to.
const skippedFolders = "node_modules vendor testdata venv build dist site-packages"

// reaches reports whether the tool, given the path from, comes to path.
func (l Line) reaches(from, path string) bool {
	if from == path {
		return true
	}
	if l.row.operands == asGoPackages {
		if filepath.Base(from) != "..." {
			return false
		}
		from = filepath.Dir(from)
		path = withoutDots(path)
	} else if !l.findsByItself(path) {
		return false
	}
	if !within(path, from) {
		return false
	}
	for ; path != from; path = filepath.Dir(path) {
		if l.stopsAt(path) {
			return false
		}
	}
	return true
}

// findsByItself reports whether a search would take the file at path, or all in the folder there.
func (l Line) findsByItself(path string) bool {
	if l.row.finds == namedOnly || l.Tool == "pytest" && l.pytestSkipsFiles(path) {
		return false
	}
	if info, err := os.Stat(path); l.row.finds == "" || err == nil && info.IsDir() {
		return true
	}
	return slices.ContainsFunc(strings.Fields(l.row.finds), func(pattern string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path))
		return matches
	})
}

// stopsAt reports whether a search from above may leave out this file or folder.
func (l Line) stopsAt(path string) bool {
	name := filepath.Base(path)
	info, err := os.Lstat(path)
	switch {
	case strings.HasPrefix(name, "."), err == nil && info.Mode()&os.ModeSymlink != 0:
		return true
	case l.row.operands == asGoPackages:
		return strings.HasPrefix(name, "_") || among("vendor testdata", name) || exists(filepath.Join(path, "go.mod")) ||
			strings.Contains(settings(filepath.Join(goModule(l.Folder), "go.mod")), "\nignore")
	}
	return among(skippedFolders, name) ||
		slices.ContainsFunc(strings.Fields(l.row.boundaries), func(marker string) bool { return exists(filepath.Join(path, marker)) })
}

// goModule returns the top of the module that a folder is in, or the folder if there is none.
func goModule(folder string) string {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return dir
		}
	}
	return folder
}

// GoModulePath returns the import path that the go.mod in a folder declares.
func GoModulePath(folder string) string {
	return firstMatch(`(?m)^module\s+"?([^\s"]+)`, settings(filepath.Join(folder, "go.mod")))
}

// takesPackageByDefault reports whether the command, which names no package, runs this one.
func (l Line) takesPackageByDefault(name string) bool {
	program, _, _ := strings.Cut(l.Tool, " ")
	switch {
	case l.row.operands == asGoPackages:
		module := goModule(l.Folder)
		below, inModule := strings.CutPrefix(name+"/", GoModulePath(module)+"/")
		return inModule && slices.ContainsFunc(l.effectivePaths(), func(from string) bool { return l.reaches(from, filepath.Join(module, below)) })
	case program == "cargo":
		manifest := settings(filepath.Join(l.Folder, "Cargo.toml"))
		isVirtual := strings.Contains(manifest, "[workspace]") && !strings.Contains(manifest, "[package]")
		isOwn := firstMatch(`\[package\]\s*name\s*=\s*"(.+)"`, manifest) == name
		return (isVirtual || isOwn) && !strings.Contains(manifest, "default-members")
	}
	return among("mvn gradle turbo", program)
}

// reachesBeyondDefault reports a filter that can also choose what the tool would leave out.
func (l Line) reachesBeyondDefault(filter string) bool {
	name, value, _ := strings.Cut(filter, "=")
	switch {
	case name == "-Dtest":
		return firstMatch(`^(Test\w*|[\w.]*Tests?)(#\w+)?$`, value) == ""
	case l.Tool == "cargo test" && among("--lib --doc --test --tests", name):
		return firstMatch(`(test\s*=\s*false)`, settings(filepath.Join(l.Folder, "Cargo.toml"))) != ""
	case l.Tool == "pytest" && name == "-k":
		return firstMatch(`[\s"'](-k)`, l.pytestSettings()) != ""
	}
	return false
}

func (l Line) pytestSettings() string {
	var all strings.Builder
	for name := range strings.FieldsSeq("pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg") {
		// Only pytest's own section counts: other tools have settings of the same names.
		all.WriteString(firstMatch(`(?ms)^\[(?:tool[.:])?pytest[\w.]*\](.*?)(?:^\[|\z)`, settings(filepath.Join(l.Folder, name))))
	}
	return all.String()
}

// pytestPaths are where a bare pytest looks.
func (l Line) pytestPaths() []string {
	listed := firstMatch(`testpaths\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)`, l.pytestSettings())
	var paths []string
	for _, name := range strings.FieldsFunc(listed, func(r rune) bool { return strings.ContainsRune("[]\"', \t\r\n", r) }) {
		paths = append(paths, l.resolve(name))
	}
	if paths == nil {
		return []string{l.Folder}
	}
	return paths
}

// pytestSkipsFiles reports settings under which pytest's search may leave out a file that it would
// run if that were named.
func (l Line) pytestSkipsFiles(path string) bool {
	own := l.pytestSettings()
	patterns := firstMatch(`python_files\s*=(.*)`, own)
	if strings.Contains(own, "--ignore") || strings.Contains(own, "norecursedirs") || patterns != "" && !strings.Contains(patterns, "test_*.py") {
		return true
	}
	for dir := path; within(dir, l.Folder); dir = filepath.Dir(dir) {
		if firstMatch(`(collect_ignore|pytest_ignore_collect)`, settings(filepath.Join(dir, "conftest.py"))) != "" {
			return true
		}
		if dir == l.Folder {
			break
		}
	}
	return patterns != "" && !strings.HasPrefix(filepath.Base(path), "test_")
}

// expandScript returns the tool that a script of package.json runs, if it is a single known one.
func (l Line) expandScript() (Line, bool) {
	var manifest struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(settings(filepath.Join(l.Folder, "package.json"))), &manifest) != nil {
		return Line{}, false
	}
	script := shell.OutlineOf(manifest.Scripts[l.script])
	if !script.Plain || len(script.Commands) != 1 {
		return Line{}, false
	}
	inner := Read(slices.Concat(script.Commands[0], l.scriptArgs), l.Folder)
	return inner, inner.Kind != "" && !inner.wraps
}

// ownOptions are those that are not passed on to the script.
func (l Line) ownOptions() []string {
	var passedOn Line
	passedOn.readArguments(&scriptArguments, l.scriptArgs)
	return slices.DeleteFunc(slices.Clone(l.Options), func(option string) bool { return slices.Contains(passedOn.Options, option) })
}

// settings returns the text of a project's small file, and nothing if there is none.
func settings(path string) string {
	const limit = 1 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, limit))
	return strings.TrimPrefix(string(text), "\uFEFF")
}

// firstMatch returns what the pattern's first group matches, or nothing.
func firstMatch(pattern, text string) string {
	if text == "" {
		return ""
	}
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
