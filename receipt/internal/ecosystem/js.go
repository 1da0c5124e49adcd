package ecosystem

import (
	"encoding/json"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// JavaScript answers for the package managers, and for the tools that read their settings package by package.
// Most of those settings are programs, so only package.json is read.
type JavaScript struct{ Generic }

// A PackageJSON is a package.json.
type PackageJSON struct {
	Name    string
	Version string
	Scripts map[string]string
}

// ReadPackageJSON returns the package.json in a folder, and whether there is one that parses.
func ReadPackageJSON(folder string) (manifest PackageJSON, parses bool) {
	err := json.Unmarshal(kit.ReadText(folder, "package.json"), &manifest)
	return manifest, err == nil
}

// Reaches stops at a nested package, which may have settings of its own.
func (js JavaScript) Reaches(c Command, from, path string) bool {
	isPackage := func(step string) bool { return kit.Exists(step, "package.json") }
	return js.Generic.Reaches(c, from, path) && walksTo(from, path, isPackage)
}

// TakesPackage says no to the workspace's root, which a run over all packages skips, and to a selector
// that may match the root.
func (JavaScript) TakesPackage(c Command, name string) bool {
	root, parses := ReadPackageJSON(c.Folder)
	isSelector := strings.ContainsAny(name, "*{[!") || strings.Contains(name, "...") || strings.Trim(name, "./") == ""
	return c.AllPackages && parses && name != root.Name && !isSelector
}
