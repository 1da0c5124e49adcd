package receipt

import (
	"reflect"
	"slices"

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
	// ArtifactsInScope keeps the artifacts in the scope: they are sources, not outputs.
	ArtifactsInScope bool `json:"artifacts_in_scope,omitempty"`
	// OuterRoot is a folder outside the project in which the command runs. It is in scope.
	OuterRoot string `json:"outer_root,omitempty"`
	JUnit     string `json:"junit,omitempty"`
	// OKExits are all the exit codes that pass; nil means 0 alone.
	OKExits   []int `json:"ok_exits,omitempty"`
	TrustExit bool  `json:"trust_exit,omitempty"`
}

// Equal reports whether a pass under t means the same as one under other.
func (t Terms) Equal(other Terms) bool { return reflect.DeepEqual(t, other) }

func (t Terms) accepts(exitCode int) bool {
	return slices.Contains(t.OKExits, exitCode) || t.OKExits == nil && exitCode == 0
}

func (t Terms) scope(projectIgnore []string) tree.Scope {
	scope := tree.Scope{Only: t.Only, Also: t.Also, Ignore: slices.Concat(t.Ignore, projectIgnore)}
	if !t.ArtifactsInScope {
		scope.Outputs = slices.Clone(t.Artifacts)
	}
	if t.JUnit != "" {
		scope.Outputs = append(scope.Outputs, t.JUnit)
	}
	if t.OuterRoot != "" {
		scope.Paths = []string{t.OuterRoot}
	}
	return scope
}

func artifactScope(path string) tree.Scope {
	return tree.Scope{Paths: []string{path}, PathsOnly: true}
}
