package work

import (
	"cmp"
	"context"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/model"
)

// EndTurn notes where a chat stands when its agent stops. A chat that has changed files gets a session for that,
// so that later chats and the board know of it.
func EndTurn(ctx context.Context, s *state.Session, changes *chat.Changes) error {
	loaded, err := s.Store.LoadOrBlank()
	if err != nil {
		return err
	}
	if changes == nil || changes.PathCount == nil {
		return nil
	}
	here := model.Presence{
		Branch: git.Branch(ctx, s.Project().Dir()), GitHead: git.Head(ctx, s.Project().Dir()),
		HasChanged: changes.CommitCount > 0 || *changes.PathCount > 0 && *cmp.Or(changes.UncommittedCount, new(1)) > 0,
	}
	here.HasUncommitted = here.HasChanged && *cmp.Or(changes.UncommittedCount, new(1)) > 0
	isKnown := loaded.Presence != nil && *loaded.Presence == here
	if isKnown || !here.HasChanged && loaded.Presence == nil || ctx.Err() != nil || chat.RefuseLinks(s) != nil {
		return nil
	}
	t, err := chat.Begin(ctx, s, chat.HookWrite())
	if err != nil {
		return err
	}
	defer t.End()
	t.Presence = &here
	t.Did("ended a turn")
	_, err = t.Commit()
	return err
}
