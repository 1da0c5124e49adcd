package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/inherit"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Adopt copies another session into this one, beside whatever this one holds already. The other stays untouched.
// source is a session's id, or the path of its folder, which may be from DEV_STATE 1.1.
// If source is this session itself, Adopt binds it to its folder again after a move.
func Adopt(ctx context.Context, s *state.Session, source string) (*state.Outcome, error) {
	dir, origin := findSource(ctx, s, source)
	if dir == place.RealPath(s.Dir()) {
		return rebind(ctx, s)
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer root.Close()
	}
	if err != nil || !place.Exists(filepath.Join(dir, place.CurrentName)) {
		return nil, fault.New(fault.Absent, fault.SourceAbsent, "%.200q is neither a session of this project nor a session's folder", source).Try("sessions")
	}
	// The source's logs are copied only at the commit. Until then, gc must not prune them.
	release := store.HoldStill(ctx, root)
	defer release()
	inheritance, err := readInheritance(s, inherit.Folder{Root: root})
	if err != nil {
		return nil, err
	}
	isSibling := origin != nil && !s.Store.Place.IsRooted() && origin.Project().Place.ID == s.Project().Place.ID
	inheritance.FollowRuns(isSibling && filepath.Base(dir) == inheritance.Source.SessionID)
	if !isSibling && inheritance.ActiveItem != "" { // its bookmark is in another work tree's reflog
		inheritance.Bookmark = model.EndOf(git.Reflog(ctx, s.Project().Dir()), s.Store.Now().UTC())
	}
	return takeOver(ctx, s, inheritance, dir, origin)
}

// findSource returns the folder that a source means, and its session if that is known to belong to a project.
// A session with that id wins over a folder with that name. It may be one of a worktree that was removed.
func findSource(ctx context.Context, heir *state.Session, source string) (dir string, origin *state.Session) {
	project := heir.Project()
	dir = place.RealPath(place.Resolve(project.Place.WorkDir, source))
	if input.IsID(source) {
		named := project.Session(source).OpenStored(ctx)
		if place.Exists(named.Dir()) || !place.Exists(dir) {
			return place.RealPath(named.Dir()), named
		}
	}
	if filepath.Base(dir) == place.CurrentName {
		dir = filepath.Dir(dir)
	}
	store := filepath.Dir(filepath.Dir(dir))
	if filepath.Base(store) != place.StoreName {
		return dir, nil
	}
	holder := filepath.Dir(store)
	where, isAtHome := place.Registered(filepath.Base(holder))
	if !isAtHome {
		where = place.ProjectAt(holder, holder)
	}
	return dir, state.ProjectAt(where, heir.Store).Session(filepath.Base(dir))
}

func readInheritance(s *state.Session, folder inherit.Folder) (*inherit.Inheritance, error) {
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
		inheritance = inherit.ReadSession(folder, d, s.Store.Now())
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

func takeOver(ctx context.Context, s *state.Session, inheritance *inherit.Inheritance, sourceDir string, origin *state.Session) (*state.Outcome, error) {
	where := s.Store.Place
	// A source may say where its project is. Believe that only if the source lies inside that project.
	if project := inheritance.Project; project != "" && place.IsFolder(project) && lock.Within(sourceDir, place.RealPath(project)) {
		where = where.InProject(place.RealPath(project))
	}
	if err := where.ValidateNew(); err != nil {
		return nil, err
	}
	opening := chat.OpeningFor(ctx, s)
	t, err := s.Store.At(where).BeginOrCreate(ctx, s.WriteOf("adopt"))
	if err != nil {
		return nil, err
	}
	defer t.End()
	if known, source := t.Origin, inheritance.Source; known != nil && known.SessionID == source.SessionID && known.AdoptedAt.After(inheritance.UpdatedAt) {
		t.Did("session " + source.SessionID + " is adopted already")
		return state.Commit(t)
	}
	if origin != nil {
		if err := chat.InheritUnrecorded(s, origin.Project().Session(inheritance.Source.SessionID)); err != nil {
			return nil, err
		}
	}
	if opening != nil && t.IsNew() {
		opening.Unasked = true
		t.Opening = opening
	}
	if err := fillFrom(t, inheritance); err != nil {
		return nil, err
	}
	outcome, err := state.Commit(t)
	if err != nil {
		return nil, err
	}
	// Copy the snapshots while the lock is held. That keeps a concurrent gc from pruning them as unused.
	if origin != nil {
		files := s.Files(t.Base.Place, false)
		for _, r := range inheritance.Receipts {
			files.CopySnapshots(origin.Store.Place.CacheDir(), r)
		}
	}
	return outcome, nil
}

func fillFrom(t *store.Transaction, inheritance *inherit.Inheritance) error {
	origin := inheritance.Source
	origin.AdoptedAt = t.Event.At
	if t.Blank() && t.Counters.Receipts == 0 {
		inheritance.Opening = cmp.Or(inheritance.Opening, t.Opening)
		t.Content = inheritance.Content
		for i := range t.Todos {
			t.Todos[i].Key = "" // the new conversation's host numbers its todos from the start
		}
		t.Identity = model.Identity{SessionID: t.Base.Place.ID(), CreatedAt: t.Event.At, Owner: t.Base.Place.Owner()}
	} else if err := inheritance.MergeInto(t.Document); err != nil {
		return err
	}
	t.Origin = &origin
	t.Generation = max(t.Generation, inheritance.Generation)
	for i, event := range inheritance.History {
		inheritance.History[i].From = cmp.Or(event.From, origin.SessionID)
	}
	t.ImportHistory(inheritance.History)
	t.Files = inheritance.Files
	t.Remarks = inheritance.Remarks
	t.Did(fmt.Sprintf("adopted session %s at its generation %d; items: %d, notes: %d, checks: %d",
		origin.SessionID, origin.Generation, len(inheritance.Items), len(inheritance.Notes), len(inheritance.Checks)))
	return nil
}

// rebind makes a session that was moved, copied or renamed belong where it is.
func rebind(ctx context.Context, s *state.Session) (*state.Outcome, error) {
	t, err := s.Store.BeginUnbound(ctx, s.WriteOf("adopt"))
	if err != nil {
		return nil, err
	}
	defer t.End()
	t.Did("session " + s.ID() + " is bound to this folder")
	owner := t.Base.Place.Owner()
	renamed := t.SessionID != s.ID()
	if renamed {
		if err := chat.InheritUnrecorded(s, s.Project().Session(t.SessionID)); err != nil {
			return nil, err
		}
		t.Origin = &model.Origin{SessionID: t.SessionID, Generation: t.Generation, AdoptedAt: t.Event.At}
	}
	if renamed || !t.Base.Place.Holds(t.Owner) {
		owner.Host = cmp.Or(owner.Host, t.Owner.Host)
		t.SessionID = s.ID()
		t.Owner = owner
	}
	return state.Commit(t)
}
