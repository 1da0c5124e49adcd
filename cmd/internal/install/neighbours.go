package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/state/fault"
)

// ExamineTools warns of the project's tools that would pack or edit DEV_STATE, and gives the line of settings that
// stops each. No file inside that folder can keep these tools away.
func ExamineTools(project string) Findings {
	var f Findings
	read := func(names ...string) (text string) {
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(project, name)); err == nil && info.Mode().IsRegular() {
				data, _ := os.ReadFile(filepath.Join(project, name))
				text += string(data) + "\n"
			}
		}
		return text
	}
	python := read("pyproject.toml", "setup.cfg", "setup.py")
	if guessesPackages(python) && !exists(filepath.Join(project, "src")) {
		f.warn(fault.ToolTrips, "setuptools will take DEV_STATE for a package; in pyproject.toml, under [tool.setuptools], add: %s", packagesLine(project))
	}
	choosesFiles := strings.Contains(python, "targets.sdist") && strings.Contains(python, "include")
	if strings.Contains(python, "hatchling.build") && !choosesFiles && !strings.Contains(python+read(".gitignore"), storeFolder) {
		f.warn(fault.ToolTrips, "hatch will pack the sessions and their logs into the sdist; to the project's .gitignore, add: /DEV_STATE/*/")
	}
	spelling := read(".codespellrc")
	if (spelling != "" || strings.Contains(python, "codespell]")) && !strings.Contains(spelling+python, storeFolder) {
		f.warn(fault.ToolTrips, "codespell will read the sessions, and -w would damage them; to its skip setting, add: ./DEV_STATE")
	}
	copiesAll := regexp.MustCompile(`(?mi)^(COPY|ADD)( --\S+)* \./? `).MatchString(read("Dockerfile"))
	if ignored := read(".dockerignore"); copiesAll && !strings.Contains(ignored, storeFolder) && !slices.Contains(strings.Fields(ignored), "*") {
		f.warn(fault.ToolTrips, "Docker will copy the sessions and their logs into the image; to .dockerignore, add: DEV_STATE")
	}
	return f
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
