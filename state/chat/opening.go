package chat

import (
	"cmp"
	"context"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// noteOpening stores how a chat has begun, unless that is known already.
func noteOpening(ctx context.Context, s *state.Session, opening *model.Opening) error {
	for _, path := range s.Store.ChatFacts().Expired() {
		_ = s.Store.Disk.Remove(path)
	}
	loaded, err := s.Store.Load()
	switch {
	case fault.Has(err, fault.StateAbsent) && SavedOpening(s) == nil:
		return s.Store.ChatFacts().Put(opening, store.Openings, s.ID())
	case fault.Has(err, fault.StateAbsent):
		return nil
	case err != nil || loaded.Opening != nil:
		return err
	}
	opening.BeforeAgent = opening.BeforeAgent && loaded.Counters.Receipts == 0 && len(loaded.Items) == 0
	t, err := s.Store.Begin(context.WithoutCancel(ctx), HookWrite())
	if err != nil {
		return err
	}
	defer t.End()
	t.Opening = cmp.Or(t.Opening, opening) // another write may have come first
	t.Did("noted the first prompt")
	_, err = t.Commit()
	return err
}

// SavedOpening returns the opening of a chat that has no session yet, or nil.
func SavedOpening(s *state.Session) *model.Opening {
	return store.RecallOne[*model.Opening](s.Store.ChatFacts(), store.Openings, s.ID())
}

// OpeningFor returns the opening for a session that is about to be created. It is nil unless the project has opted in.
// It also brings back the failures that the session must count, if git clean has deleted their chats.
func OpeningFor(ctx context.Context, s *state.Session) *model.Opening {
	if !OptedIn(s) || s.Exists() {
		return nil
	}
	bringBackFailures(ctx, s)
	opening := SavedOpening(s)
	if opening == nil {
		opening = openingNow(ctx, s)
	}
	opening.Follows = predecessor(s)
	return opening
}

// Blank returns the state of a chat that has no session yet. It looks at no file.
func Blank(ctx context.Context, s *state.Session) (*store.State, error) {
	blank, err := s.Store.LoadOrBlank()
	if err != nil {
		return nil, err
	}
	blank.SessionID = s.ID()
	if OptedIn(s) {
		blank.Opening = SavedOpening(s)
		if blank.Opening == nil {
			blank.Opening = &model.Opening{At: s.Store.Now().UTC(), Moment: receipt.Moment{GitHead: git.Head(ctx, s.Project().Dir())}}
		}
		blank.Opening.Unasked = true
		blank.Opening.Follows = predecessor(s)
	}
	return blank, nil
}

func openingNow(ctx context.Context, s *state.Session) *model.Opening {
	opening := &model.Opening{At: s.Store.Now().UTC()}
	// Under a global install a chat may begin anywhere, such as in the home folder, which must not be walked.
	if project := s.Store.Place.Project(); project.IsRepository() || len(project.OwnHosts()) > 0 {
		opening.Moment = MomentNow(ctx, s)
	}
	return opening
}

// MomentNow fingerprints the files of a session's project, until ctx ends.
func MomentNow(ctx context.Context, s *state.Session) receipt.Moment {
	look := state.NewLook(s.Store.Place, s.Files(s.Store.Place, false))
	return look.Files.Moment(ctx, look.Config.Ignore)
}
