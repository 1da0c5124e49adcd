package state

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/devstate.git/schemas"
)

// Adopt starts this session, or fills an empty one, from another, which stays untouched.
// source is a session's id or the path of its folder, which may be one of DEV_STATE 1.1. The
// session's own id binds it again after a move.
func (s *Session) Adopt(ctx context.Context, source string) (*Outcome, error) {
	dir := realPath(resolve(s.address.WorkDir, source))
	if sibling := s.sibling(source); validID(source) && (exists(sibling.dir) || !exists(dir)) {
		dir = realPath(sibling.dir)
	}
	if filepath.Base(dir) == currentName {
		dir = filepath.Dir(dir)
	}
	if dir == realPath(s.dir) {
		return s.rebind(ctx)
	}
	root, err := os.OpenRoot(dir)
	if err != nil || !exists(filepath.Join(dir, currentName)) {
		return nil, refuse(Absent, "SOURCE_ABSENT", "%.200q is neither a session of this project nor a session's folder", source).try("sessions")
	}
	defer root.Close()
	heir, err := s.readInheritance(foreignFolder{root})
	if err != nil {
		return nil, err
	}
	if err := s.checkRootIsApart(); err != nil {
		return nil, err
	}
	old, data, release, err := s.create(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	outcome, err := s.transact(old, data, "adopt", func(t *transaction) error { return s.inherit(t, heir) })
	if err != nil {
		return nil, err
	}
	if store := filepath.Dir(filepath.Dir(dir)); filepath.Base(store) == storeName {
		for _, r := range heir.receipts {
			s.files(false).CopySnapshots(filepath.Join(store, cacheName), r)
		}
	}
	return outcome, nil
}

func (s *Session) inherit(t *transaction, heir *inheritance) error {
	switch {
	case t.hasRecords() || t.Counters.Receipts > 0:
		return refuse(Mismatch, "STATE_ALREADY_EXISTS", "session %s already holds work, which adopt never overwrites; adopt into another with --session ID", s.ID())
	case t.Goal != "" && t.Goal != heir.Goal || t.NextAction != "" && t.NextAction != heir.NextAction || t.Phase != "" && t.Phase != heir.Phase:
		return refuse(Mismatch, "STATE_ALREADY_EXISTS", "session %s has a goal, phase or next action of its own; clear them, then adopt", s.ID()).
			try("update", "--goal", "", "--phase", "", "--next", "")
	}
	generation := max(t.Generation, heir.Generation)
	*t.document = *heir.document
	t.Generation, t.identity = generation, s.newIdentity(nil, t.event.At)
	t.Origin, heir.origin.AdoptedAt = &heir.origin, t.event.At
	for _, e := range heir.history {
		e.From = cmp.Or(e.From, heir.origin.SessionID)
		t.imported = append(t.imported, record{Event: e}.encode()...)
	}
	t.checkpoint, t.files, t.remarks = true, heir.files, heir.remarks
	t.did(fmt.Sprintf("adopted session %s at its generation %d; items: %d, notes: %d, checks: %d",
		heir.origin.SessionID, heir.origin.Generation, len(t.Items), len(t.Notes), len(t.Checks)))
	return nil
}

func (s *Session) readInheritance(folder foreignFolder) (*inheritance, error) {
	refused := func(err error) error {
		return refuse(Damaged, "SOURCE_INVALID", "cannot adopt %s: %v; repair it where it is, with recover", folder.Name(), err)
	}
	data, err := folder.read(currentName, maxForeignState)
	if err != nil {
		return nil, refused(err)
	}
	var heir *inheritance
	d, err := decode(currentName, data)
	switch {
	case hasCode(err, codeLegacy):
		heir, err = importLegacy(folder, data)
	case hasCode(err, codeNewer):
		return nil, err
	case err == nil:
		heir = readSession(folder, d)
	}
	if err == nil {
		err = cmp.Or(checkID("session", heir.origin.SessionID), heir.checkLimits(), heir.checkPlan(), schemas.Validate("state", heir.encode()))
	}
	if err != nil {
		return nil, refused(err)
	}
	if s.rooted() && heir.project != "" {
		if info, err := os.Stat(heir.project); err == nil && info.IsDir() && inside(realPath(folder.Name()), realPath(heir.project)) {
			s.project = realPath(heir.project)
		}
	}
	heir.confine()
	return heir, nil
}

// rebind makes a session that was moved, copied or renamed belong where it is.
func (s *Session) rebind(ctx context.Context) (*Outcome, error) {
	if _, _, err := s.loadUnbound(); err != nil {
		return nil, err
	}
	release, err := s.lock(ctx, lockWait)
	if err != nil {
		return nil, err
	}
	defer release()
	old, data, err := s.loadUnbound()
	if err == nil {
		err = cmp.Or(s.checkOwner(old), checkGeneration(old, s.address.ExpectedGeneration))
	}
	if err != nil {
		return nil, err
	}
	s.takeProject(old)
	return s.transact(old, data, "adopt", func(t *transaction) error {
		if t.did("session " + s.ID() + " is bound to this folder"); t.SessionID == s.ID() && t.Owner.Folder == s.owner().Folder {
			return nil
		}
		if t.SessionID != s.ID() {
			t.Origin = &Origin{SessionID: t.SessionID, Generation: t.Generation, AdoptedAt: t.event.At}
		}
		host := t.Owner.Host
		t.SessionID, t.Owner = s.ID(), s.owner()
		t.Owner.Host = cmp.Or(t.Owner.Host, host)
		return nil
	})
}
