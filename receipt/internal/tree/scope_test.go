package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
