package ecosystem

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

// goSources reads the imports of a project's Go packages, each file at most once.
type goSources struct {
	// modules maps each module's import path to its folder.
	modules  map[string]string
	packages map[string]imports
}

type imports struct{ own, ofTests []string }

// testsStartPrograms reports whether a package imports a starter, or its tests reach one through the project's
// packages. It does not follow the package's own imports: nearly every package reaches os/exec that way.
func (s *goSources) testsStartPrograms(importPath string) bool {
	tested := s.importsOf(importPath)
	seen := map[string]bool{importPath: true}
	for _, name := range tested.own {
		seen[name] = true
	}
	return slices.ContainsFunc(slices.Concat(tested.own, tested.ofTests), isStarter) || s.reachesStarter(tested.ofTests, seen)
}

func isStarter(importPath string) bool { return slices.Contains(starters, importPath) }

func (s *goSources) reachesStarter(names []string, seen map[string]bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		if seen[name] {
			return false
		}
		seen[name] = true
		own := s.importsOf(name).own
		return slices.ContainsFunc(own, isStarter) || s.reachesStarter(own, seen)
	})
}

// importsOf returns the imports of all a package's files, whatever their build tags. A package from
// outside the project has none.
func (s *goSources) importsOf(importPath string) imports {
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

// folderOf returns a package's folder in the innermost module that holds it, or "" if no module does.
func (s *goSources) folderOf(importPath string) string {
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
