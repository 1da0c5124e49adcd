package stamp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// A Language is a family of tools that find their dependencies in the same way.
type Language struct {
	// Toolchain is the program that runs or compiles the code.
	Toolchain string
	// Manifests are the files that mark a folder as a project in the language.
	Manifests []string
	// Tools are the programs that work on no other language.
	Tools []string
	// Places returns where those find what Git does not list.
	Places func(Run) []Place
}

// Languages returns the languages whose dependencies are stamped.
func Languages() []Language {
	return []Language{
		{"go", []string{"go.mod"}, strings.Fields("go gofmt gotestsum golangci-lint staticcheck"), goPlaces},
		{"cargo", []string{"Cargo.toml"}, strings.Fields("cargo rustfmt"), cargoPlaces},
		{
			"node", []string{"package.json"},
			strings.Fields("npm pnpm yarn bun node turbo nx jest vitest mocha ava playwright tsc eslint oxlint prettier stylelint vite next"), nodePlaces,
		},
		{
			"python3", strings.Fields("pyproject.toml setup.py requirements.txt Pipfile"),
			strings.Fields("pytest unittest manage.py ruff flake8 pylint mypy pyright ty black hatch poe"), pythonPlaces,
		},
	}
}

// A Run is what it takes to find the places that a command depends on. Its paths are absolute.
type Run struct {
	// Root is the project, and Folder is where the command works.
	Root, Folder string
	// Packages are Folder, the project's folders above it, and the folders with a manifest below it.
	Packages []string
	// Started is the program that the command line names, and Toolchain is the language's. Each is a path and its
	// target, or nil if that is not known.
	Started, Toolchain []string
	// Sourced are the files that the agent's line has sourced.
	Sourced []string
	Getenv  func(name string) string
}

// IsUsedIn reports whether one of the folders has one of the language's manifests.
func (l Language) IsUsedIn(folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return slices.ContainsFunc(l.Manifests, func(manifest string) bool { return exists(folder, manifest) })
	})
}

func goPlaces(run Run) []Place {
	config, _ := os.UserConfigDir()
	places := []Place{{Kind: Files, Path: cmp.Or(run.Getenv("GOENV"), filepath.Join(config, "go", "env"))}} // go env -w writes it
	workspace := run.Getenv("GOWORK")
	if workspace == "" {
		workspace = goWorkOf(run.Folder)
		places = append(places, Place{Kind: GoWork, Path: run.Folder})
	} else {
		places = append(places, Place{Kind: Files, Path: workspace})
	}
	return append(places, run.outside(ecosystem.Go{}.LocalModules(workspace, run.Packages))...)
}

// goWorkOf returns the go.work that Go would use in a folder, or "".
func goWorkOf(folder string) string {
	for _, above := range kit.Upwards(folder) {
		if exists(above, "go.work") {
			return filepath.Join(above, "go.work")
		}
	}
	return ""
}

// rustupHashes is the folder in which rustup notes each toolchain that it installs.
const rustupHashes = "update-hashes"

func cargoPlaces(run Run) []Place {
	// Under rustup, cargo is a proxy that stays the same. These change when the real toolchain does.
	rustup := cmp.Or(run.Getenv("RUSTUP_HOME"), filepath.Join(run.Getenv("HOME"), ".rustup"))
	places := existing(Files, filepath.Join(rustup, "settings.toml"), filepath.Join(rustup, rustupHashes))
	return append(places, run.outside(ecosystem.Cargo{}.LocalCrates(run.Packages))...)
}

// ListsFolder reports whether reading the place lists the files of a folder that is no part of a toolchain.
func (p Place) ListsFolder() bool {
	info, err := os.Stat(p.Path)
	isFolder := err == nil && info.IsDir()
	return p.Kind == EnvFiles || p.Kind == Files && isFolder && filepath.Base(p.Path) != rustupHashes
}

// outside returns a place for each folder that is not in the project.
func (run Run) outside(folders []string) (places []Place) {
	for _, folder := range folders {
		if lock.Within(folder, run.Root) {
			continue
		}
		place := Place{Kind: Files, Path: folder}
		if own, err := filepath.Rel(filepath.Dir(folder), run.Root); err == nil && lock.Within(run.Root, folder) {
			place.Except = []string{filepath.ToSlash(own)} // the project lies inside it
		}
		places = append(places, place)
	}
	return places
}

// nodePlaces looks above a project that has no packages of its own, as Node does for a worktree that lies inside another.
func nodePlaces(run Run) (places []Place) {
	folders := run.Packages
	if !exists(run.Root, "node_modules") {
		folders = slices.Concat(folders, kit.Upwards(run.Root))
	}
	for _, folder := range folders {
		modules := filepath.Join(folder, "node_modules")
		places = slices.Concat(places, existing(NodePackages, modules), run.outside(linkedPackages(modules)))
	}
	// Yarn's Plug'n'Play has one file in place of node_modules, and writes it only if it differs.
	return append(places, existing(Files, filepath.Join(run.Root, ".pnp.cjs"))...)
}

func existing(kind Kind, paths ...string) (places []Place) {
	for _, path := range paths {
		if exists(path) {
			places = append(places, Place{Kind: kind, Path: path})
		}
	}
	return places
}
