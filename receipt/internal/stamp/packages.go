package stamp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// This file reads what installers have recorded. It goes by versions, so a reinstall of the same ones changes nothing.

// nodeRecords are the files in node_modules that npm, pnpm and Yarn write at every install. Bun writes none.
var nodeRecords = []string{".package-lock.json", ".modules.yaml", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"}

func (r Reading) addNodePackages(ctx context.Context, modules string) {
	r.addVersions(ctx, modules, map[string]bool{})
	// Two builds of a package can have one version. npm knows which one it has installed.
	var lock struct {
		Packages map[string]struct{ Integrity, Resolved string }
	}
	_ = json.Unmarshal(kit.ReadText(modules, ".package-lock.json"), &lock)
	for path, installed := range lock.Packages {
		if at := strings.LastIndex(path, "node_modules/"); at >= 0 {
			_, commit, _ := strings.Cut(installed.Resolved, "#")
			r.add(path[at+len("node_modules/"):], installed.Integrity+commit)
		}
	}
}

// addVersions adds the packages in a node_modules folder, and those that they use. seen has the folders read so far.
func (r Reading) addVersions(ctx context.Context, modules string, seen map[string]bool) {
	if seen[modules] || ctx.Err() != nil {
		return
	}
	seen[modules] = true
	for _, name := range packagesIn(modules) {
		folder, err := filepath.EvalSymlinks(filepath.Join(modules, name))
		manifest, parses := ecosystem.ReadPackageJSON(folder)
		if err != nil || !parses {
			continue
		}
		r.add(name, manifest.Version)
		r.addVersions(ctx, filepath.Join(folder, "node_modules"), seen)
		// pnpm and Bun link to a store, in which a package's dependencies lie beside it.
		if beside, isStored := strings.CutSuffix(folder, filepath.FromSlash("/node_modules/"+name)); isStored {
			r.addVersions(ctx, filepath.Join(beside, "node_modules"), seen)
		}
	}
}

// packagesIn returns names such as left-pad and @types/node. It leaves out tools' caches, whose names begin with a dot.
func packagesIn(modules string) (names []string) {
	for _, name := range namesIn(modules) {
		switch name[0] {
		case '.':
		case '@':
			for _, scoped := range namesIn(filepath.Join(modules, name)) {
				names = append(names, name+"/"+scoped)
			}
		default:
			names = append(names, name)
		}
	}
	return names
}

// add notes one of the versions in which a package is installed.
func (r Reading) add(name, version string) {
	r[name] = strings.Join(kit.SortedSet(strings.Fields(r[name]), strings.Fields(version)), " ")
}

// addPythonPackages reads the records that pip, uv, Poetry and conda all leave, such as requests-2.32.0.dist-info.
func (r Reading) addPythonPackages(site string) {
	for _, record := range namesIn(site) {
		if extension := filepath.Ext(record); extension == ".dist-info" || extension == ".egg-info" {
			name, version, _ := strings.Cut(strings.TrimSuffix(record, extension), "-")
			r.add(strings.ToLower(name), "v"+version)
		}
	}
}

// signsOfInstall returns the files and folders of which an install into the place changes at least one.
func (p Place) signsOfInstall() []string {
	paths := []string{p.Path}
	if p.Kind != NodePackages {
		return paths
	}
	for _, record := range nodeRecords {
		if exists(p.Path, record) {
			paths = append(paths, filepath.Join(p.Path, record))
		}
	}
	if len(paths) > 1 {
		return paths
	}
	for _, name := range namesIn(p.Path) {
		if strings.HasPrefix(name, "@") || name == ".bun" {
			paths = append(paths, filepath.Join(p.Path, name))
		}
	}
	return paths
}

// linkedPackages returns the folders of the packages that are links to their sources, as after npm link.
func linkedPackages(modules string) (folders []string) {
	for _, name := range packagesIn(modules) {
		if _, err := os.Readlink(filepath.Join(modules, name)); err != nil {
			continue
		}
		folder, err := filepath.EvalSymlinks(filepath.Join(modules, name))
		if err == nil && !strings.Contains(filepath.ToSlash(folder), "/node_modules/") {
			folders = append(folders, folder)
		}
	}
	return folders
}

// editablePackages returns the source folders that pip install -e and its like have added to an environment.
func editablePackages(site string) (folders []string) {
	for _, name := range namesIn(site) {
		if !strings.HasPrefix(name, "_") || filepath.Ext(name) != ".pth" {
			continue
		}
		for line := range strings.Lines(string(kit.ReadText(site, name))) {
			if folder, err := filepath.EvalSymlinks(strings.TrimSpace(line)); err == nil && filepath.IsAbs(folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
