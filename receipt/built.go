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

func (w *writes) drop(matches func(name string) bool) {
	w.changed = slices.DeleteFunc(w.changed, matches)
	w.touched = slices.DeleteFunc(w.touched, matches)
}

// dropBuilt takes a build's artifacts out of w, and lists them in the receipt's Binding.
func (rec *recording) dropBuilt(ctx context.Context, w *writes, existedBefore func() map[string]bool) error {
	if !rec.command.Builds {
		return nil
	}
	var last Binding
	if previous := rec.command.Previous; previous != nil && previous.Binding != nil {
		last = *previous.Binding
	}
	rec.receipt.Binding.Built = last.Built
	untracked, err := rec.project.tree.Untracked(ctx, kit.SortedSet(w.changed, w.touched))
	if len(untracked) == 0 {
		return err
	}
	existed := existedBefore()
	built := kit.Keep(untracked, func(name string) bool {
		_, changed := slices.BinarySearch(w.changed, name)
		return rec.project.isBuilt(writtenFile{
			name: name, isNew: !existed[name], sameBytes: !changed,
			builtBefore: slices.Contains(last.Built, name), changedBefore: slices.Contains(last.ChangedPaths, name),
		})
	})
	w.drop(func(name string) bool {
		_, isBuilt := slices.BinarySearch(built, name)
		return isBuilt
	})
	rec.receipt.Binding.Built = MaskedPaths(kit.SortedSet(built, last.Built))
	return nil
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
		return kit.Among("build dist out obj target .next .gradle", folder) || strings.HasSuffix(folder, ".egg-info")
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
			return kit.Exists(p.tree.Abs(stem+".ts")) || kit.Exists(p.tree.Abs(stem+".tsx"))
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
