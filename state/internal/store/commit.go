package store

import (
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Commit makes the edits durable, and reports whether there were any.
func (t *Transaction) Commit() (changed bool, err error) {
	if err := t.ValidateLimits(); err != nil {
		return false, err
	}
	if err := t.ValidateReferences(); err != nil {
		return false, fault.Request(fault.StateInconsistent, "that would leave the session inconsistent: %v", err)
	}
	// gc waits for the lock, but "git clean" does not. The folder may be another session's by now.
	if !t.lock.inPlace() {
		return false, t.store.Place.Absent()
	}
	if err := t.store.tidy(); err != nil {
		return false, fault.CannotWrite(err)
	}
	change := format.Diff(&t.Base.Content, &t.Content)
	if len(change) > 0 || t.AlwaysRecorded {
		// A session of release 2 is bound by its path alone, until its first change.
		if own := t.store.Place.Owner(); t.Owner.Binding != own.Binding {
			t.Owner.Binding = own.Binding
			change = format.Diff(&t.Base.Content, &t.Content)
		}
		return true, t.commit(change)
	}
	// Sync even without a change: success promises a durable state, and a killed writer may have left it unsynced.
	if err := t.store.Disk.SyncDir(t.store.Place.Dir()); err != nil {
		return false, fault.CannotWrite(err)
	}
	return false, nil
}

func (t *Transaction) commit(change format.Change) error {
	s := t.store
	lines := t.advance(change)
	if err := t.writeUpToCommitPoint(lines); err != nil {
		// Truncate the history, so that a repair cannot replay the failed write.
		_ = s.Disk.WriteAt(s.Path(place.HistoryName), t.Base.HistoryBytes, nil)
		return fault.CannotWrite(err)
	}
	// The new name of current.json survives a power cut only once its folder is synced.
	if err := s.Disk.SyncDir(s.Place.Dir()); err != nil {
		return fault.New(fault.WriteFault, fault.SyncFailed, "the change was made, but may not survive a power cut: %v", err).Try("status")
	}
	// The commit is durable. The remaining writes only help a repair or a reader, so they may fail.
	if t.previousLast {
		_ = s.Disk.Swap(s.Path(place.PreviousName), t.previousBytes())
	}
	_ = s.Disk.WriteAt(s.Path(place.StatusName), 0, format.StatusFile(t.Document))
	if aside := s.keep(t.Document, t.IsNew()); aside != "" {
		t.Remarks = append(t.Remarks, fault.Info(fault.CopySetAside,
			"the plan, notes and failures of an earlier session %s were kept, and are now in %s; to continue that one: devstate adopt --session ID FOLDER", t.SessionID, aside))
	}
	return nil
}

// advance gives the document its new position, and returns the lines that the history gains.
func (t *Transaction) advance(change format.Change) []byte {
	if !t.keepsGeneration {
		t.Generation++
	}
	t.Revision = t.Base.Revision + 1
	t.UpdatedAt = t.Event.At
	t.Event.Generation = t.Generation
	if t.checkpoint {
		change = format.Diff(&model.Content{}, &t.Content)
		t.HistoryFrom = t.Base.HistoryBytes + int64(len(t.preamble))
	}
	lines := slices.Concat(t.preamble, format.EncodeCommit(t.Event, t.Revision, t.checkpoint, change))
	t.HistoryBytes = t.Base.HistoryBytes + int64(len(lines))
	return lines
}

// writeUpToCommitPoint writes the receipts, the history and the states. Each is durable before anything refers to it.
func (t *Transaction) writeUpToCommitPoint(lines []byte) error {
	s := t.store
	history := s.Path(place.HistoryName)

	// The history and the state will pin the new receipts, so those come first.
	if err := s.writeReceiptFiles(t.Files); err != nil {
		return err
	}
	// The state will say how long the history is. This overwrites any line that a crash left.
	if err := s.Disk.WriteAt(history, t.Base.HistoryBytes, lines); err != nil {
		return err
	}
	if err := s.Disk.Sync(history); err != nil {
		return err
	}
	// At a checkpoint the history may be a new file, so its folder must be synced too.
	if t.checkpoint {
		if err := s.Disk.SyncNames(s.Place.Dir()); err != nil {
			return err
		}
	}
	// A repair rebuilds the new state from the old state and the new line.
	if !t.previousLast {
		if err := s.Disk.Swap(s.Path(place.PreviousName), t.previousBytes()); err != nil {
			return err
		}
	}
	// This is the commit point: readers see the old state before it, and the new one after.
	return s.Disk.Swap(s.Path(place.CurrentName), format.Encode(t.Document))
}

// previousBytes returns the contents of previous.json, always in the current format. An older devstate could
// otherwise "repair" an upgraded session back to its last state in the old format.
func (t *Transaction) previousBytes() []byte {
	if t.Base.Format == format.Current {
		return t.Base.Bytes
	}
	return format.Encode(t.Base.Document)
}

// tidy removes the temporary files of killed writers, and writes the guards that keep Git and formatters away.
func (s Store) tidy() error {
	for _, path := range entriesOf(s.Place.Dir(), isLeftover) {
		_ = s.Disk.Remove(path)
	}
	if s.Place.Site() == place.AtHome {
		return nil
	}
	return s.guard(s.Place.StoreDir())
}

func (s Store) guard(storeDir string) error {
	for _, guard := range place.MissingGuards(storeDir) {
		if err := s.Disk.Swap(guard.Path, []byte(guard.Text)); err != nil {
			return err
		}
	}
	return nil
}

func isLeftover(name string) bool {
	ofAState := strings.HasPrefix(name, "."+place.CurrentName) || strings.HasPrefix(name, "."+place.PreviousName)
	return ofAState && lock.IsTemporary(name)
}
