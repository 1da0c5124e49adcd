package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
)

// This file is about the project's tools that would pack or edit DEV_STATE. No file inside that folder can keep them away.

// HasStore reports whether a project has a DEV_STATE.
func HasStore(project string) bool { return exists(filepath.Join(project, storeFolder)) }

// TellTools is for init and install, once they are done. If they have just made DEV_STATE, it adds the lines that
// keep it out of packages. It says so, and warns of what is left.
func TellTools(project string, hadStore bool) (f Findings) {
	if !HasStore(project) {
		return nil
	}
	for _, p := range packers(project) {
		if !hadStore && appendLine(filepath.Join(project, p.ignoreFile), p.line) == nil {
			f.note(fault.ToolTrips, "Added %s to %s, so that %s does not pack the sessions and their logs", p.line, p.ignoreFile, p.name)
		}
	}
	return append(f, examineTools(project)...)
}

// A packer would put DEV_STATE into what it builds, but for a line in its ignore file.
type packer struct{ name, ignoreFile, line string }

func packers(project string) (found []packer) {
	python := readFiles(project, "pyproject.toml")
	choosesFiles := strings.Contains(python, "targets.sdist") && strings.Contains(python, "include")
	if strings.Contains(python, "hatchling.build") && !choosesFiles && !strings.Contains(python+readFiles(project, ".gitignore"), storeFolder) {
		found = append(found, packer{"hatch", ".gitignore", "/DEV_STATE/*/"})
	}
	copiesAll := regexp.MustCompile(`(?mi)^(COPY|ADD)( --\S+)* \./? `).MatchString(readFiles(project, "Dockerfile"))
	if ignored := readFiles(project, ".dockerignore"); copiesAll && !strings.Contains(ignored, storeFolder) && !slices.Contains(strings.Fields(ignored), "*") {
		found = append(found, packer{"Docker", ".dockerignore", storeFolder})
	}
	return found
}

// appendLine adds a line to a file, with the file's own line ends. It writes through no link.
func appendLine(path, line string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, lineEnd := string(data), "\n"
	if strings.Contains(text, "\r\n") {
		lineEnd = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += lineEnd
	}
	return lock.Replace(path, []byte(text+line+lineEnd), 0o644)
}

// examineTools warns of each tool that would trip, and gives the line of settings that stops it.
func examineTools(project string) (f Findings) {
	python := readFiles(project, "pyproject.toml", "setup.cfg", "setup.py")
	if guessesPackages(python) && !exists(filepath.Join(project, "src")) {
		f.warn(fault.ToolTrips, "setuptools will take DEV_STATE for a package; in pyproject.toml, under [tool.setuptools], add: %s", packagesLine(project))
	}
	spelling := readFiles(project, ".codespellrc")
	if (spelling != "" || strings.Contains(python, "codespell]")) && !strings.Contains(spelling+python, storeFolder) {
		f.warn(fault.ToolTrips, "codespell will read the sessions, and -w would damage them; to its skip setting, add: ./DEV_STATE")
	}
	for _, p := range packers(project) {
		f.warn(fault.ToolTrips, "%s will pack the sessions and their logs; to %s, add: %s", p.name, p.ignoreFile, p.line)
	}
	return f
}

// readFiles joins the texts of those of a project's files that exist.
func readFiles(project string, names ...string) (text string) {
	for _, name := range names {
		if data, err := readSettingsFile(filepath.Join(project, name)); err == nil {
			text += string(data) + "\n"
		}
	}
	return text
}

// guessesPackages reports whether the settings leave it to setuptools to find the project's code.
func guessesPackages(settings string) bool {
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(settings) }
	otherBackend := has(`build-backend\s*=`) && !has(`build-backend\s*=\s*.setuptools`)
	namesCode := has(`\b(packages|py[-_]modules|package[-_]dir|ext[-_]modules)\b\s*[=.\]]`)
	return has(`\[project\]|\[metadata\]|setup\(`) && !otherBackend && !namesCode
}

// packagesLine returns the setting that names the code that setuptools would have found by itself.
func packagesLine(project string) string {
	const neverPacked = "test tests docs examples scripts tools benchmarks setup conftest noxfile tasks manage"
	var packages, modules []string
	entries, _ := os.ReadDir(project)
	for _, entry := range entries {
		name, isModule := strings.CutSuffix(entry.Name(), ".py")
		switch {
		case slices.Contains(strings.Fields(neverPacked), name) || strings.HasPrefix(name, "test_"):
		case isModule:
			modules = append(modules, fmt.Sprintf("%q", name))
		case exists(filepath.Join(project, name, "__init__.py")):
			packages = append(packages, fmt.Sprintf("%q", name+"*"))
		}
	}
	if packages == nil && modules != nil {
		return "py-modules = [" + strings.Join(modules, ", ") + "]"
	}
	return "packages.find.include = [" + cmp.Or(strings.Join(packages, ", "), `"NAME*"`) + "]"
}
