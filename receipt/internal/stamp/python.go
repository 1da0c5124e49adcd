package stamp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

func pythonPlaces(run Run) []Place {
	places := sitesOf(run)
	for _, site := range places {
		places = append(places, run.outside(editablePackages(site.Path))...)
	}
	return places
}

// sitesOf returns the packages of the environment that ran. Where a wrapper such as uv run or make chooses the
// environment, it returns those of each one that the wrapper may have chosen.
func sitesOf(run Run) []Place {
	if places := sitesOfProgram(run.Started); places != nil && isPythonTool(run.Started[0]) {
		return places
	}
	var places []Place
	for _, environment := range projectEnvironments(run) {
		places = append(places, sitesIn(environment)...)
	}
	if places == nil {
		return sitesOfProgram(run.Toolchain)
	}
	return places
}

// isPythonTool reports a program that runs tests or checks in the environment in which it is installed.
func isPythonTool(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".exe")
	return strings.HasPrefix(name, "python") || kit.Among("pytest py.test coverage flake8 pylint mypy black", name)
}

// sitesOfProgram returns the packages of the environment that a program belongs to. paths are its path and its target.
func sitesOfProgram(paths []string) (places []Place) {
	for _, path := range paths {
		prefix := filepath.Dir(filepath.Dir(path))
		if exists(prefix, "pyvenv.cfg") {
			return sitesIn(prefix)
		}
		places = append(places, sitesIn(prefix)...)
		if filepath.Base(filepath.Dir(path)) == "shims" { // pyenv, asdf or mise chooses among its versions
			places = slices.Concat(places, sitesIn(filepath.Join(prefix, "versions", "*")), sitesIn(filepath.Join(prefix, "installs", "python", "*")))
		}
	}
	if places == nil {
		return nil
	}
	// Outside a virtual environment, Python also sees what pip has installed for the user or the system.
	home, _ := os.UserHomeDir()
	places = slices.Concat(places, sitesIn(filepath.Join(home, ".local")), sitesIn(filepath.Join(home, "Library", "Python", "*")))
	if strings.HasPrefix(paths[0], "/usr/bin/") {
		places = append(places, sitesIn("/usr/local")...)
	}
	return places
}

// projectEnvironments returns globs for the environments that are active, lie in the project, or are kept for it elsewhere.
func projectEnvironments(run Run) []string {
	environments := []string{run.Getenv("VIRTUAL_ENV"), run.Getenv("CONDA_PREFIX"), run.Getenv("UV_PROJECT_ENVIRONMENT")}
	for _, script := range run.Sourced {
		environments = append(environments, filepath.Dir(filepath.Dir(script)))
	}
	cache, _ := os.UserCacheDir()
	pipenv := cmp.Or(run.Getenv("WORKON_HOME"), filepath.Join(run.Getenv("HOME"), ".local", "share", "virtualenvs"))
	for _, folder := range run.Packages {
		for _, name := range []string{".venv", "venv", ".env", "env", ".pixi/envs/*"} {
			environments = append(environments, filepath.Join(folder, name))
		}
		if exists(folder, "poetry.lock") {
			environments = append(environments, filepath.Join(cache, "pypoetry", "virtualenvs", ecosystem.PoetryName(folder)+"-*"))
		}
		if exists(folder, "Pipfile") {
			environments = append(environments, filepath.Join(pipenv, filepath.Base(folder)+"-*"))
		}
	}
	return slices.DeleteFunc(environments, func(path string) bool { return !filepath.IsAbs(path) })
}

// sitesIn returns the package folders of the environments that a glob matches.
func sitesIn(environment string) (places []Place) {
	environment = strings.ReplaceAll(environment, "[", "[[]") // only a star is a wildcard
	for _, site := range []string{"lib/python*/*-packages", "Lib/site-packages"} {
		matches, _ := filepath.Glob(filepath.Join(environment, site))
		places = append(places, existing(PythonPackages, matches...)...)
	}
	return places
}
