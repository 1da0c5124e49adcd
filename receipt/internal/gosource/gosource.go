// Package gosource reads the imports of a project's Go packages, to tell whose tests start other
// programs. Go's test cache follows the files that a test opens, but not those that its children do.
package gosource

import (
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// starters are the packages through which code starts a program.
var starters = []string{
	"os/exec", "golang.org/x/sys/execabs", "github.com/rogpeppe/go-internal/testscript", "rsc.io/script",
	"gotest.tools/v3/icmd", "github.com/onsi/gomega/gexec", "github.com/testcontainers/testcontainers-go",
}

// Sources are the Go modules of one project. Each file is read at most once.
type Sources struct {
	// modules has the folder of each, by its import path.
	modules  map[string]string
	packages map[string]imports
}

type imports struct{ own, ofTests []string }

// New takes the folder of each module, by its import path.
func New(modules map[string]string) *Sources {
	return &Sources{modules: modules, packages: map[string]imports{}}
}

// TestsStartPrograms looks at a package's own files, and at all that its tests take from the project.
// It does not follow what only the package itself imports: nearly every package reaches os/exec that way.
func (s *Sources) TestsStartPrograms(importPath string) bool {
	tested := s.importsOf(importPath)
	seen := map[string]bool{importPath: true}
	for _, name := range tested.own {
		seen[name] = true
	}
	return slices.ContainsFunc(slices.Concat(tested.own, tested.ofTests), isStarter) || s.reachesStarter(tested.ofTests, seen)
}

func isStarter(importPath string) bool { return slices.Contains(starters, importPath) }

func (s *Sources) reachesStarter(names []string, seen map[string]bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		if seen[name] {
			return false
		}
		seen[name] = true
		own := s.importsOf(name).own
		return slices.ContainsFunc(own, isStarter) || s.reachesStarter(own, seen)
	})
}

// importsOf goes by every file, whatever its build tags. A package from outside the project has none.
func (s *Sources) importsOf(importPath string) imports {
	found, known := s.packages[importPath]
	if known {
		return found
	}
	folder := s.folderOf(importPath)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.Type().IsRegular():
		case strings.HasSuffix(name, "_test.go"):
			found.ofTests = append(found.ofTests, importsOfFile(filepath.Join(folder, name))...)
		case strings.HasSuffix(name, ".go"):
			found.own = append(found.own, importsOfFile(filepath.Join(folder, name))...)
		}
	}
	s.packages[importPath] = found
	return found
}

// folderOf takes the innermost module that holds the package. It is empty if none does.
func (s *Sources) folderOf(importPath string) string {
	for module := importPath; module != path.Dir(module); module = path.Dir(module) {
		if folder, known := s.modules[module]; known {
			return filepath.Join(folder, importPath[len(module):])
		}
	}
	return ""
}

func importsOfFile(name string) (paths []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.SkipObjectResolution)
	if file == nil {
		return nil
	}
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, "\"`"))
	}
	return paths
}
