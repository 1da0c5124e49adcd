package tree

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
)

// A blob is a file as a commit has it. Its name is relative to where Git runs.
type blob struct{ mode, id, name string }

// Git's modes, besides that of a plain file.
const (
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// parseBlob reads a line of ls-tree: mode, type, id, a tab and the name.
func parseBlob(line string) blob {
	head, name, _ := strings.Cut(line, "\t")
	mode, rest, _ := strings.Cut(head, " ")
	_, id, _ := strings.Cut(rest, " ")
	return blob{mode: mode, id: id, name: name}
}

// parseStaged reads a line of ls-files -v --stage: tag, mode, id, stage, a tab and the name.
func parseStaged(line string) (tag string, staged blob) {
	head, name, _ := strings.Cut(line, "\t")
	tag, rest, _ := strings.Cut(head, " ")
	mode, rest, _ := strings.Cut(rest, " ")
	id, _, _ := strings.Cut(rest, " ")
	return tag, blob{mode: mode, id: id, name: name}
}

// A pair is a file of the project, with what a commit has at its path.
type pair struct {
	path      string
	file      *entry
	committed blob
}

// unequalPairs returns the paths of the files that are not their blobs, as they are or as Git converts them.
func (t *Tree) unequalPairs(ctx context.Context, w git.Checkout, pairs []pair) (unequal []string, err error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	settings, err := settingsOf(ctx, w)
	if err != nil {
		return nil, err
	}
	disk := diskOf(settings, pairs)
	isEqual := make([]bool, len(pairs))
	err = parallel(ctx, len(pairs), func(i int) { isEqual[i] = disk.fits(pairs[i]) && t.isVerbatim(pairs[i]) })
	if err != nil {
		return nil, err
	}
	var mayBeConverted []pair
	for i, p := range pairs {
		if !isEqual[i] && disk.fits(p) && p.file.kind != link {
			mayBeConverted = append(mayBeConverted, p)
		}
	}
	converted, err := t.converted(ctx, w, mayBeConverted)
	if err != nil {
		return nil, err
	}
	for i, p := range pairs {
		if !isEqual[i] && !converted[p.path] || t.hasMoved(p) {
			unequal = append(unequal, p.path)
		}
	}
	return unequal, nil
}

// hasMoved reports a file that was written since the scan, so that other bytes were compared than judged.
func (t *Tree) hasMoved(p pair) bool {
	path, name := splitPath(p.path)
	dir, err := openFolder(t.Abs(path))
	if err != nil {
		return true
	}
	defer dir.close()
	now, _ := t.statEntry(dir, path, name)
	return now != p.file.stamp
}

// A disk says what a checkout cannot have, and so is not asked of it.
type disk struct{ lacksLinks, lacksExecutableBit bool }

// diskOf does not take core.fileMode at its word, since that also hides a chmod. A file system without
// the bit calls every file executable.
func diskOf(settings gitSettings, pairs []pair) disk {
	hasPlainFile := slices.ContainsFunc(pairs, func(p pair) bool { return p.file.kind == regular })
	return disk{
		lacksLinks:         slices.Contains(settings.values("core.symlinks"), "false"),
		lacksExecutableBit: runtime.GOOS == "windows" || !settings.mayBeOn("core.filemode") && !hasPlainFile,
	}
}

// fits reports whether the file is of its blob's kind.
func (d disk) fits(p pair) bool {
	isFile := p.file.kind == regular || p.file.kind == executable
	switch p.committed.mode {
	case submoduleMode:
		return false
	case linkMode:
		return p.file.kind == link || isFile && d.lacksLinks
	}
	return isFile && (d.lacksExecutableBit || (p.file.kind == executable) == (p.committed.mode == executableMode))
}

func (t *Tree) isVerbatim(p pair) bool {
	path := verbatim(t.Abs(p.path))
	if p.file.kind == link {
		target, err := os.Readlink(path)
		return err == nil && p.committed.is(strings.NewReader(filepath.ToSlash(target)), int64(len(target)))
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return p.committed.is(file, p.file.stamp.size)
}

// is reports whether Git would give these bytes the blob's id.
func (b blob) is(contents io.Reader, size int64) bool {
	sum := sha1.New()
	if len(b.id) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	return digestOf(sum, io.LimitReader(contents, size)) == b.id
}

// digestOf returns "" if the bytes cannot be read.
func digestOf(sum hash.Hash, contents io.Reader) string {
	buffer := readBuffers.Get().(*[128 << 10]byte)
	defer readBuffers.Put(buffer)
	if _, err := io.CopyBuffer(sum, contents, buffer[:]); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// converted returns the paths of the files that Git would store as their blobs, as with other line ends.
func (t *Tree) converted(ctx context.Context, w git.Checkout, pairs []pair) (map[string]bool, error) {
	if len(pairs) == 0 || t.RunsNoFilter {
		return nil, nil
	}
	var lines, names strings.Builder
	for _, p := range pairs {
		fmt.Fprintf(&lines, "\"%s\"\n", pathEscapes.Replace(t.fromTop(w, p.path)))
		names.WriteString(p.committed.name + "\x00")
	}
	// Given an absolute path, Git would also obey attributes from above the repository.
	ids, err := git.Checkout{Dir: w.Top, Top: w.Top}.Output(ctx, lines.String(), "hash-object", "--stdin-paths")
	if err != nil {
		return nil, err
	}
	attributes, err := w.Output(ctx, names.String(), "check-attr", "-z", "--stdin", "filter", "ident")
	if err != nil {
		return nil, err
	}
	const fieldsPerFile = 6 // path, attribute and value, twice
	storedAs, answers := strings.Fields(ids), strings.Split(attributes, "\x00")
	if len(storedAs) != len(pairs) || len(answers) < fieldsPerFile*len(pairs) {
		return nil, fmt.Errorf("git did not answer for each of %d files", len(pairs))
	}
	converted := map[string]bool{}
	for i, p := range pairs {
		// A filter or $Id$ may drop text on the way in, and so hide an edit. Git LFS keeps a hash of every byte.
		filter, ident := answers[fieldsPerFile*i+2], answers[fieldsPerFile*i+5]
		losesNothing := slices.Contains([]string{"unspecified", "unset", "lfs"}, filter) && ident != "set"
		converted[p.path] = storedAs[i] == p.committed.id && (losesNothing || t.isCheckedOut(ctx, w, p))
	}
	return converted, nil
}

func (t *Tree) fromTop(w git.Checkout, path string) string {
	relative, _ := filepath.Rel(w.Top, t.Abs(path))
	return filepath.ToSlash(relative)
}

// isCheckedOut reports whether a checkout would give the file the bytes that it has.
func (t *Tree) isCheckedOut(ctx context.Context, w git.Checkout, p pair) bool {
	checkedOut := sha256.New()
	err := git.Checkout{Dir: w.Top, Top: w.Top}.Stream(ctx, nil, checkedOut, "cat-file", "--filters", "--path="+t.fromTop(w, p.path), p.committed.id)
	if err != nil {
		return false
	}
	file, err := os.Open(verbatim(t.Abs(p.path)))
	if err != nil {
		return false
	}
	defer file.Close()
	return digestOf(sha256.New(), file) == hex.EncodeToString(checkedOut.Sum(nil))
}
