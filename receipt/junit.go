package receipt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
)

// maxReports is how many files --junit may name.
const maxReports = 50_000

// A reportWatch tells the JUnit files that a run wrote from the files that were already there.
type reportWatch struct {
	project *Project
	// term is a file, a folder or a glob.
	term    string
	written map[string]func() bool
	// since is the earliest mtime of a report of this run.
	since time.Time
}

// noteExisting remembers the files that are there before the run.
func (w *reportWatch) noteExisting() {
	w.written = map[string]func() bool{}
	files, _ := w.files()
	for _, file := range files {
		w.written[file] = tree.Watch(file)
	}
}

func isGlob(term string) bool { return strings.ContainsAny(term, "*?[{") }

// files returns the absolute paths of the files that the term names now.
func (w *reportWatch) files() (files []string, err error) {
	if w.term == "" {
		return nil, nil
	}
	folder, pattern := w.project.tree.Abs(w.term), "**/*.xml"
	switch info, err := os.Stat(folder); {
	case err == nil && info.Mode().IsRegular():
		return []string{folder}, nil
	case err != nil && isGlob(w.term):
		folder, pattern = doublestar.SplitPattern(w.term)
		folder = w.project.tree.Abs(folder)
	}
	err = doublestar.GlobWalk(os.DirFS(folder), pattern, func(name string, entry fs.DirEntry) error {
		if len(files) == maxReports {
			return fmt.Errorf("--junit %s names more than %d files", w.term, maxReports)
		}
		file := filepath.Join(folder, name)
		if entry.IsDir() {
			inside, err := (&reportWatch{project: w.project, term: filepath.ToSlash(file)}).files()
			files = append(files, inside...)
			return err
		}
		if entry.Type().IsRegular() && filepath.Ext(name) == ".xml" {
			files = append(files, file)
		}
		return nil
	}, doublestar.WithNoFollow())
	return kit.SortedSet(files), err
}

// read adds up the reports of a run. An error says why the reports cannot be believed.
func (w *reportWatch) read() (*testrun.Summary, error) {
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	isOneFile := slices.Equal(files, []string{w.project.tree.Abs(w.term)})
	var reports testrun.Reports
	for _, file := range files {
		if !w.isFromRun(file) {
			continue
		}
		err := addReport(&reports, file)
		if err != nil && (isOneFile || !errors.Is(err, testrun.ErrOtherDocument)) {
			return nil, fmt.Errorf("the JUnit file %s cannot be read: %w", w.project.shortName(file), err)
		}
	}
	if reports.Summary() == nil {
		return nil, errors.New("this run did not write the JUnit file " + w.term)
	}
	return reports.Summary(), nil
}

// isFromRun reports whether the run wrote the file. A report that was copied into place with its old mtime
// does not count.
func (w *reportWatch) isFromRun(file string) bool {
	if written := w.written[file]; written != nil && !written() {
		return false
	}
	info, err := os.Stat(file)
	return err == nil && !info.ModTime().Before(w.since)
}

func addReport(reports *testrun.Reports, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return reports.Add(file)
}

// refuseHiddenSources returns an error if the term matches a file that is no report of this run. All that
// the term matches leaves the scope, so an edit of that file would go unseen.
func (w *reportWatch) refuseHiddenSources(ctx context.Context) error {
	if info, err := os.Stat(w.project.tree.Abs(w.term)); err == nil && !info.IsDir() {
		return nil
	}
	hidden, err := w.project.tree.Snapshot(ctx, tree.Scope{Only: []string{w.term}})
	if err != nil {
		return err
	}
	paths := hidden.Paths()
	names := slices.Sorted(maps.Keys(paths))
	untracked, err := w.project.tree.Untracked(ctx, names)
	if err != nil {
		return err
	}
	for _, name := range names {
		file := w.project.tree.Abs(name)
		_, isUntracked := slices.BinarySearch(untracked, name)
		isReport := standsBesideReports(name, paths) ||
			hasExtension(name, ".xml") && !errors.Is(addReport(&testrun.Reports{}, file), testrun.ErrOtherDocument)
		// A tracked file that the run left alone may be a fixture, whatever it looks like.
		if !isReport || !isUntracked && !w.isFromRun(file) {
			return fmt.Errorf("--junit %s also takes %s out of the scope, which is no report of this run; name the reports alone", w.term, name)
		}
	}
	return nil
}

// standsBesideReports reports a file that a build tool writes next to its reports: Surefire's texts and dumps,
// and Gradle's binary results.
func standsBesideReports(name string, others map[string]bool) bool {
	folder, base := path.Split(name)
	switch path.Ext(base) {
	case ".txt":
		class := strings.TrimSuffix(strings.TrimSuffix(base, ".txt"), "-output")
		return others[folder+"TEST-"+class+".xml"]
	case ".bin", ".idx":
		return path.Base(folder) == "binary"
	}
	return hasExtension(name, ".dump .dumpstream") && strings.HasSuffix(folder, "-reports/")
}
