package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

const maxOrphansNamed = 100

// An Inspection lists the damage in a session whose current.json is intact.
type Inspection struct {
	Problems []fault.Diagnostic
	// badReceipts says, by id, why a receipt that the state pins cannot be relied on.
	badReceipts map[string]string
	// badFiles are the names in receipts/ that differ from their hashes.
	badFiles []string
}

// Inspect checks the session's files against their schemas and each other. If full is set, it also reads every log
// and every earlier receipt.
func (s Store) Inspect(state *State, full bool) Inspection {
	s = s.At(state.Place)
	found := Inspection{badReceipts: map[string]string{}}
	if err := format.ValidateState(state.Bytes); err != nil {
		found.Problems = append(found.Problems, fault.Problem(fault.StateInvalid, "%s breaks its schema %v", place.CurrentName, err))
	}
	_, err := s.loadPrevious()
	notYetWritten := place.IsMissing(err) && state.Revision <= 1
	if err != nil && !notYetWritten {
		found.Problems = append(found.Problems, fault.Problem(fault.PreviousInvalid, "%s is missing or damaged", place.PreviousName))
	}
	if !s.historyLeadsTo(state.Document) {
		found.Problems = append(found.Problems, fault.Problem(fault.HistoryInvalid, "%s is damaged: it does not lead to the present state", place.HistoryName))
	}
	receipts := s.pinnedReceipts(state.Document, full)
	for _, id := range slices.Sorted(maps.Keys(receipts)) {
		s.inspectReceipt(&found, receipts[id], full)
	}
	return found
}

func (s Store) historyLeadsTo(d *model.Document) bool {
	var rebuilder format.Rebuilder
	err := s.scanHistory(d.HistoryFrom, d.HistoryBytes, rebuilder.Add)
	return err == nil && !rebuilder.Broken && bytes.Equal(format.Encode(rebuilder.Document()), format.Encode(d))
}

type pinnedReceipt struct {
	id, sha256 string
	// reliedOn means that the state pins the receipt, and not only the history.
	reliedOn bool
}

func (s Store) pinnedReceipts(d *model.Document, withEarlier bool) map[string]pinnedReceipt {
	receipts := map[string]pinnedReceipt{}
	if withEarlier {
		_ = s.ReadHistory(d, func(line format.Line) {
			if line.Record != nil && line.ReceiptSHA256 != "" && model.ReceiptNumber(line.ReceiptID) > 0 {
				receipts[line.ReceiptID] = pinnedReceipt{id: line.ReceiptID, sha256: line.ReceiptSHA256}
			}
		})
	}
	for _, ref := range d.RunRefs() {
		if ref.Pinned() {
			receipts[ref.ReceiptID] = pinnedReceipt{id: ref.ReceiptID, sha256: ref.SHA256, reliedOn: true}
		}
	}
	return receipts
}

// Orphans returns warnings for the files in receipts/ that belong to no run of this session. Such files are
// harmless: an interrupted write can leave them.
func (s Store) Orphans(d *model.Document) []fault.Diagnostic {
	owned := map[string]bool{}
	for _, id := range slices.AppendSeq(s.liveRuns(), maps.Keys(s.pinnedReceipts(d, true))) {
		for _, name := range filesOfRun(id) {
			owned[name] = true
		}
	}
	strays := entriesOf(s.Path(place.ReceiptsName), func(name string) bool { return !owned[name] })
	var orphans []fault.Diagnostic
	for _, path := range model.First(strays, maxOrphansNamed) {
		orphans = append(orphans, fault.Warning(fault.OrphanReceipt, "%q in %s belongs to no run of this session", filepath.Base(path), place.ReceiptsName))
	}
	return orphans
}

func (s Store) inspectReceipt(found *Inspection, pinned pinnedReceipt, withLogs bool) {
	name := format.ReceiptName(pinned.id)
	r, err := s.ReadReceipt(pinned.id, pinned.sha256)
	if err != nil {
		found.addBadFile(pinned, name, ReceiptProblem(err).Code, err)
		return
	}
	if data, err := s.readRunFile(name, pinned.sha256); err == nil {
		if err := format.ValidateReceipt(data); err != nil {
			found.addBadFile(pinned, name, fault.ReceiptInvalid, fmt.Errorf("receipt %s %w: it breaks its schema %w", pinned.id, format.ErrEdited, err))
		}
	}
	if !withLogs {
		return
	}
	for _, log := range format.LogsOf(r) {
		if _, err := s.readLog(log); err != nil && !errors.Is(err, errPruned) {
			found.addBadFile(pinned, log.Name, fault.ReceiptOutputInvalid, err)
		}
	}
}

// addBadFile records a problem with a receipt or log. A file that nothing relies on may be missing, but not edited.
func (found *Inspection) addBadFile(pinned pinnedReceipt, name, problemCode string, err error) {
	edited := errors.Is(err, format.ErrEdited)
	if !pinned.reliedOn && !edited {
		return
	}
	found.Problems = append(found.Problems, fault.Problem(problemCode, "%v", err))
	if edited {
		found.badFiles = append(found.badFiles, name)
	}
	if pinned.reliedOn {
		found.badReceipts[pinned.id] = err.Error()
	}
}
