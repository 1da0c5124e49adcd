package receipt

import (
	"reflect"
	"slices"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/tree"
)

// Terms say what a pass of a check means. The zero value is the default: exit code 0, on
// the whole project. Paths are slash-separated and relative to the project, or absolute if
// they lie outside it. Lists are sorted and nil when empty, so that Equal can compare them.
type Terms struct {
	Only      []string `json:"only,omitempty"`
	Also      []string `json:"also,omitempty"`
	Ignore    []string `json:"ignore,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
	// Rewrites are globs of files in scope that the command may write again, with the same bytes.
	Rewrites []string `json:"rewrites,omitempty"`
	// ArtifactsInScope keeps the artifacts in the scope: they are sources, not outputs.
	ArtifactsInScope bool `json:"artifacts_in_scope,omitempty"`
	// OuterRoot is a folder outside the project in which the command runs. It is in scope.
	OuterRoot string `json:"outer_root,omitempty"`
	// JUnit is a file, a folder or a glob.
	JUnit string `json:"junit,omitempty"`
	// OKExits are all the exit codes that pass; nil means 0 alone.
	OKExits   []int `json:"ok_exits,omitempty"`
	TrustExit bool  `json:"trust_exit,omitempty"`
}

// Equal reports whether a pass under t means the same as one under other.
func (t Terms) Equal(other Terms) bool { return reflect.DeepEqual(t, other) }

// NoWeakerThan reports whether a pass under t proves at least as much as a pass under other. Two globs count
// as the same only if they are spelled the same.
func (t Terms) NoWeakerThan(other Terms) bool {
	scopeIsAsWide := (t.Only == nil || other.Only != nil && kit.IsSubset(other.Only, t.Only)) &&
		kit.IsSubset(other.Also, t.Also) && kit.IsSubset(t.Ignore, other.Ignore) && t.OuterRoot == other.OuterRoot
	asksAsMuch := kit.IsSubset(other.Artifacts, t.Artifacts) && (t.ArtifactsInScope || !other.ArtifactsInScope) &&
		(other.JUnit == "" || other.JUnit == t.JUnit)
	forgivesNoMore := kit.IsSubset(t.passingCodes(), other.passingCodes()) && (other.TrustExit || !t.TrustExit) &&
		kit.IsSubset(t.Rewrites, other.Rewrites)
	return scopeIsAsWide && asksAsMuch && forgivesNoMore
}

func (t Terms) passingCodes() []int {
	if t.OKExits == nil {
		return []int{0}
	}
	return t.OKExits
}

func (t Terms) accepts(exitCode int) bool { return slices.Contains(t.passingCodes(), exitCode) }

func (t Terms) scope(projectIgnore []string) tree.Scope {
	scope := tree.Scope{Only: t.Only, Also: t.Also, Ignore: slices.Concat(t.Ignore, projectIgnore)}
	if !t.ArtifactsInScope {
		scope.Outputs = slices.Clone(t.Artifacts)
	}
	if t.JUnit != "" {
		scope.Outputs = append(scope.Outputs, t.JUnit)
	}
	if isGlob(t.JUnit) {
		scope.Ignore = append(scope.Ignore, t.JUnit)
	}
	if t.OuterRoot != "" {
		scope.Paths = []string{t.OuterRoot}
	}
	return scope
}

func artifactScope(path string) tree.Scope {
	return tree.Scope{Paths: []string{path}, PathsOnly: true}
}
