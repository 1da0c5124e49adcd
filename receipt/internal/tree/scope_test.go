package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// A walk for Also prunes folders and a filter for Only does not, yet both must agree.
func TestGlobsSelectTheSameFilesEitherWay(t *testing.T) {
	root := t.TempDir()
	for _, name := range strings.Fields("a.go b.md src/c.go src/deep/d.go src/deep/e.md srcs/f.go app/[id]/g.go app/i/h.go") {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree := New(testOptions(t, root))
	selected := func(scope Scope) string {
		parts, err := tree.selectParts(t.Context(), scope)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, p := range parts {
			for _, e := range p.entries {
				names = append(names, e.name[:1])
			}
		}
		slices.Sort(names)
		return strings.Join(names, "")
	}
	for glob, want := range map[string]string{
		"**": "abcdefgh", "*.go": "a", "**/*.md": "be", "src": "cde", "src*": "cdef", "src/*.go": "c", "*/deep": "de",
		"src/**/d.go": "d", "{src/deep,srcs}": "def", "app/[id]": "gh", "app/[id]/g.go": "g", "b.md": "b", "missing": "",
	} {
		only, also := selected(Scope{Only: []string{glob}}), selected(Scope{Also: []string{glob}, PathsOnly: true})
		rest := selected(Scope{Ignore: []string{glob}})
		if only != want || also != want || len(rest)+len(want) != 8 || strings.ContainsAny(rest, want) {
			t.Errorf("%s: only %q, also %q, all but it %q; want %q", glob, only, also, rest, want)
		}
	}
}

// Scopes that select the same files share one snapshot, which must not happen to any others.
func TestSnapshotsOfOneScanAgreeWithSeparateOnes(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"a.go": {}, "b.log": {}, "src/a.go": {}, "src/b.log": {}}); err != nil {
		t.Fatal(err)
	}
	shared := New(testOptions(t, root))
	for _, c := range []struct {
		scope        Scope
		files, named int
	}{
		{Scope{}, 4, 2},
		{Scope{Prose: []string{".beads/**"}}, 4, 2},
		{Scope{Outputs: []string{"b.log"}}, 3, 2},
		{Scope{Outputs: []string{"src/b.log"}}, 3, 2},
		{Scope{Ignore: []string{"src/a.go"}}, 3, 1},
		{Scope{Only: []string{"src"}}, 2, 1},
	} {
		got, err := shared.Snapshot(t.Context(), c.scope)
		want, wantErr := New(testOptions(t, root)).Snapshot(t.Context(), c.scope)
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		named := shared.Named(t.Context(), c.scope, "missing", "a.go")
		if got.Fingerprint != want.Fingerprint || got.Files != c.files || len(named) != c.named {
			t.Errorf("%+v: got %s of %d files and %q, want %s", c.scope, got.Fingerprint, got.Files, named, want.Fingerprint)
		}
	}
}
