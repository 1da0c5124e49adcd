package command

import (
	"slices"
	"testing"
)

// Capture reads whatever an agent types, so no line may make the reader panic or change the line.
func FuzzCommandLine(f *testing.F) {
	for _, line := range []string{
		"go test -run TestA -count=1 ./a/...", "timeout 5 env A=b uv run pytest -k x tests/a.py::b", "npm run test -- --grep x",
		"cargo test -p a -- --nocapture", "sh -c 'cd a && make -j4 check'", "./gradlew :app:test --tests A", "npx jest -t a", "gofmt -l .",
	} {
		f.Add(line, "go test ./...")
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, typed, other string) {
		words, otherWords := argv(typed), argv(other)
		if len(words) == 0 || len(otherWords) == 0 {
			return
		}
		line, otherLine := Read(words, folder), Read(otherWords, folder)
		if line.Includes(otherLine, nil, false) && line.Kind != otherLine.Kind && otherLine.Kind == Test {
			t.Errorf("%q is no test, but stands for %q", typed, other)
		}
		line.Corrects(otherLine)
		line.Follows(otherLine)
		line.Widened()
		line.Uncached()
		line.Places()
		if !slices.Equal(words, argv(typed)) {
			t.Errorf("reading changed %q to %q", typed, words)
		}
	})
}
