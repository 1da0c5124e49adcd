package state

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/inherit"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Adopt starts this session, or fills an empty one, from another, which stays untouched.
// source is a session's id or the path of its folder, which may be one of DEV_STATE 1.1. The
// session's own id binds it again after a move.
func (s *Session) Adopt(ctx context.Context, source string) (_ *Outcome, err error) {
	dir := sourceFolder(s.store.Place.Project(), source)
	if dir == place.RealPath(s.Dir()) {
		return s.rebind(ctx)
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer root.Close()
	}
	if err != nil || !place.Exists(filepath.Join(dir, place.CurrentName)) {
		return nil, fault.New(fault.Absent, fault.SourceAbsent, "%.200q is neither a session of this project nor a session's folder", source).Try("sessions")
	}
	// Its logs are copied only at the commit. Until then, gc must not prune them.
	release := store.HoldStill(ctx, root)
	defer release()
	inheritance, err := s.readInheritance(inherit.Folder{Root: root})
	if err != nil {
		return nil, err
	}
	isSibling := s.store.Place.Native() && filepath.Dir(dir) == place.RealPath(s.store.Place.Project().SessionsDir())
	inheritance.FollowRuns(isSibling && filepath.Base(dir) == inheritance.Source.SessionID)
	if !isSibling && inheritance.ActiveItem != "" { // its bookmark is in another work tree's reflog
		inheritance.Bookmark = repo.ReadReflog(ctx, s.Project()).End(s.store.Now().UTC())
	}
	return s.takeOver(ctx, inheritance, dir)
}

// sourceFolder prefers a session of that id to a folder of that name.
func sourceFolder(project place.Project, source string) string {
	dir := place.Resolve(project.WorkDir, source)
	if input.IsID(source) {
		sibling := project.Session(source, "").Dir()
		if place.Exists(sibling) || !place.Exists(dir) {
			dir = sibling
		}
	}
	dir = place.RealPath(dir)
	if filepath.Base(dir) == place.CurrentName {
		return filepath.Dir(dir)
	}
	return dir
}

func (s *Session) readInheritance(folder inherit.Folder) (*inherit.Inheritance, error) {
	invalid := func(err error) error {
		return fault.New(fault.Damaged, fault.SourceInvalid, "cannot adopt %s: %v; repair it where it is, with recover", folder.Name(), err)
	}
	data, err := folder.Read(place.CurrentName, inherit.MaxState)
	if err != nil {
		return nil, invalid(err)
	}
	var inheritance *inherit.Inheritance
	d, _, err := format.Decode(place.CurrentName, data)
	switch {
	case err == nil:
		inheritance = inherit.ReadSession(folder, d, s.store.Now())
	case fault.Has(err, fault.LegacyState):
		inheritance, err = compat.Import(folder, data)
	case fault.Has(err, fault.FormatNewer):
		return nil, err
	}
	if err == nil {
		err = inheritance.Validate()
	}
	if err != nil {
		return nil, invalid(err)
	}
	inheritance.Confine()
	return inheritance, nil
}

func (s *Session) takeOver(ctx context.Context, inheritance *inherit.Inheritance, sourceDir string) (*Outcome, error) {
	where := s.store.Place
	// A source may name its project. That is believed only if the source lies in it.
	if project := inheritance.Project; project != "" && place.IsFolder(project) && place.Inside(sourceDir, place.RealPath(project)) {
		where = where.InProject(place.RealPath(project))
	}
	if err := where.ValidateNew(); err != nil {
		return nil, err
	}
	t, err := s.store.At(where).BeginOrCreate(ctx, s.writeOf("adopt"))
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := refuseToOverwrite(t.Document, inheritance.Document); err != nil {
		return nil, err
	}
	sourceStore := filepath.Dir(filepath.Dir(sourceDir))
	isInProject := filepath.Base(sourceStore) == place.StoreName
	if isInProject {
		if err := s.inheritUnrecorded(place.Project{Root: filepath.Dir(sourceStore)}, inheritance.Source.SessionID); err != nil {
			return nil, err
		}
	}
	fillFrom(t, inheritance)
	outcome, err := commit(t)
	if err != nil {
		return nil, err
	}
	// This happens under the lock, because gc leaves the cache alone only while it waits for that.
	if isInProject {
		files := s.look(t.Base.Place, false)
		for _, r := range inheritance.Receipts {
			files.CopySnapshots(filepath.Join(sourceStore, place.CacheName), r)
		}
	}
	return outcome, nil
}

func refuseToOverwrite(own, inherited *model.Document) error {
	wouldLose := func(own, inherited string) bool { return own != "" && own != inherited }
	switch {
	case own.HasRecords() || own.Counters.Receipts > 0:
		return fault.New(fault.Mismatch, fault.StateAlreadyExists,
			"session %s already holds work, which adopt never overwrites; adopt into another with --session ID", own.SessionID)
	case wouldLose(own.Goal, inherited.Goal) || wouldLose(own.NextAction, inherited.NextAction) || wouldLose(own.Phase, inherited.Phase):
		return fault.New(fault.Mismatch, fault.StateAlreadyExists, "session %s has a goal, phase or next action of its own; clear them, then adopt", own.SessionID).
			Try("update", "--goal", "", "--phase", "", "--next", "")
	}
	return nil
}

func fillFrom(t *store.Transaction, inheritance *inherit.Inheritance) {
	origin := inheritance.Source
	origin.AdoptedAt = t.Event.At
	t.Content = inheritance.Content
	for i := range t.Todos {
		t.Todos[i].Key = "" // the new conversation counts its own from the start
	}
	t.Generation = max(t.Generation, inheritance.Generation)
	t.Identity = model.Identity{SessionID: t.Base.Place.ID(), CreatedAt: t.Event.At, Owner: t.Base.Place.Owner(), Origin: &origin}
	for i, event := range inheritance.History {
		inheritance.History[i].From = cmp.Or(event.From, origin.SessionID)
	}
	t.ImportHistory(inheritance.History)
	t.Files = inheritance.Files
	t.Remarks = inheritance.Remarks
	t.Did(fmt.Sprintf("adopted session %s at its generation %d; items: %d, notes: %d, checks: %d",
		origin.SessionID, origin.Generation, len(t.Items), len(t.Notes), len(t.Checks)))
}

// rebind makes a session that was moved, copied or renamed belong where it is.
func (s *Session) rebind(ctx context.Context) (*Outcome, error) {
	t, err := s.store.BeginUnbound(ctx, s.writeOf("adopt"))
	if err != nil {
		return nil, err
	}
	defer t.End()
	t.Did("session " + s.ID() + " is bound to this folder")
	owner := t.Base.Place.Owner()
	renamed := t.SessionID != s.ID()
	if renamed {
		if err := s.inheritUnrecorded(t.Base.Place.Project(), t.SessionID); err != nil {
			return nil, err
		}
		t.Origin = &Origin{SessionID: t.SessionID, Generation: t.Generation, AdoptedAt: t.Event.At}
	}
	if renamed || t.Owner.Folder != owner.Folder {
		owner.Host = cmp.Or(owner.Host, t.Owner.Host)
		t.SessionID = s.ID()
		t.Owner = owner
	}
	return commit(t)
}
