package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Tend does for a chat's sessions what a sandboxed command cannot, and what git clean has made necessary. Hooks
// call it, which run outside the sandbox. With endsTurn, the sessions that are on loan move back to their homes.
func Tend(ctx context.Context, s *state.Session, endsTurn bool) error {
	project := s.Store.Place.Project()
	if OptedIn(s) {
		// If these fail, a sandboxed write says so, and git clean opts the project out.
		_ = project.KeepOptIn()
		if s.Store.Place.Site() == place.AtHome {
			_ = s.Store.MakeToken()
		}
	}
	err := tendOne(ctx, s, endsTurn)
	if s.Exists() {
		_ = project.Register() // it may have been renamed
		notePlace(s)
	}
	for _, other := range Elsewhere(s) {
		err = errors.Join(err, tendOne(ctx, other, endsTurn))
	}
	return err
}

func tendOne(ctx context.Context, s *state.Session, endsTurn bool) error {
	hasGained, err := s.Store.Return(ctx, HookWrite().Wait, endsTurn)
	if hasGained && MayFingerprint(s) {
		MomentNow(ctx, s) // the sandboxed run could not cache its snapshot, by which later changes are named
	}
	if !s.Exists() && s.Store.HasKeptCopy() {
		return bringBack(ctx, s)
	}
	s.Store.UpdateKeptCopy(ctx, HookWrite())
	return err
}

// bringBack restores a live chat's session whose folder was deleted. It comes back at home: in the work tree,
// it would be deleted again, or keep git stash pop from working.
func bringBack(ctx context.Context, s *state.Session) error {
	bringBackFailures(ctx, s)
	return restoreAtHome(ctx, s)
}

// bringBackFailures restores those of the project's other deleted chats that have the last word on a check, if
// that is a failure. Related chats could otherwise open their gates over it after git clean.
func bringBackFailures(ctx context.Context, s *state.Session) {
	type result struct {
		model.Mark
		session *state.Session
	}
	latest := map[string]result{}
	p := s.Project()
	present := p.Place.SessionIDs()
	for _, id := range p.Place.KeptIDs() {
		if slices.Contains(present, id) {
			continue
		}
		other := p.Session(id)
		for _, mark := range cmp.Or(other.Store.KeptCopy(), &model.Document{}).Marks() {
			if key := (model.Entry{Mark: mark}).Key(); !mark.At.Before(latest[key].At) {
				latest[key] = result{mark, other}
			}
		}
	}
	for _, last := range latest {
		if last.Fails && last.session.ID() != s.ID() {
			_ = restoreAtHome(ctx, last.session) // if this fails, the copy stays for recover
		}
	}
}

func restoreAtHome(ctx context.Context, s *state.Session) error {
	_, err := s.Store.At(s.Store.Place.At(place.AtHome)).Restore(context.WithoutCancel(ctx), HookWrite())
	return err
}
