package intoto

import (
	"bytes"
	"slices"
	"testing"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/model"
)

func TestLocalPathsAreLeftOut(t *testing.T) {
	exists := func(path string) bool { return slices.Contains([]string{"/home", "/tmp", "/usr", "/dev"}, path) }
	scrub := Machine{Project: "/home/a b/my repo", Home: "/home/a b", Exists: exists}.Scrubber()
	for text, want := range map[string]string{
		"/home/a b/my repo":                  ".",
		"/home/a b/my repo/run.sh":           "./run.sh",
		"/home/a b/my repository/x":          "[local]/my repository/x",
		"/home/a b/client/venv/bin/pytest":   "[local]/pytest",
		"-coverprofile=/tmp/x/c.out":         "-coverprofile=[local]/c.out",
		"-I/usr/local/include":               "-I[local]/include",
		"PATH=/usr/a/bin:/home/a b/c/bin":    "PATH=[local]/bin:[local]/bin",
		"cd '/tmp/w/x' && make >/dev/null":   "cd '[local]/x' && make >/dev/null",
		"file:///home/other/x/y.txt":         "file://[local]/y.txt",
		`C:\Users\someone\go.exe`:            "[local]/go.exe",
		"test_path[/tmp/pytest-of-me/a]":     "test_path[[local]/a]",
		"-run TestA/tmp ./usr/... /api/v1 /": "-run TestA/tmp ./usr/... /api/v1 /",
		`https://example.com/usr/x \d+`:      `https://example.com/usr/x \d+`,
	} {
		if got := scrub(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// FuzzRead checks that every accepted statement names the tree and has the required check.
func FuzzRead(f *testing.F) {
	const tree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	check := Check{Argv: []string{"go", "test"}, Cwd: ".", Remarks: []model.Remark{{Code: "FLAKY"}}}
	sound := New(tree, Work{Project: ".", Overrides: []Override{{Kind: Unverified, ItemID: "a", Summary: "why"}}})
	sound.Add("c1", check, false)
	demand := Demand{Tree: tree, Project: ".", Policies: []config.Config{{Required: []config.Requirement{{Command: check.command()}}}}}
	if unmet := sound.Unmet(demand); unmet != nil {
		f.Fatal(unmet)
	}
	f.Add(schemas.JSON(sound, ""))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Read(bytes.NewReader(data))
		if err != nil || s.Unmet(demand) != nil {
			return
		}
		isRequired := func(c Check) bool { return slices.Equal(c.Argv, check.Argv) && c.Terms.Equal(check.Terms) }
		if s.Tree() != tree || !slices.ContainsFunc(s.Checks(), isRequired) || s.Predicate.Result == "FAILED" {
			t.Errorf("accepted %s", data)
		}
	})
}
