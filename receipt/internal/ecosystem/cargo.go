package ecosystem

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/internal/kit"
)

// Cargo answers for Cargo's subcommands.
type Cargo struct{ Generic }

// A crate is one Cargo.toml. It is empty if the file is missing or does not parse.
type crate struct {
	folder    string
	Package   struct{ Name string }
	Workspace struct {
		Members, Exclude []string
		DefaultMembers   []string `toml:"default-members"`
	}
	Features map[string][]string
	Lib      target
	Test     []target
}

// A target is a crate's library, or one of its test programs. A switch that is not set is on.
type target struct {
	Test, Doctest, Harness *bool
	RequiredFeatures       []string `toml:"required-features"`
}

func readCrate(folder string) crate {
	found := crate{folder: folder}
	if toml.Unmarshal(kit.ReadText(folder, "Cargo.toml"), &found) != nil {
		return crate{}
	}
	return found
}

// Root follows --manifest-path.
func (Cargo) Root(c Command) string {
	for _, option := range c.Options {
		if manifest, found := strings.CutPrefix(option, "--manifest-path="); found {
			return filepath.Dir(kit.Resolve(c.Folder, manifest))
		}
	}
	return c.Folder
}

func (cargo Cargo) top(c Command) crate { return readCrate(nearest(cargo.Root(c), "Cargo.toml")) }

// TakesPackage says no to a member with features if the command takes other members too. Cargo then
// builds it with the features that those ask for, which can leave out a test.
func (cargo Cargo) TakesPackage(c Command, name string) bool {
	top := cargo.top(c)
	taken := top.members()
	switch {
	case c.AllPackages:
	case top.Workspace.DefaultMembers != nil:
		taken = top.listed(top.Workspace.DefaultMembers)
	case top.Package.Name != "":
		taken = []crate{top}
	}
	return slices.ContainsFunc(taken, func(member crate) bool {
		return member.Package.Name == name && (len(taken) == 1 || len(member.Features) == 0)
	})
}

// Widens reports a filter such as --test that may choose a target which a plain run skips.
func (cargo Cargo) Widens(c Command, filter string) bool {
	if !slices.Contains([]string{"--lib", "--doc", "--test", "--tests"}, filter) {
		return false
	}
	members := cargo.top(c).members()
	isStranger := func(name string) bool {
		return !slices.ContainsFunc(members, func(member crate) bool { return member.Package.Name == name })
	}
	skipsATarget := func(member crate) bool {
		return member.Lib.isSkipped() || slices.ContainsFunc(member.Test, target.isSkipped)
	}
	choosesTargets := hasOption(c.Options, "--bin", "--bins", "--example", "--examples", "--bench", "--benches")
	return members == nil || choosesTargets || slices.ContainsFunc(c.Packages, isStranger) || slices.ContainsFunc(members, skipsATarget)
}

// HasOwnHarness reports whether a test program of the crate prints its results in its own way.
func (cargo Cargo) HasOwnHarness(c Command) bool {
	return slices.ContainsFunc(cargo.top(c).Test, func(t target) bool { return isOff(t.Harness) })
}

// members returns the crate itself and the members that it lists. It leaves out path dependencies,
// which Cargo makes members only under further conditions.
func (top crate) members() []crate {
	return top.listed(append([]string{"."}, top.Workspace.Members...))
}

// listed returns the packages whose folders match one of the globs, and are not excluded.
func (top crate) listed(globs []string) (crates []crate) {
	if top.folder == "" {
		return nil
	}
	var folders []string
	for _, glob := range globs {
		matches, _ := filepath.Glob(kit.Resolve(top.folder, glob))
		folders = append(folders, matches...)
	}
	for _, folder := range kit.SortedSet(folders) {
		excludes := func(path string) bool { return lock.Within(folder, kit.Resolve(top.folder, path)) }
		if member := readCrate(folder); member.Package.Name != "" && !slices.ContainsFunc(top.Workspace.Exclude, excludes) {
			crates = append(crates, member)
		}
	}
	return crates
}

func (t target) isSkipped() bool {
	return isOff(t.Test) || isOff(t.Doctest) || len(t.RequiredFeatures) > 0
}

func isOff(setting *bool) bool { return setting != nil && !*setting }
