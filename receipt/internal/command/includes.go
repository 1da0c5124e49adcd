package command

import (
	"path/filepath"
	"slices"
	"strings"
)

// Includes reports whether l certainly runs all that narrow does, in the same way. It looks at the
// project's files, since those say how far a selection reaches.
func (l Line) Includes(narrow Line) bool {
	if !l.runsLike(narrow) {
		return false
	}
	if l.script != "" && l.Packages == nil && narrow.Packages == nil && !l.AllPackages && !narrow.AllPackages {
		wideTool, wideKnown := l.expandScript()
		narrowTool, narrowKnown := narrow.expandScript()
		if wideKnown && narrowKnown {
			return slices.Equal(l.ownOptions(), narrow.ownOptions()) && wideTool.Includes(narrowTool)
		}
	}
	return slices.Equal(l.Options, narrow.Options) && l.filtersNoMore(narrow) && l.hasPackagesOf(narrow) && l.hasPathsOf(narrow)
}

// IncludesAnySelectionOf is Includes for a command whose selection came to nothing.
func (l Line) IncludesAnySelectionOf(narrow Line) bool {
	return l.runsLike(narrow) && l.Folder == narrow.Folder && slices.Equal(l.Options, narrow.Options) && !l.Narrowed() && !l.unsure
}

// Overrides reports whether a filter of the command takes the place of one in a variable, as -run
// does of that in GOFLAGS. Without the filter, the command would then run other tests, and not more.
func (l Line) Overrides(environment []string) bool {
	variables := strings.Join(slices.Concat(environment, l.Options), " ")
	return slices.ContainsFunc(l.Filters, func(filter string) bool {
		return isOption(filter) && strings.Contains(variables, optionName(filter))
	})
}

// runsLike wants the same folder too, since a tool finds its settings there. Go goes by the module.
func (l Line) runsLike(other Line) bool {
	if l.Kind == "" || l.row == nil || other.row == nil || l.Tool != other.Tool || l.Kind != other.Kind {
		return false
	}
	return l.Folder == other.Folder || l.row.operands == asGoPackages && goModule(l.Folder) == goModule(other.Folder)
}

func (l Line) filtersNoMore(narrow Line) bool {
	switch {
	case slices.Equal(l.Filters, narrow.Filters):
		return true
	case l.Filters != nil || l.unsure:
		return false
	}
	// A script may add its arguments to what it runs, or put them in its place.
	return narrow.scriptArgs == nil && narrow.row != &scriptArguments && !slices.ContainsFunc(narrow.Filters, narrow.reachesBeyondDefault)
}

func (l Line) hasPackagesOf(narrow Line) bool {
	switch {
	case l.AllPackages:
		return l.Packages == nil && (narrow.AllPackages || narrow.Packages != nil || strings.HasPrefix(l.Tool, "cargo "))
	case narrow.AllPackages:
		return false
	case narrow.Packages == nil:
		return l.Packages == nil || l.row.operands == asGoPackages
	case l.Packages != nil && !slices.ContainsFunc(l.Packages, isExclusion):
		return !slices.ContainsFunc(narrow.Packages, func(name string) bool { return !slices.Contains(l.Packages, name) })
	}
	return l.Packages == nil && !l.unsure && !slices.ContainsFunc(narrow.Packages, func(name string) bool { return !l.takesPackageByDefault(name) })
}

func isExclusion(name string) bool {
	return strings.HasPrefix(name, "!") || strings.HasPrefix(name, "-")
}

func (l Line) hasPathsOf(narrow Line) bool {
	if slices.Equal(l.Paths, narrow.Paths) && l.Folder == narrow.Folder && (l.Packages == nil) == (narrow.Packages == nil) {
		return true
	}
	if l.row.operands != asPaths && l.row.operands != asGoPackages {
		return true
	}
	wide, wanted := l.effectivePaths(), narrow.effectivePaths()
	if l.unsure || wanted == nil && narrow.Packages == nil {
		return false
	}
	for _, path := range wanted {
		if !slices.ContainsFunc(wide, func(from string) bool { return l.reaches(from, path) }) {
			return false
		}
	}
	return true
}

// effectivePaths are the paths that were given, or else the tool's default. They are nil if that is
// not known.
func (l Line) effectivePaths() []string {
	switch {
	case l.Paths != nil || l.Packages != nil:
		return l.Paths
	case l.Tool == "pytest":
		return l.pytestPaths()
	case l.row.bare != "":
		return []string{l.resolve(l.row.bare)}
	}
	return nil
}

// Narrowed reports whether the command is told to look at only a part of what its tool would.
func (l Line) Narrowed() bool {
	if l.Kind == "" || l.row == nil {
		return false
	}
	if l.Filters != nil || l.Packages != nil {
		return true
	}
	if l.row.operands == asGoPackages {
		module := goModule(l.Folder)
		isWhole := func(path string) bool { return path == module || path == filepath.Join(module, "...") }
		return !slices.ContainsFunc(l.effectivePaths(), isWhole)
	}
	return l.Paths != nil && !slices.Contains(l.Paths, l.Folder)
}

// Follows reports whether l is the same tool as earlier, in its folder or above.
func (l Line) Follows(earlier Line) bool {
	return l.Kind != "" && l.Tool != "" && l.Tool == earlier.Tool && l.Kind == earlier.Kind && within(earlier.Folder, l.Folder)
}

// Corrects is Follows for a command that selected nothing, perhaps because it misnamed its script.
func (l Line) Corrects(earlier Line) bool {
	sameRunner := l.row != nil && earlier.row != nil && l.row.name != "" && l.row.name == earlier.row.name
	return l.Follows(earlier) || sameRunner && l.Kind != "" && l.Kind == earlier.Kind && within(earlier.Folder, l.Folder)
}

// IsRunnerBelow reports whether l is the test runner of this name, in a folder or below it.
func (l Line) IsRunnerBelow(runner, folder string) bool {
	return strings.EqualFold(l.Tool, runner) && within(l.Folder, folder)
}

// Widened returns the same command without its selection, or nil if it has none or that cannot be told.
func (l Line) Widened() []string {
	if l.unselective == nil || !l.Narrowed() {
		return nil
	}
	switch {
	case l.row.operands == asGoPackages:
		return append(slices.Clone(l.unselective), "./...")
	case l.row.operands != asPaths || l.row.kind == Test && l.row.finds != namedOnly:
		return l.unselective
	case l.row.finds != namedOnly:
		return append(slices.Clone(l.unselective), ".")
	}
	return nil
}

// Wraps reports whether the command runs programs that its line does not show.
func (l Line) Wraps() bool { return l.wraps }

// OnlySelects reports whether the command is a test runner with no option but harmless ones.
func (l Line) OnlySelects() bool { return l.Kind == Test && !l.wraps && l.Options == nil }

func within(path, folder string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
