package run

import (
	"context"
	"fmt"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// Agents compare by "git stash; go test; git stash pop". Such a run is kept apart as a comparison, and package judge
// lets it count only while the stashed changes stay away.

// stashBehind returns the latest stash if the files are as it left them, or else "". A second run on the same stash
// is no comparison, so that an agent which has stashed for good can clear its failures.
func (c *checkRun) stashBehind(ctx context.Context, logFiles []string) string {
	project := c.where.Project()
	var logs []string
	for _, file := range logFiles {
		logs = append(logs, project.Relative(file))
	}
	stash := git.StashThatMade(ctx, project.Root, c.stashesCountFrom, logs)
	if stash == c.comparedStash {
		return ""
	}
	return stash
}

// noteComparison gives the check its previous result back, and keeps the run beside it.
func (c *checkRun) noteComparison(t *store.Transaction, ended ending) {
	r := ended.receipt
	if c.isNew { // the check stays, to be shown, and does not count yet
		c.isNew = false
		c.gaveWay = true
	}
	c.takeBack(t, r)
	comparison := model.Comparison{Command: c.wanted.Command, Stash: c.stash}
	comparison.Track.Environment = c.command.Steering
	comparison.Track.Run = ended.ref
	new(model.Check).Remember(&comparison.Track, r)
	c.notePreexisting(t.Document, &comparison.Track, ended, nil)
	t.AddComparison(comparison)
	t.Did(fmt.Sprintf("%s %s, on stashed files, as a comparison", r.Result, c.wanted.Text()))
}

// KeepFailedComparisons makes a result of each failed comparison whose stash has not come back by the end of a turn.
// Later chats then see that failure too.
func KeepFailedComparisons(ctx context.Context, s *state.Session) error {
	hasFailed := func(c model.Comparison) bool {
		return c.Track.LastFailure != "" && c.Stash != "" && git.IsAside(ctx, s.Project().Dir(), c.Stash)
	}
	if loaded, err := chat.Load(s); err != nil || !slices.ContainsFunc(loaded.Comparisons, hasFailed) {
		return nil // the caller reads the session next, and reports the error
	}
	write := chat.HookWrite()
	write.Operation = "verify"
	t, err := chat.Begin(ctx, s, write)
	if err != nil {
		return err
	}
	defer t.End()
	j := judge.New(s, t.Base.Place, nil)
	for _, comparison := range slices.Clone(t.Comparisons) {
		if !hasFailed(comparison) {
			continue
		}
		t.Comparisons.Remove(comparison.Key())
		check := t.CheckFor(comparison.Command)
		r := j.Receipts.Of(&comparison.Track)
		if r == nil || check == nil || !check.TakeComparison(comparison) {
			continue
		}
		w := j.Work(ctx, t.Document)
		w.Enter(ctx, w.Results(ctx)[comparison.Key()], check, &check.Track, r, true)
	}
	t.Did("kept the failures on stashed files, since the stash has not come back")
	_, err = state.Commit(t)
	return err
}
