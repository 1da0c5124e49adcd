package chat

import (
	"context"
	"errors"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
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
	_, err := s.Store.At(s.Store.Place.At(place.AtHome)).Restore(context.WithoutCancel(ctx), HookWrite())
	return err
}
