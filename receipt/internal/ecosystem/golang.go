package ecosystem

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"example.com/devstate.git/receipt/internal/kit"
)

// Go answers for the tools that take Go's package patterns.
type Go struct{ Generic }

// Root returns the top of the module.
func (Go) Root(c Command) string { return nearest(c.Folder, "go.mod") }

// Reaches follows a pattern that ends in "...". A nested module stops it, even if go.work uses that module.
func (g Go) Reaches(c Command, from, path string) bool {
	if filepath.Base(from) != "..." {
		return from == path
	}
	root := g.Root(c)
	module, err := modfile.ParseLax("go.mod", kit.ReadText(root, "go.mod"), nil)
	if err != nil {
		return false
	}
	path = strings.TrimSuffix(path, string(filepath.Separator)+"...")
	isIgnored := func(ignore *modfile.Ignore) bool {
		return strings.Contains(filepath.ToSlash(path)+"/", filepath.ToSlash(filepath.Join("/", ignore.Path))+"/")
	}
	return !slices.ContainsFunc(module.Ignore, isIgnored) && walksTo(filepath.Dir(from), path, func(step string) bool {
		return strings.HasPrefix(filepath.Base(step), "_") || isNamed(step, "vendor", "testdata") || kit.Exists(step, "go.mod")
	})
}

// TakesPackage looks for an import path's folder. Without a folder, the package is another module's.
func (g Go) TakesPackage(c Command, name string) bool {
	root := g.Root(c)
	below, inModule := strings.CutPrefix(name+"/", modfile.ModulePath(kit.ReadText(root, "go.mod"))+"/")
	reachesIt := func(from string) bool { return g.Reaches(c, from, filepath.Join(root, below)) }
	return inModule && kit.Exists(root, below) && slices.ContainsFunc(c.Paths, reachesIt)
}

// BlindSpots returns the packages whose tests start programs. Go's cache follows the files that a test
// opens, but not the files that its child processes open.
func (Go) BlindSpots(packages []string, find func(name string) []string) []string {
	sources := goSources{modules: map[string]string{}, packages: map[string]imports{}}
	for _, manifest := range find("go.mod") {
		folder := filepath.Dir(manifest)
		sources.modules[modfile.ModulePath(kit.ReadText(folder, "go.mod"))] = folder
	}
	return slices.DeleteFunc(slices.Clone(packages), func(name string) bool { return !sources.testsStartPrograms(name) })
}

// Uncached adds -count=1 to a go test that has no -count.
func (Go) Uncached(c Command) []string {
	if c.Tool != "go test" || hasOption(c.Argv, "-count", "--count") {
		return nil
	}
	// Go wants -C first, on either side of test.
	at, hasPassedTest := 0, false
	for at < len(c.Argv) && (!hasPassedTest || hasOption(c.Argv[at:at+1], "-C")) {
		hasPassedTest = hasPassedTest || c.Argv[at] == "test"
		if c.Argv[at] == "-C" {
			at++
		}
		at++
	}
	return slices.Insert(slices.Clone(c.Argv), min(at, len(c.Argv)), "-count=1")
}
