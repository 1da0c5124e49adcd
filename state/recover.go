package state

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// A Recovery is what Recover did.
type Recovery struct {
	Outcome
	// Damage is what was wrong; Lost is what could not be brought back.
	Damage, Lost []string
	// KeptIn is the folder that holds the damaged files.
	KeptIn string
}

// Recover repairs a damaged session and leaves a healthy one alone. If currentSHA256 is
// given, current.json must have that hash.
func (s *Session) Recover(ctx context.Context, currentSHA256 string) (*Recovery, error) {
	if _, _, err := s.load(); err != nil && !hasCode(err, codeDamaged) {
		return nil, err
	}
	release, err := s.lock(ctx, lockWait)
	if err != nil {
		return nil, err
	}
	defer release()
	stored, _ := lock.ReadFile(s.path(currentName))
	if currentSHA256 != "" && !strings.EqualFold(currentSHA256, hashOf(stored)) {
		return nil, refuse(Conflict, "CURRENT_HASH_MISMATCH", "%s does not have that SHA-256; leave the flag out", currentName)
	}
	r := &Recovery{Damage: []string{}, Lost: []string{}}
	var keep []string
	base, _, err := s.load()
	switch {
	case err == nil:
		err = checkGeneration(base, s.address.ExpectedGeneration)
	case hasCode(err, codeDamaged):
		r.Damage, keep = append(r.Damage, err.Error()), append(keep, currentName)
		base, err = s.rebuild(r)
	}
	if err != nil {
		return nil, err
	}
	found := s.inspect(base, base.encode(), true)
	for _, problem := range found.problems {
		if problem.Code == "PREVIOUS_INVALID" {
			keep = append(keep, previousName)
		}
		if problem.Code != "HISTORY_INVALID" || len(r.Damage) == 0 {
			r.Damage = append(r.Damage, problem.Summary)
		}
	}
	if len(r.Damage) == 0 {
		r.Outcome = Outcome{Generation: base.Generation, Event: Event{Summary: "the session is healthy"}}
		return r, nil
	}
	for _, name := range found.badFiles {
		keep = append(keep, filepath.Join(receiptsName, name))
	}
	if r.KeptIn, err = s.keepDamaged(base, keep); err != nil {
		return nil, writeFault(err)
	}
	if err := s.commitRepair(r, base, found); err != nil {
		return nil, err
	}
	for _, name := range found.badFiles {
		if err := s.disk.Remove(s.path(receiptsName, name)); err != nil {
			return nil, writeFault(err)
		}
	}
	return r, nil
}

// rebuild returns the newest state that previous.json and the history give.
func (s *Session) rebuild(recovery *Recovery) (*document, error) {
	previous, err := s.loadPrevious()
	if hasCode(err, codeNewer) {
		return nil, err
	}
	// previous.json proves how long the history must be: one commit longer.
	proof := previous != nil
	if !proof {
		previous = &document{}
	}
	needed := previous.Revision + 1
	r, err := s.replayHistory(previous, previous.HistoryBytes, toTheEnd)
	if err != nil {
		return nil, err
	}
	if r.checkReferences() != nil {
		r.document, r.broken = &document{}, true
	}
	if r.SessionID == "" {
		r.identity = s.newIdentity(nil, time.Now().UTC())
	}
	if err := s.checkOwner(r.document); err != nil {
		return nil, err
	}
	s.takeProject(r.document)
	onDisk := s.highestReceipt()
	if r.broken || !proof || r.Revision < needed || onDisk > r.Counters.Receipts+1 {
		recovery.Lost = append(recovery.Lost, fmt.Sprintf("whatever was written after generation %d, if anything; a once key that was first used since would run again", r.Generation))
		for _, e := range r.lost {
			recovery.Lost = append(recovery.Lost, fmt.Sprintf("generation %d: %s", e.Generation, e.Summary))
		}
		recovery.Lost = append(recovery.Lost, r.distrustPasses()...)
		r.topGeneration++ // the lost write may have shown the next one to a caller
	}
	r.Generation, r.Revision, r.Counters.Receipts = r.topGeneration, r.topRevision, max(r.Counters.Receipts, onDisk)
	return r.document, nil
}

// distrustPasses is for a state that may have lost a later failure.
func (d *document) distrustPasses() (lost []string) {
	for _, c := range d.Checks {
		if c.Run != nil && c.Run.Result == receipt.Pass && c.Run.Distrusted == "" {
			c.Run.Distrusted = "it passed before a repair, which may have lost a later run"
			lost = append(lost, fmt.Sprintf("the pass of %s, which is UNKNOWN until it is run again", c.label()))
		}
	}
	return lost
}

// highestReceipt returns the highest number that a file of any run has.
func (s *Session) highestReceipt() (highest int) {
	for _, dir := range []string{receiptsName, runsName} {
		found, _ := os.ReadDir(s.path(dir))
		for _, entry := range found {
			highest = max(highest, receiptNumber(receiptOfFile(entry.Name())))
		}
	}
	return highest
}

func receiptOfFile(name string) string {
	id, _, _ := strings.Cut(name, ".")
	return id
}

// keepDamaged copies files to a folder of their own before anything replaces them.
func (s *Session) keepDamaged(base *document, names []string) (dir string, err error) {
	for _, name := range names {
		data, err := os.ReadFile(s.path(name))
		if err != nil {
			continue // nothing is left to keep
		}
		dir = s.path(damagedName, fmt.Sprintf("generation-%d", base.Generation+1))
		err = inOrder(
			func() error { return s.makeFolder(s.path(damagedName)) },
			func() error { return s.makeFolder(dir) },
			func() error { return s.disk.Swap(filepath.Join(dir, filepath.Base(name)), data) },
			func() error { return s.disk.SyncDir(dir) },
		)
		if err != nil {
			return "", err
		}
	}
	return dir, nil
}

// commitRepair appends a checkpoint behind all that the history holds. Nothing there is
// overwritten, so a repair that is cut short can be run again.
func (s *Session) commitRepair(r *Recovery, base *document, found inspection) error {
	for _, id := range slices.Sorted(maps.Keys(found.badReceipts)) {
		r.Lost = append(r.Lost, fmt.Sprintf("the evidence of receipt %s; run or observe that again", id))
	}
	// This goes into previous.json too, so that no older copy can bring a pass back.
	for _, run := range base.runs() {
		run.Distrusted = cmp.Or(run.Distrusted, found.badReceipts[run.ReceiptID])
	}
	base.HistoryBytes = s.historySize()
	outcome, err := s.transact(base, base.encode(), "recover", func(t *transaction) error {
		t.checkpoint, t.alwaysRecorded, t.previousLast = true, true, true
		t.imported = []byte("\n") // it ends a torn last line
		t.did(fmt.Sprintf("repaired: %.2000s; lost: %.2000s", strings.Join(r.Damage, "; "), cmp.Or(strings.Join(r.Lost, "; "), "nothing")))
		return nil
	})
	if err == nil {
		r.Outcome = *outcome
	}
	return err
}
