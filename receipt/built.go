package receipt

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// writes are the files in scope that were written during a run.
type writes struct {
	changed []string // they have other bytes, or came, or went
	touched []string // they have other metadata, whatever their bytes
}

// takeBuilt removes a build's artifacts from w, and returns the first MaxPaths of them.
func (p *Project) takeBuilt(ctx context.Context, w *writes, existedBefore func() map[string]bool, previous *Receipt) ([]string, error) {
	var last Binding
	if previous != nil && previous.Binding != nil {
		last = *previous.Binding
	}
	written := kit.SortedSet(w.changed, w.touched)
	if len(written) == 0 {
		return last.Built, nil
	}
	untracked, err := p.tree.Untracked(ctx, written)
	if err != nil {
		return nil, err
	}
	existed := existedBefore()
	built := slices.DeleteFunc(untracked, func(name string) bool {
		_, changed := slices.BinarySearch(w.changed, name)
		return !p.isBuilt(writtenFile{
			name: name, isNew: !existed[name], sameBytes: !changed,
			builtBefore: slices.Contains(last.Built, name), changedBefore: slices.Contains(last.ChangedPaths, name),
		})
	})
	isBuilt := func(name string) bool {
		_, found := slices.BinarySearch(built, name)
		return found
	}
	w.changed = slices.DeleteFunc(w.changed, isBuilt)
	w.touched = slices.DeleteFunc(w.touched, isBuilt)
	return MaskedPaths(kit.SortedSet(built, last.Built)), nil
}

// A writtenFile is an untracked file that was written while a build ran.
type writtenFile struct {
	name             string
	isNew, sameBytes bool
	// builtBefore means that the build's last run took the file for an artifact. changedBefore means that
	// the file changed during that run, and was not taken for one.
	builtBefore, changedBefore bool
}

// isBuilt guesses whether the build wrote the file. No system says which process did, and an agent may save
// a new source during a build. Taking that source for an artifact would be a false FRESH.
func (p *Project) isBuilt(f writtenFile) bool {
	switch {
	case f.builtBefore, inOutputFolder(f.name) && !isCompiledSource(f.name), p.isFromTypeScript(f.name), isBinary(p.tree.Abs(f.name)):
		return true
	case isSource(f.name):
		return f.changedBefore && f.sameBytes // only a generator writes the same again
	}
	return f.isNew || f.sameBytes || f.changedBefore
}

func inOutputFolder(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	return slices.ContainsFunc(folders, func(folder string) bool {
		return slices.Contains([]string{"build", "dist", "out", "obj", "target", ".next", ".gradle"}, folder) || strings.HasSuffix(folder, ".egg-info")
	})
}

// isCompiledSource reports a file that is a source even in a folder named build.
func isCompiledSource(name string) bool {
	return hasExtension(name, ".go .rs .c .cc .cpp .h .hpp .java .kt .scala .swift .ts .tsx") && !strings.HasSuffix(name, ".d.ts")
}

func isSource(name string) bool {
	return isCompiledSource(name) || hasExtension(name, ".cs .fs .py .rb .php .ex .exs .sh .js .jsx .mjs .cjs .mts .cts .vue .svelte .css .scss .proto .sql")
}

func hasExtension(name, extensions string) bool {
	return kit.Among(extensions, path.Ext(name))
}

// isFromTypeScript reports a file that tsc writes beside its source.
func (p *Project) isFromTypeScript(name string) bool {
	for _, suffix := range []string{".js", ".js.map", ".d.ts"} {
		if stem, has := strings.CutSuffix(name, suffix); has {
			_, tsErr := os.Stat(p.tree.Abs(stem + ".ts"))
			_, tsxErr := os.Stat(p.tree.Abs(stem + ".tsx"))
			return tsErr == nil || tsxErr == nil
		}
	}
	return false
}

// isBinary reports whether a file has a NUL among its first bytes, which is Git's test.
func isBinary(abs string) bool {
	if info, err := os.Lstat(abs); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(abs)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8000))
	return bytes.IndexByte(start, 0) >= 0
}
