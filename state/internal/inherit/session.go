package inherit

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A reader gathers the inheritance from one of devstate's own sessions.
type reader struct {
	*Inheritance
	folder Folder
	// hashes has the hash of each receipt to take, by its id.
	hashes map[string]string
}

// ReadSession gathers the inheritance from the session in folder, whose state is d.
func ReadSession(folder Folder, d *model.Document, now time.Time) *Inheritance {
	r := reader{
		Inheritance: &Inheritance{Document: d, Source: model.Origin{SessionID: d.SessionID, Generation: d.Generation}},
		folder:      folder, hashes: map[string]string{},
	}
	if d.Owner.Project != "" {
		r.Project = place.Resolve(folder.Name(), d.Owner.Project)
	}
	if err := r.takeHistory(); err != nil {
		r.Remark("its history could not be read: %v", err)
	}
	for _, ref := range d.RunRefs() {
		if ref.Pinned() {
			r.hashes[ref.ReceiptID] = ref.SHA256
		}
	}
	r.takeReceipts()
	for _, check := range d.Checks {
		for _, track := range check.Tracks() {
			r.remarkIfUnfinished(track.Run, check.Label(), now)
		}
	}
	for _, effect := range d.Effects {
		r.remarkIfUnfinished(effect.Run, "once "+effect.Name, now)
	}
	return r.Inheritance
}

func (r reader) takeHistory() error {
	file, err := r.folder.open(place.HistoryName, format.ToTheEnd)
	if err != nil {
		return err
	}
	defer file.Close()
	laterCommits := 0
	err = format.ScanHistory(file, 0, format.ToTheEnd, func(line format.Line) {
		switch {
		case line.Record == nil:
		case line.End <= r.HistoryBytes:
			r.takeEvent(line.Event)
		case line.Revision > r.Revision:
			laterCommits++
		}
	})
	// A crash leaves one commit beyond the state. Any more may hold a failure that the state lacks.
	if laterCommits > 1 {
		r.DistrustPasses()
		r.Remark("the source has changed since its state was read, or that is an old copy; every pass is UNKNOWN here")
	}
	return err
}

func (r reader) takeEvent(event model.Event) {
	number := model.ReceiptNumber(event.ReceiptID)
	if event.ReceiptID != "" && (number == 0 || number > r.Counters.Receipts) {
		return
	}
	r.History = append(r.History, event)
	if event.ReceiptSHA256 != "" {
		r.hashes[event.ReceiptID] = event.ReceiptSHA256
	}
}

func (r reader) takeReceipts() {
	ofCheck := map[string]bool{}
	for _, track := range r.Tracks() {
		for _, ref := range track.RunRefs() {
			ofCheck[ref.ReceiptID] = true
		}
	}
	problems := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(r.hashes)) {
		taken, err := r.takeReceipt(id)
		if err != nil {
			problems[id] = fmt.Sprintf("receipt %s could not be adopted: %v", id, err)
			continue
		}
		if ofCheck[id] {
			r.Receipts = append(r.Receipts, taken)
		}
		for _, log := range format.LogsOf(taken) {
			if err := r.takeLog(log); err != nil && ofCheck[id] {
				r.Remark("the log %s is missing or damaged in the source", log.Name)
			}
		}
	}
	for _, ref := range r.RunRefs() {
		if problem := problems[ref.ReceiptID]; problem != "" && ref.Pinned() {
			ref.Distrusted = problem
			r.Remark("%s", problem)
		}
	}
}

func (r reader) takeReceipt(id string) (*receipt.Receipt, error) {
	name := format.ReceiptName(id)
	data, err := r.folder.Read(filepath.Join(place.ReceiptsName, name), MaxFile)
	if err != nil {
		return nil, err
	}
	taken, err := format.DecodeReceipt(data, id, r.hashes[id])
	if err != nil {
		return nil, err
	}
	if err := format.ValidateReceipt(data); err != nil {
		return nil, err
	}
	if !staysInProject(taken.Terms, taken.Binding) || taken.WatchesOtherFolders() {
		return nil, errors.New("it names files outside the project")
	}
	r.Files = append(r.Files, format.FileOf(name, data))
	return taken, nil
}

// takeLog checks a log and queues it for copying. The log is read again for the copy, so that only one log is in
// memory at a time.
func (r reader) takeLog(log format.Log) error {
	if log.Bytes == 0 {
		return nil
	}
	read := func() ([]byte, error) {
		data, err := r.folder.Read(filepath.Join(place.ReceiptsName, log.Name), MaxFile)
		if err != nil {
			return nil, err
		}
		return data, log.Verify(data)
	}
	if _, err := read(); err != nil {
		return err
	}
	r.Files = append(r.Files, format.File{Name: log.Name, Read: read})
	return nil
}

func (r reader) remarkIfUnfinished(ref *model.RunRef, what string, now time.Time) {
	if !ref.Unfinished() {
		return
	}
	// Stat through the root first: the lock is probed by its path, which must not lead outside the folder.
	name := store.RunLockName(ref.ReceiptID)
	info, err := r.folder.Stat(name)
	if err == nil && info.Mode().IsRegular() && store.IsLocked(filepath.Join(r.folder.Name(), name)) {
		r.Remark("%s was still running in the source, for %s; its result will go there, and only a session of the same project can see it", what, now.Sub(ref.StartedAt).Round(time.Second))
		return
	}
	r.Remark("%s was running or interrupted in the source, and has no result; it is UNKNOWN here", what)
}
