package command

import (
	"os"
	"strings"
)

// ListedFaults returns the files that a formatter has printed to say that they need its work.
func (l Line) ListedFaults(stdout string) (files []string) {
	// A script such as "make lint" may hide a gofmt -l, so a line that names a Go file counts there.
	mayHideOne := l.wraps && (l.Kind == Lint || l.Kind == Format)
	if l.Kind == "" || !l.ListsFaults && !mayHideOne {
		return nil
	}
	for line := range strings.Lines(stdout) {
		name := strings.TrimRight(line, "\r\n")
		if compared, isDiff := strings.CutPrefix(name, "+++ "); isDiff {
			name, _, _ = strings.Cut(compared, "\t")
		}
		if !l.ListsFaults && !strings.HasSuffix(name, ".go") {
			continue
		}
		// A script may have gone into another folder first.
		isBareGoFile := strings.HasSuffix(name, ".go") && !strings.ContainsAny(name, " \t:")
		if info, err := os.Stat(l.resolve(name)); err == nil && info.Mode().IsRegular() || isBareGoFile && !l.IsBareTool() {
			files = append(files, name)
		}
	}
	return files
}
