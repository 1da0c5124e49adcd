package receipt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
)

// maxReports is how many files --junit may name.
const maxReports = 50_000

// A reportWatch tells the JUnit files of one run from those that were there before it.
type reportWatch struct {
	project *Project
	// term is a file, a folder or a glob.
	term    string
	written map[string]func() bool
}

func (p *Project) watchReports(term string) reportWatch {
	w := reportWatch{project: p, term: term, written: map[string]func() bool{}}
	files, _ := w.files()
	for _, file := range files {
		w.written[file] = tree.Watch(file)
	}
	return w
}

func isGlob(term string) bool { return strings.ContainsAny(term, "*?[{") }

// files returns those that the term names now, by their absolute paths.
func (w reportWatch) files() (files []string, err error) {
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
		path := filepath.Join(folder, name)
		if entry.IsDir() {
			inside, err := reportWatch{project: w.project, term: filepath.ToSlash(path)}.files()
			files = append(files, inside...)
			return err
		}
		if entry.Type().IsRegular() && filepath.Ext(name) == ".xml" {
			files = append(files, path)
		}
		return nil
	}, doublestar.WithNoFollow())
	return slices.Compact(slices.Sorted(slices.Values(files))), err
}

// read adds up the reports of a run. An error says why they cannot be believed.
func (w reportWatch) read(started time.Time) (*testrun.Summary, error) {
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	isOneFile := slices.Equal(files, []string{w.project.tree.Abs(w.term)})
	var reports testrun.Reports
	for _, file := range files {
		// A report that was copied into place with its old time is not this run's either.
		info, err := os.Stat(file)
		if written := w.written[file]; err != nil || written != nil && !written() || info.ModTime().Before(started.Add(-tree.SettleTime)) {
			continue
		}
		err = addReport(&reports, file)
		if err != nil && (isOneFile || !errors.Is(err, testrun.ErrOtherDocument)) {
			return nil, fmt.Errorf("the JUnit file %s cannot be read: %w", w.project.shortName(file), err)
		}
	}
	if reports.Summary() == nil {
		return nil, errors.New("this run did not write the JUnit file " + w.term)
	}
	return reports.Summary(), nil
}

func addReport(reports *testrun.Reports, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return reports.Add(file)
}

// refuseHiddenSources is for a term so wide that more than reports would leave the scope with it.
func (w reportWatch) refuseHiddenSources(ctx context.Context) error {
	if info, err := os.Stat(w.project.tree.Abs(w.term)); err == nil && !info.IsDir() {
		return nil
	}
	hidden, err := w.project.tree.Snapshot(ctx, tree.Scope{Only: []string{w.term}})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(hidden.Paths())) {
		// Surefire and Gradle put text and binary results beside their XML.
		isReport := hasExtension(name, ".txt .bin .idx .dump .dumpstream") ||
			hasExtension(name, ".xml") && !errors.Is(addReport(&testrun.Reports{}, w.project.tree.Abs(name)), testrun.ErrOtherDocument)
		if !isReport {
			return fmt.Errorf("--junit %s also takes %s out of the scope, which is no report; name the reports alone", w.term, name)
		}
	}
	return nil
}
