package store

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// This file keeps a copy of what cannot be run again, for a session in the work tree, which git clean can delete.
// The copy has the state, and the receipts and logs of the failures. It lies in the project's home.

// keptDir returns the copy's folder, or "" if the session needs no copy or can have none.
func (s Store) keptDir() string {
	if s.Place.IsRooted() {
		return ""
	}
	return s.Place.Project().KeptDir(s.Place.ID())
}

// KeptCopy returns the kept state, or nil.
func (s Store) KeptCopy() *model.Document {
	if s.keptDir() == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(s.keptDir(), place.CurrentName))
	d, _, _ := format.Decode(place.CurrentName, data)
	return d
}

// HasKeptCopy reports whether a session that is absent can be brought back.
func (s Store) HasKeptCopy() bool { return s.KeptCopy() != nil }

// keep updates the copy, as well as it can: a sandbox may forbid that, and nothing is synced. If the copy is of an
// earlier session of the same id, keep sets it aside and returns its new folder.
func (s Store) keep(d *model.Document, mayBeAnother bool) (aside string) {
	dir := s.keptDir()
	if dir == "" {
		return ""
	}
	if mayBeAnother {
		if kept := s.KeptCopy(); kept != nil && !kept.CreatedAt.Equal(d.CreatedAt) {
			aside = dir + "@" + kept.CreatedAt.Format("2006-01-02T150405.000")
			if os.Rename(dir, aside) != nil {
				return ""
			}
		}
	}
	if s.Place.Site() != place.InTree || s.Place.Project().Register() != nil || os.MkdirAll(filepath.Join(dir, place.ReceiptsName), 0o700) != nil {
		return aside
	}
	failures := d.FailureIDs()
	isUnwanted := func(name string) bool { return !slices.Contains(failures, format.ReceiptOfFile(name)) }
	for _, id := range failures {
		for _, name := range filesOfRun(id) {
			if kept := filepath.Join(dir, place.ReceiptsName, name); !place.Exists(kept) {
				copyFile(s.Path(place.ReceiptsName, name), kept)
			}
		}
	}
	copyFile(s.Path(place.CurrentName), filepath.Join(dir, place.CurrentName))
	for _, path := range entriesOf(filepath.Join(dir, place.ReceiptsName), isUnwanted) {
		_ = os.Remove(path)
	}
	return aside
}

// filesOfRun returns the names that a run's receipt and logs have, if they exist.
func filesOfRun(id string) []string {
	logs := format.LogsOf(&receipt.Receipt{ID: id})
	return []string{format.ReceiptName(id), logs[0].Name, logs[1].Name}
}

// copyFile replaces a file in one step, or leaves it as it is.
func copyFile(from, to string) {
	data, err := os.ReadFile(from)
	draft := filepath.Join(filepath.Dir(to), "."+rand.Text())
	if err != nil || os.WriteFile(draft, data, 0o600) != nil || os.Rename(draft, to) != nil {
		_ = os.Remove(draft)
	}
}

// UpdateKeptCopy is for a hook, after writes that a sandbox has kept from reaching the copy.
func (s Store) UpdateKeptCopy(ctx context.Context, w Write) {
	s = s.pinned()
	current, err := os.Stat(s.Path(place.CurrentName))
	if err != nil || s.keptDir() == "" || s.Place.Site() != place.InTree {
		return
	}
	if kept, err := os.Stat(filepath.Join(s.keptDir(), place.CurrentName)); err == nil && !kept.ModTime().Before(current.ModTime()) {
		return
	}
	if place.RefuseLinks(s.Place) != nil || !place.Exists(s.Path(place.LockName)) { // a reader creates no file
		return
	}
	if t, err := s.Begin(ctx, w); err == nil {
		defer t.End()
		s.keep(t.Document, true)
	}
}

// Restore makes a session anew from its kept copy, at the store's site. It returns nil if the session is there already.
//
// No pass is trusted afterwards, since the copy may lack a later failure.
func (s Store) Restore(ctx context.Context, w Write) (*Transaction, error) {
	kept := s.KeptCopy()
	if kept == nil {
		return nil, s.Place.Absent()
	}
	t, err := s.BeginOrCreate(ctx, w)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if !t.IsNew() {
		return nil, nil
	}
	t.Content = kept.Content
	t.Generation = kept.Generation
	owner := t.Base.Place.Owner()
	t.Owner.Folder, t.Owner.Binding = owner.Folder, owner.Binding
	for _, path := range entriesOf(filepath.Join(s.keptDir(), place.ReceiptsName), everyName) {
		if data, err := os.ReadFile(path); err == nil {
			t.Files = append(t.Files, format.FileOf(filepath.Base(path), data))
		}
	}
	for _, ref := range t.RunRefs() {
		data, _ := os.ReadFile(filepath.Join(s.keptDir(), place.ReceiptsName, format.ReceiptName(ref.ReceiptID)))
		if ref.Pinned() && model.Hash(data) != ref.SHA256 {
			ref.Distrusted = "its receipt was deleted with the session's folder"
		}
	}
	t.Did("brought back the plan, notes and failures of session " + t.SessionID + ", whose folder was deleted; every pass is UNKNOWN until it is run again")
	if _, err := t.Commit(); err != nil {
		return nil, err
	}
	if t.Base.Place.Site() != place.InTree {
		_ = os.RemoveAll(s.keptDir()) // the session is safe at home now
	}
	return t, nil
}
