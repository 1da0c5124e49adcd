package state

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
)

// Bounds on what is read from a folder that may come from anywhere.
const (
	maxForeignState = 256 << 20
	maxForeignFile  = 32 << 20
)

// A foreignFolder is a session's folder as untrusted input: no name in it, and no link, can
// lead outside it.
type foreignFolder struct{ *os.Root }

func (f foreignFolder) open(name string, limit int64) (*os.File, error) {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return f.Open(name)
}

func (f foreignFolder) read(name string, limit int64) ([]byte, error) {
	file, err := f.open(name, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// An inheritance is what an adoption brings along.
type inheritance struct {
	*document
	origin   Origin
	history  []Event
	files    []receiptFile
	receipts []*receipt.Receipt // those of the checks, for the names of changed files
	remarks  []Diagnostic
	project  string // where the source's project was, if it says
}

// readSession takes a session of our own format.
func readSession(folder foreignFolder, d *document) *inheritance {
	heir := &inheritance{document: d, origin: Origin{SessionID: d.SessionID, Generation: d.Generation}}
	if d.Owner.Project != "" {
		heir.project = resolve(folder.Name(), d.Owner.Project)
	}
	pins := map[string]string{}
	history, err := folder.open(historyName, toTheEnd)
	if err == nil {
		defer history.Close()
		later := 0
		err = scanHistory(history, 0, toTheEnd, func(line historyLine) {
			if line.record == nil {
				return
			}
			switch n := receiptNumber(line.ReceiptID); {
			case line.end > d.HistoryBytes:
				later += min(max(line.Revision-d.Revision, 0), 1)
			case line.ReceiptID == "" || n > 0 && n <= d.Counters.Receipts:
				if heir.history = append(heir.history, line.Event); line.ReceiptSHA256 != "" {
					pins[line.ReceiptID] = line.ReceiptSHA256
				}
			}
		})
		if later > 1 {
			heir.distrustPasses()
			heir.remark("the source has changed since its state was read, or that is an old copy; every pass is UNKNOWN here")
		}
	}
	if err != nil {
		heir.remark("its history could not be read: %v", err)
	}
	for _, run := range d.runs() {
		if run.pinned() {
			pins[run.ReceiptID] = run.SHA256
		}
	}
	heir.takeReceipts(folder, pins)
	source := &Session{dir: folder.Name()}
	for _, c := range d.Checks {
		heir.noteUnfinished(source, folder, c.Run, c.label())
	}
	for _, e := range d.Effects {
		heir.noteUnfinished(source, folder, e.Run, "once "+e.Key)
	}
	return heir
}

func (heir *inheritance) remark(format string, args ...any) {
	heir.remarks = append(heir.remarks, warning("ADOPT_REMARK", format, args...))
}

func (heir *inheritance) noteUnfinished(source *Session, folder foreignFolder, r *run, what string) {
	if !r.unfinished() {
		return
	}
	// The probe goes by path, so the name must first be known to stay inside the folder.
	if info, err := folder.Stat(filepath.Join(runsName, r.ReceiptID+".lock")); err == nil && info.Mode().IsRegular() && source.live(r) {
		heir.remark("%s was still running in the source, for %s; its result will go there, and it is UNKNOWN here", what, time.Since(r.StartedAt).Round(time.Second))
	} else {
		heir.remark("%s was running or interrupted in the source, and has no result; it is UNKNOWN here", what)
	}
}

// takeReceipts takes only files that match their hashes.
func (heir *inheritance) takeReceipts(folder foreignFolder, pins map[string]string) {
	problems, ofCheck := map[string]string{}, map[string]bool{}
	for _, c := range heir.Checks {
		if c.Run != nil {
			ofCheck[c.Run.ReceiptID] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(pins)) {
		name := id + receiptSuffix
		data, err := folder.read(filepath.Join(receiptsName, name), maxForeignFile)
		var r *receipt.Receipt
		if err == nil {
			r, err = parseReceipt(data, id, pins[id])
		}
		if err == nil {
			err = schemas.Validate("receipt", data)
		}
		if err == nil && !staysInProject(r) {
			err = errors.New("it names files outside the project")
		}
		if err != nil {
			problems[id] = fmt.Sprintf("receipt %s could not be adopted: %v", id, err)
			continue
		}
		if heir.files = append(heir.files, fileOf(name, data)); ofCheck[id] {
			heir.receipts = append(heir.receipts, r)
		}
		for name, log := range logsOf(r) {
			if !heir.takeLog(folder, name, log) && ofCheck[id] {
				heir.remark("the log %s is missing or damaged in the source", name)
			}
		}
	}
	for _, run := range heir.runs() {
		if problem := problems[run.ReceiptID]; problem != "" && run.pinned() {
			run.Distrusted = problem
			heir.remark("%s", problem)
		}
	}
}

// takeLog reads a log twice, to check it now and to copy it later, so that only one is in
// memory at a time.
func (heir *inheritance) takeLog(folder foreignFolder, name string, log receipt.Log) (whole bool) {
	if log.Bytes == 0 {
		return true
	}
	read := func() ([]byte, error) {
		data, err := folder.read(filepath.Join(receiptsName, name), maxForeignFile)
		if err == nil && hashOf(data) != log.SHA256 {
			err = fmt.Errorf("the log %s %w", name, errEdited)
		}
		return data, err
	}
	if _, err := read(); err != nil {
		return false
	}
	heir.files = append(heir.files, receiptFile{name, read})
	return true
}

// staysInProject reports whether judging r reads only files of the project.
func staysInProject(r *receipt.Receipt) bool {
	paths := slices.Concat(r.Terms.Only, r.Terms.Also, r.Terms.Artifacts)
	if r.Binding != nil {
		for _, artifact := range r.Binding.Artifacts {
			paths = append(paths, artifact.Path)
		}
	}
	return r.Terms.OuterRoot == "" && !slices.ContainsFunc(paths, func(path string) bool { return !isLocalGlob(path) })
}

// confine makes sure that nothing outside the project is read on the source's say-so.
func (heir *inheritance) confine() {
	for _, f := range heir.observedFiles() {
		if !isLocalGlob(f.Path) && f.SHA256 != "" {
			f.SHA256, f.Run = "", nil
			heir.remark("%s lies outside the project, so it is not read until you observe it", f.Path)
		}
	}
	for i := range heir.Checks {
		c := &heir.Checks[i]
		if !staysInProject(&receipt.Receipt{Terms: c.Terms}) {
			c.Terms = receipt.Terms{}
			heir.remark("the terms of %s named files outside the project, and were reset", c.label())
		}
	}
}
