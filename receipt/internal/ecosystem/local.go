package ecosystem

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file finds the dependencies that a project takes from folders on this machine.

// LocalModules returns the folders that a go.work, which may be "", and the go.mod files in some folders lead to.
func (Go) LocalModules(workspace string, folders []string) (modules []string) {
	addReplacements := func(folder string, replacements []*modfile.Replace) {
		for _, replacement := range replacements {
			if modfile.IsDirectoryPath(replacement.New.Path) {
				modules = append(modules, kit.Resolve(folder, replacement.New.Path))
			}
		}
	}
	if work, err := modfile.ParseWork(workspace, kit.ReadText(workspace), nil); err == nil {
		for _, use := range work.Use {
			modules = append(modules, kit.Resolve(filepath.Dir(workspace), use.Path))
		}
		addReplacements(filepath.Dir(workspace), work.Replace)
	}
	for _, folder := range slices.Concat(folders, modules) {
		if module, err := modfile.Parse("go.mod", kit.ReadText(folder, "go.mod"), nil); err == nil {
			addReplacements(folder, module.Replace)
		}
	}
	return modules
}

// dependencies are one table of a Cargo.toml. Each is a version, or a table that may have a path.
type dependencies map[string]localPath

// A localPath is a dependency's folder, or "".
type localPath struct {
	Path string
}

// UnmarshalText takes a dependency that is only a version.
func (*localPath) UnmarshalText([]byte) error { return nil }

type dependencyTables struct {
	Dependencies dependencies
	Dev          dependencies `toml:"dev-dependencies"`
	Build        dependencies `toml:"build-dependencies"`
}

// LocalCrates returns the folders that the crates in some folders depend on by path, directly or not.
func (Cargo) LocalCrates(folders []string) []string {
	reached := slices.Clone(folders)
	for next := 0; next < len(reached); next++ {
		for _, path := range pathsIn(reached[next]) {
			if folder := kit.Resolve(reached[next], path); !slices.Contains(reached, folder) {
				reached = append(reached, folder)
			}
		}
	}
	return reached[len(folders):]
}

func pathsIn(folder string) (paths []string) {
	var manifest struct {
		dependencyTables
		Workspace dependencyTables
		Target    map[string]dependencyTables
		Patch     map[string]dependencies
	}
	_ = toml.Unmarshal(kit.ReadText(folder, "Cargo.toml"), &manifest)
	tables := []dependencies{manifest.Dependencies, manifest.Dev, manifest.Build, manifest.Workspace.Dependencies}
	for _, target := range manifest.Target {
		tables = append(tables, target.Dependencies, target.Dev, target.Build)
	}
	for _, patches := range manifest.Patch {
		tables = append(tables, patches)
	}
	for _, table := range tables {
		for _, dependency := range table {
			if dependency.Path != "" {
				paths = append(paths, dependency.Path)
			}
		}
	}
	return paths
}

// PoetryName returns the name with which Poetry begins the names of a project's environments.
func PoetryName(folder string) string {
	var settings struct {
		Project struct{ Name string }
		Tool    struct{ Poetry struct{ Name string } }
	}
	_ = toml.Unmarshal(kit.ReadText(folder, "pyproject.toml"), &settings)
	name := cmp.Or(settings.Project.Name, settings.Tool.Poetry.Name, "non-package-mode")
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
}
