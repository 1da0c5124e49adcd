package state

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/lock"
)

const lockWait = 10 * time.Second

// An Outcome is what a write did.
type Outcome struct {
	Generation int
	Changed    bool
	Event      Event // as the history has it, or would if anything had changed
	// Remarks are things that the caller should know, though the write succeeded.
	Remarks []Diagnostic
	// Evidence is the FRESH checks on which an item was marked done.
	Evidence []Check
}

// A transaction is one write in the making. Its function edits the document and says what
// it did in the event.
type transaction struct {
	*document
	event   Event
	remarks []Diagnostic
	files   []receiptFile // on disk before the state names them
	// imported is history from another session, which goes in ahead of the event.
	imported []byte

	keepsGeneration bool // the start of a run: its end raises the generation
	alwaysRecorded  bool // the event matters even if the document stays the same
	checkpoint      bool
	// previousLast writes previous.json after the commit. In a new session it then tells a lost
	// current.json from an init that never ended; a repair that fails still has the old one.
	previousLast bool
}

func (t *transaction) did(summary string, itemIDs ...string) {
	t.event.Summary, t.event.ItemIDs = summary, itemIDs
}

// write runs edit on the newest state under the writer lock, and commits what it changed.
func (s *Session) write(ctx context.Context, operation string, edit func(*transaction) error) (*Outcome, error) {
	return s.writeWithin(ctx, lockWait, s.address.ExpectedGeneration, operation, edit)
}

func (s *Session) writeWithin(
	ctx context.Context, wait time.Duration, expected *int, operation string, edit func(*transaction) error,
) (*Outcome, error) {
	if !exists(s.path(lockName)) {
		// Taking the lock creates its file, which only a session of ours may get.
		if _, _, err := s.load(); err != nil {
			return nil, err
		}
	}
	release, err := s.lock(ctx, wait)
	if err != nil {
		return nil, err
	}
	defer release()
	old, data, err := s.load()
	if err != nil {
		return nil, err
	}
	if err := checkGeneration(old, expected); err != nil {
		return nil, err
	}
	return s.transact(old, data, operation, edit)
}

func (s *Session) lock(ctx context.Context, wait time.Duration) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	release, err = lock.Acquire(ctx, s.path(lockName))
	switch {
	case err == nil:
		return release, nil
	case ctx.Err() == nil:
		return nil, writeFault(err)
	case errors.Is(err, context.DeadlineExceeded):
		return nil, refuse(Busy, "WRITER_LOCK_BUSY",
			"another process has held the session's lock past the limit of 10 s; if it is stopped, resume or end it, then run the command again")
	}
	return nil, refuse(Busy, "INTERRUPTED", "%v while waiting for the session's lock", err)
}

func checkGeneration(d *document, expected *int) error {
	if expected == nil || *expected == d.Generation {
		return nil
	}
	return refuse(Conflict, "GENERATION_MISMATCH",
		"the session is at generation %d, not %d; read it again before you write", d.Generation, *expected).try("status", "--compact")
}

// transact needs the writer lock. data is old as it is stored, or nil for a new session.
func (s *Session) transact(old *document, data []byte, operation string, edit func(*transaction) error) (*Outcome, error) {
	if s.historySize() < old.HistoryBytes {
		return nil, damaged("%s is missing or cut short", historyName)
	}
	t := &transaction{document: new(document), event: Event{Operation: operation, At: time.Now().UTC()}}
	if t.previousLast = data == nil; data != nil {
		_ = json.Unmarshal(data, t.document) // a deep copy; it has been decoded once
	}
	if err := edit(t); err != nil {
		return nil, err
	}
	if err := t.checkLimits(); err != nil {
		return nil, err
	}
	if err := t.checkReferences(); err != nil {
		return nil, badRequest("STATE_INCONSISTENT", "that would leave the session inconsistent: %v", err)
	}
	if err := s.tidy(); err != nil {
		return nil, writeFault(err)
	}
	delta := diff(old, t.document)
	changed := !delta.empty() || t.alwaysRecorded
	if changed {
		if err := s.commit(t, old, data, delta); err != nil {
			return nil, err
		}
	} else if err := s.disk.SyncDir(s.dir); err != nil {
		// Success vouches for the state, and a killed writer may have left it unsynced.
		return nil, writeFault(err)
	}
	return &Outcome{Generation: t.Generation, Changed: changed, Event: t.event, Remarks: t.remarks}, nil
}

// commit writes in the order that docs/format.md derives: whatever current.json will name,
// then current.json, whose replacement is the commit point.
func (s *Session) commit(t *transaction, old *document, oldData []byte, delta change) error {
	if !t.keepsGeneration {
		t.Generation++
	}
	t.Revision, t.UpdatedAt, t.event.Generation = old.Revision+1, t.event.At, t.Generation
	if t.checkpoint {
		delta, t.HistoryFrom = diff(&document{}, t.document), old.HistoryBytes+int64(len(t.imported))
	}
	lines := slices.Concat(t.imported, record{Event: t.event, Revision: t.Revision, Checkpoint: t.checkpoint, Change: &delta}.encode())
	t.HistoryBytes = old.HistoryBytes + int64(len(lines))

	history := s.path(historyName)
	err := inOrder(
		func() error { return s.storeReceiptFiles(t.files) },
		func() error { return s.disk.WriteAt(history, old.HistoryBytes, lines) },
		func() error { return s.disk.Sync(history) },
		when(t.checkpoint, func() error { return s.disk.SyncDir(s.dir) }), // the history may be a new file
		when(!t.previousLast, func() error { return s.disk.Swap(s.path(previousName), oldData) }),
		func() error { return s.disk.Swap(s.path(currentName), t.encode()) },
	)
	if err != nil {
		_ = s.disk.WriteAt(history, old.HistoryBytes, nil) // so that no repair brings the refused write back
		return writeFault(err)
	}
	if err := s.disk.SyncDir(s.dir); err != nil {
		return refuse(WriteFault, "SYNC_FAILED", "the change was made, but may not survive a power cut: %v", err).try("status")
	}
	if t.previousLast {
		_ = s.disk.Swap(s.path(previousName), old.encode())
	}
	_ = s.disk.WriteAt(s.path(statusName), 0, t.statusFile())
	return nil
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func when(condition bool, step func() error) func() error {
	if condition {
		return step
	}
	return func() error { return nil }
}

func isLeftover(name string) bool {
	return (strings.HasPrefix(name, "."+currentName) || strings.HasPrefix(name, "."+previousName)) && lock.IsTemporary(name)
}

// tidy removes what killed writers left, and keeps the sessions out of Git.
func (s *Session) tidy() error {
	for _, path := range entriesOf(s.dir, isLeftover) {
		_ = s.disk.Remove(path)
	}
	path := filepath.Join(s.storeDir(), ".gitignore")
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return nil
	}
	return s.disk.Swap(path, []byte("*\n!/"+configName+"\n"))
}

// create makes the session's folder and takes its lock. It returns the state that is there,
// or an empty one and no data.
func (s *Session) create(ctx context.Context) (d *document, data []byte, release func(), err error) {
	if _, _, err := s.load(); err != nil && !hasCode(err, codeAbsent) {
		return nil, nil, nil, err
	}
	if err := s.makeFolders(); err != nil {
		return nil, nil, nil, writeFault(err)
	}
	if release, err = s.lock(ctx, lockWait); err != nil {
		return nil, nil, nil, err
	}
	if d, data, err = s.load(); hasCode(err, codeAbsent) {
		d, err = &document{}, nil
	}
	if err == nil {
		err = checkGeneration(d, s.address.ExpectedGeneration)
	}
	if err != nil {
		release()
		return nil, nil, nil, err
	}
	return d, data, release, nil
}

// makeFolders syncs even those that exist, since a killed process may have made them.
func (s *Session) makeFolders() error {
	folders := []string{s.dir}
	for parent := filepath.Dir(s.dir); parent != folders[0] && (!exists(parent) || !s.rooted() && parent != s.project); parent = filepath.Dir(parent) {
		folders = slices.Insert(folders, 0, parent)
	}
	for _, dir := range folders {
		if err := s.makeFolder(dir); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) makeFolder(dir string) error {
	if err := s.disk.Mkdir(dir); err != nil {
		return err
	}
	return s.disk.SyncDir(filepath.Dir(dir))
}
