package command

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/internal/kit"
)

// Includes reports whether l runs all that narrow does, in the same way, when both have these steering
// variables. If narrow still fails, a selection that may have skipped the failure is not enough.
func (l Line) Includes(narrow Line, environment []string, stillFails bool) bool {
	// Each pair of a session's checks is compared, so the test that reads no file comes first.
	hasOtherFilters := l.script == "" && l.Filters != nil && !slices.Equal(l.Filters, narrow.Filters)
	if hasOtherFilters || !l.runsLike(narrow) {
		return false
	}
	if l.script != "" && l.Packages == nil && narrow.Packages == nil && !l.AllPackages && !narrow.AllPackages {
		wideTool, wideKnown := l.expandScript()
		narrowTool, narrowKnown := narrow.expandScript()
		if wideKnown && narrowKnown {
			return slices.Equal(l.ownOptions(), narrow.ownOptions()) && wideTool.Includes(narrowTool, environment, stillFails)
		}
	}
	if !slices.Equal(l.Options, narrow.Options) || narrow.overridesVariable(environment) {
		return false
	}
	l.Options = slices.Concat(l.Options, environment) // a variable can change the search as an option does
	return l.filtersNoMore(narrow) && l.hasPackagesOf(narrow) && l.hasPathsOf(narrow) && (!stillFails || l.cannotSkip(narrow))
}

// cannotSkip reports whether no setting that devstate does not read can keep l from a part of narrow.
// Linters, formatters and type checkers have too many such settings, so l must name what narrow names.
func (l Line) cannotSkip(narrow Line) bool {
	sameFilters := slices.Equal(l.Filters, narrow.Filters)
	namesAll := kit.IsSubset(narrow.effectivePaths(), l.effectivePaths()) && kit.IsSubset(narrow.Packages, l.Packages) && l.AllPackages == narrow.AllPackages
	switch {
	case sameFilters && namesAll:
		return true
	case narrow.mayOverride, narrow.wraps && !sameFilters:
		return false
	}
	return namesAll || l.row.exact && (l.Kind == Test || l.Kind == Build)
}

// IncludesAnySelectionOf is Includes for a narrow command whose selection matched nothing.
func (l Line) IncludesAnySelectionOf(narrow Line, environment []string) bool {
	sameButSelection := l.runsLike(narrow) && l.Folder == narrow.Folder && slices.Equal(l.Options, narrow.Options)
	return sameButSelection && !l.Narrowed() && !l.unsure && !narrow.overridesVariable(environment)
}

// overridesVariable reports whether a filter of the command replaces one in a variable, as -run replaces
// the -run in GOFLAGS. The command without its filter then runs other tests, and not more.
func (l Line) overridesVariable(environment []string) bool {
	variables := strings.Join(slices.Concat(environment, l.Options), " ")
	return slices.ContainsFunc(l.Filters, func(filter string) bool {
		return isOption(filter) && strings.Contains(variables, optionName(filter))
	})
}

// runsLike reports whether both commands run the same tool on the same project, and so with the same settings.
func (l Line) runsLike(other Line) bool {
	if l.Kind == "" || l.row == nil || other.row == nil || l.Tool != other.Tool || l.Kind != other.Kind {
		return false
	}
	return l.root() == other.root()
}

func (l Line) filtersNoMore(narrow Line) bool {
	switch {
	case slices.Equal(l.Filters, narrow.Filters):
		return true
	case l.Filters != nil || l.unsure:
		return false
	}
	// A script may add its arguments to what it runs, or put them in its place.
	return narrow.scriptArgs == nil && narrow.row != &scriptArguments && !slices.ContainsFunc(narrow.Filters, narrow.widens)
}

func (l Line) hasPackagesOf(narrow Line) bool {
	switch {
	case narrow.AllPackages:
		return l.AllPackages && l.Packages == nil
	case narrow.Packages == nil && l.AllPackages:
		return l.Packages == nil && strings.HasPrefix(l.Tool, "cargo ") // other tools skip the root package
	case narrow.Packages == nil:
		return l.Packages == nil || l.row.operands == asGoPackages
	case l.Packages != nil:
		return !l.AllPackages && !slices.ContainsFunc(l.Packages, isExclusion) && kit.IsSubset(narrow.Packages, l.Packages)
	}
	return !l.unsure && !slices.ContainsFunc(narrow.Packages, func(name string) bool { return !l.takesPackage(name) })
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
	wanted := narrow.effectivePaths()
	if l.unsure || wanted == nil && narrow.Packages == nil {
		return false
	}
	return !slices.ContainsFunc(wanted, func(path string) bool { return !l.reaches(path) })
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
		module := l.root()
		isWhole := func(path string) bool { return path == module || path == filepath.Join(module, "...") }
		return !slices.ContainsFunc(l.effectivePaths(), isWhole)
	}
	return l.Paths != nil && !slices.Contains(l.Paths, l.Folder)
}

// Follows reports whether l is the same tool as earlier, in its folder or above.
func (l Line) Follows(earlier Line) bool {
	return l.Kind != "" && l.Tool != "" && l.Tool == earlier.Tool && l.Kind == earlier.Kind && lock.Within(earlier.Folder, l.Folder)
}

// Corrects is Follows for an earlier command that selected nothing, perhaps because it misnamed its script.
func (l Line) Corrects(earlier Line) bool {
	sameRunner := l.row != nil && earlier.row != nil && l.row.name != "" && l.row.name == earlier.row.name
	return l.Follows(earlier) || sameRunner && l.Kind != "" && l.Kind == earlier.Kind && lock.Within(earlier.Folder, l.Folder)
}

// IsRunnerBelow reports whether l is the test runner of this name, in a folder or below it.
func (l Line) IsRunnerBelow(runner, folder string) bool {
	return strings.EqualFold(l.Tool, runner) && lock.Within(l.Folder, folder)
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

// NamedFiles returns the command's paths if each is a file, going by its extension. Otherwise it returns nil.
func (l Line) NamedFiles() []string {
	isFolder := func(path string) bool { return filepath.Ext(path) == "" }
	if l.row == nil || l.row.operands != asPaths || slices.ContainsFunc(l.Paths, isFolder) {
		return nil
	}
	return l.Paths
}
