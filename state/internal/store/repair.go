package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// A Repair reports what Store.Repair found and did. If Damage is empty, nothing was written.
type Repair struct {
	Generation   int
	Event        model.Event
	Damage, Lost []string
	// KeptIn is the folder that holds the damaged files.
	KeptIn string
}

// Repair repairs a damaged session, and leaves a healthy session alone. If currentSHA256 is given, current.json
// must have that hash.
func (s Store) Repair(ctx context.Context, currentSHA256 string, expectedGeneration *int) (*Repair, error) {
	if _, err := s.Load(); err != nil && !fault.Has(err, fault.StateDamaged) {
		return nil, err
	}
	s, held, err := s.lockForWriting(ctx, lockWait, mayLend)
	if err != nil {
		return nil, err
	}
	defer held.release()
	stored, _ := lock.ReadFile(s.Path(place.CurrentName))
	if currentSHA256 != "" && !strings.EqualFold(currentSHA256, model.Hash(stored)) {
		return nil, fault.New(fault.Conflict, fault.CurrentHashMismatch, "%s does not have that SHA-256; leave the flag out", place.CurrentName)
	}
	r := repairer{Store: s, lock: held}
	if err := r.diagnose(expectedGeneration); err != nil {
		return nil, err
	}
	if len(r.report.Damage) == 0 {
		return &Repair{Generation: r.base.Generation}, nil
	}
	if err := r.keepDamagedFiles(); err != nil {
		return nil, fault.CannotWrite(err)
	}
	if err := r.commit(); err != nil {
		return nil, err
	}
	for _, name := range r.found.badFiles {
		if err := s.Disk.Remove(s.Path(place.ReceiptsName, name)); err != nil {
			return nil, fault.CannotWrite(err)
		}
	}
	return &r.report, nil
}

// Salvage returns the session's document. If current.json is damaged, it returns what recover would make of the
// other files, so that the session's failures still count for related chats. It writes nothing.
func (s Store) Salvage() (*model.Document, error) {
	loaded, err := s.Load()
	if err == nil {
		return loaded.Document, nil
	}
	r := repairer{Store: s.pinned()}
	if !fault.Has(err, fault.StateDamaged) || r.rebuild() != nil || !r.Place.Holds(r.base.Owner) {
		return nil, err
	}
	return r.base, nil
}

type repairer struct {
	Store
	lock   *heldLock
	report Repair
	// base is the newest document that can be read or rebuilt.
	base  *model.Document
	found Inspection
	// damagedFiles are relative to the session's folder.
	damagedFiles []string
}

func (r *repairer) diagnose(expectedGeneration *int) error {
	loaded, err := r.Load()
	rebuilt := fault.Has(err, fault.StateDamaged)
	switch {
	case rebuilt:
		r.report.Damage = append(r.report.Damage, err.Error())
		r.damagedFiles = append(r.damagedFiles, place.CurrentName)
		err = r.rebuild()
	case err == nil:
		r.base = loaded.Document
		err = ExpectGeneration(r.base, expectedGeneration)
	}
	if err != nil {
		return err
	}
	r.found = r.Inspect(r.baseState(), true)
	for _, problem := range r.found.Problems {
		if problem.Code == fault.PreviousInvalid {
			r.damagedFiles = append(r.damagedFiles, place.PreviousName)
		}
		// Other damage explains why the history does not lead to this state.
		if problem.Code != fault.HistoryInvalid || len(r.report.Damage) == 0 {
			r.report.Damage = append(r.report.Damage, problem.Summary)
		}
	}
	for _, name := range r.found.badFiles {
		r.damagedFiles = append(r.damagedFiles, filepath.Join(place.ReceiptsName, name))
	}
	return nil
}

func (r *repairer) baseState() *State {
	return &State{Document: r.base, Format: format.Current, Bytes: format.Encode(r.base), Place: place.Locate(r.Place, r.base.Owner)}
}

// rebuild sets base to the newest document that previous.json and the history yield.
func (r *repairer) rebuild() error {
	previous, err := r.loadPrevious()
	if fault.Has(err, fault.FormatNewer) {
		return err
	}
	rebuilder, from := new(format.Rebuilder), int64(0)
	if previous != nil {
		rebuilder, from = format.RebuildFrom(previous.Bytes), previous.HistoryBytes
	}
	if err := r.scanHistory(from, format.ToTheEnd, rebuilder.Add); err != nil {
		return err
	}
	d := rebuilder.Document()
	if d.ValidateReferences() != nil {
		d = &model.Document{}
		rebuilder.Broken = true
	}
	if d.SessionID == "" {
		d.Identity = model.Identity{SessionID: r.Place.ID(), CreatedAt: r.Now().UTC(), Owner: r.Place.Owner()}
	}
	if err := r.Place.Admit(d.Identity); err != nil {
		return err
	}
	// Only previous.json proves how long the history must be: one commit longer than itself.
	reachesTheEnd := previous != nil && d.Revision > previous.Revision
	highestReceipt := r.highestReceipt()
	generation := rebuilder.TopGeneration
	if rebuilder.Broken || !reachesTheEnd || highestReceipt > d.Counters.Receipts+1 {
		r.noteLosses(d, rebuilder.Lost)
		generation++ // a lost write may have shown the next one to its caller
	}
	d.Generation = generation
	d.Revision = rebuilder.TopRevision
	d.Counters.Receipts = max(d.Counters.Receipts, highestReceipt)
	r.base = d
	return nil
}

func (r *repairer) noteLosses(d *model.Document, events []model.Event) {
	lost := []string{fmt.Sprintf("whatever was written after generation %d, if anything; a once key that was first used since would run again", d.Generation)}
	for _, event := range events {
		lost = append(lost, fmt.Sprintf("generation %d: %s", event.Generation, event.Summary))
	}
	r.report.Lost = slices.Concat(r.report.Lost, lost, d.DistrustPasses())
}

// highestReceipt returns the highest receipt number among the files in receipts/ and runs/.
func (s Store) highestReceipt() int {
	highest := 0
	for _, dir := range []string{place.ReceiptsName, place.RunsName} {
		for _, path := range entriesOf(s.Path(dir), everyName) {
			highest = max(highest, model.ReceiptNumber(format.ReceiptOfFile(filepath.Base(path))))
		}
	}
	return highest
}

// keepDamagedFiles copies the damaged files to a folder of their own before anything replaces them.
func (r *repairer) keepDamagedFiles() error {
	dir := r.Path(place.DamagedName, fmt.Sprintf("generation-%d", r.base.Generation+1))
	for _, name := range r.damagedFiles {
		data, err := os.ReadFile(r.Path(name))
		if err != nil {
			continue // nothing is left to keep
		}
		if err := r.makeFolder(filepath.Dir(dir)); err != nil {
			return err
		}
		if err := r.makeFolder(dir); err != nil {
			return err
		}
		if err := r.Disk.Swap(filepath.Join(dir, filepath.Base(name)), data); err != nil {
			return err
		}
		if err := r.Disk.SyncDir(dir); err != nil {
			return err
		}
		r.report.KeptIn = dir
	}
	return nil
}

// commit appends a checkpoint at the very end of the history. It overwrites no line, so an interrupted repair can
// be run again.
func (r *repairer) commit() error {
	for _, id := range slices.Sorted(maps.Keys(r.found.badReceipts)) {
		r.report.Lost = append(r.report.Lost, fmt.Sprintf("the evidence of receipt %s; run or observe that again", id))
	}
	// Distrust the receipts in the base too: it becomes previous.json, which must not bring a pass back.
	for _, ref := range r.base.RunRefs() {
		ref.Distrusted = cmp.Or(ref.Distrusted, r.found.badReceipts[ref.ReceiptID])
	}
	r.base.HistoryBytes = r.historySize()
	t := r.newTransaction(r.lock, r.baseState(), "recover")
	t.checkpoint = true
	t.AlwaysRecorded = true
	t.previousLast = true
	t.preamble = []byte("\n") // this ends a torn last line
	t.Did(fmt.Sprintf("repaired: %.2000s; lost: %.2000s", strings.Join(r.report.Damage, "; "), cmp.Or(strings.Join(r.report.Lost, "; "), "nothing")))
	if _, err := t.Commit(); err != nil {
		return err
	}
	r.report.Generation = t.Generation
	r.report.Event = t.Event
	return nil
}
