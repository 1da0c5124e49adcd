package command

import (
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/shell"
)

// EcosystemOf returns the ecosystem of the tool that has this name, such as "pytest".
func EcosystemOf(name string) ecosystem.Ecosystem {
	for i := range tools {
		if tools[i].name == name {
			return Line{row: &tools[i]}.ecosystem()
		}
	}
	return ecosystem.Generic{}
}

func (l Line) ecosystem() ecosystem.Ecosystem {
	if l.row == nil || l.row.ecosystem == nil {
		return ecosystem.Generic{}
	}
	return l.row.ecosystem
}

// command returns the line in the form that its ecosystem takes.
func (l Line) command() ecosystem.Command {
	return ecosystem.Command{
		Tool: l.Tool, Argv: l.argv, Folder: l.Folder, Options: slices.Concat(l.Options, l.Filters),
		Paths: l.Paths, Packages: l.Packages, AllPackages: l.AllPackages,
	}
}

func (l Line) root() string { return l.ecosystem().Root(l.command()) }

// effectivePaths returns the paths that were given, or else the tool's default. It returns nil if the
// default is not known.
func (l Line) effectivePaths() []string {
	switch {
	case l.Paths != nil || l.Packages != nil:
		return l.Paths
	case l.row.bare != "":
		return []string{l.resolve(l.row.bare)}
	}
	return l.ecosystem().DefaultPaths(l.command())
}

// reaches reports whether the command names path, or its search comes to it.
func (l Line) reaches(path string) bool {
	if slices.Contains(l.Paths, path) {
		return true
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	isFound := l.row.finds == "" || isFolder && l.row.finds != namedOnly || ecosystem.MatchesAny(strings.Fields(l.row.finds), path)
	return isFound && slices.ContainsFunc(l.effectivePaths(), func(from string) bool { return l.ecosystem().Reaches(l.command(), from, path) })
}

// takesPackage reports whether the command, which names no package, runs this one.
func (l Line) takesPackage(name string) bool {
	c := l.command()
	c.Paths = l.effectivePaths()
	c.AllPackages = c.AllPackages || kit.Among("mvn gradle turbo", l.row.name)
	return l.ecosystem().TakesPackage(c, name)
}

// widens reports a filter that can also choose tests which the tool would skip without it.
func (l Line) widens(filter string) bool {
	name, value, _ := strings.Cut(filter, "=")
	if name == "-Dtest" { // Maven runs a class by default only if it has such a name
		return firstMatch(`^(Test\w*|[\w.]*Tests?)(#\w+)?$`, value) == ""
	}
	return l.ecosystem().Widens(l.command(), name)
}

// expandScript returns the tool that a script of package.json runs, if it is a single known one.
func (l Line) expandScript() (Line, bool) {
	manifest, parses := ecosystem.ReadPackageJSON(l.Folder)
	script := shell.OutlineOf(manifest.Scripts[l.script])
	if !parses || !script.Plain || len(script.Commands) != 1 {
		return Line{}, false
	}
	inner := Read(slices.Concat(script.Commands[0], l.scriptArgs), l.Folder)
	return inner, inner.Kind != "" && !inner.wraps
}

// ownOptions returns the options that are not passed on to the script.
func (l Line) ownOptions() []string {
	var passedOn Line
	passedOn.readArguments(&scriptArguments, l.scriptArgs)
	return slices.DeleteFunc(slices.Clone(l.Options), func(option string) bool { return slices.Contains(passedOn.Options, option) })
}
