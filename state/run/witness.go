package run

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A witness is the job of recording a check that an agent's host has run.
type witness struct {
	checkRun
	seen receipt.Sighting
	// output is all that the host saw, of which the receipt keeps a part.
	output receipt.Output
	// isOnStash means that the line has stashed changes before the check, and has put them back.
	isOnStash bool
}

// record stores the run or, if the session cannot take it, lists it as unrecorded.
func (w *witness) record(ctx context.Context) error {
	s := w.session
	command, err := state.ResolveCommand(nil, s.Store.Place.Project(), w.request.Argv, w.request.Cwd)
	if err != nil {
		return err
	}
	if err := chat.RefuseLinks(s); err != nil {
		return err
	}
	write := chat.HookWrite()
	write.Operation = "verify"
	_, err = record(ctx, s, write, w)
	if err == nil {
		return nil
	}
	run := chat.NewUnrecordedRun(s, command, err)
	run.Outcome = w.seen.Why
	if run.Outcome == "" {
		run.Outcome = model.DescribeFailure(&receipt.Receipt{ExitCode: &w.seen.ExitCode})
	}
	run.Harmless = !w.seen.IsFailure()
	return run.List(s)
}

func (w *witness) prepare(t *store.Transaction) error {
	// A hook has the variables that the host gave to the shell, but for those of the shell's own profile.
	w.variables = slices.Concat(os.Environ(), w.seen.Variables)
	hookStart := strings.Join(os.Environ(), "\n")
	noteSteering(t.Document, w.variables, hookStart)
	w.typed = w.variables.ChangedSince(hookStart)
	w.overlaps = func(other *model.RunRef) bool {
		r := w.judge.Receipts.Of(&model.Track{Run: other})
		return r != nil && !w.seen.StartedAt.IsZero() && r.FinishedAt.After(w.seen.StartedAt)
	}
	return w.checkRun.prepare(t)
}

func (w *witness) execute(ctx context.Context) (*receipt.Receipt, receipt.Output, error) {
	if !chat.MayFingerprint(w.session) {
		var giveUp context.CancelCauseFunc
		ctx, giveUp = context.WithCancelCause(ctx)
		giveUp(errors.New("its folder is too large for a hook to read, and is no project that Git lists"))
	}
	r, output, stored := w.judge.Files.Witness(ctx, w.command, w.seen, w.wanted.Terms, w.wanted.Config.Ignore)
	w.output = output
	w.onOpeningBytes = r.Binding.Before != "" && isAsOpened(ctx, w.judge.Look, w.opening, w.wanted.Terms)
	w.withholdBlindPass(r, output)
	w.stash = w.stashBehind(ctx, w.seen.LogFiles())
	return r, stored, nil
}

func (w *witness) noteResult(ctx context.Context, t *store.Transaction, ended ending) {
	ended.output = w.output
	// If there was nothing to stash, no file was written, and the run is an ordinary one.
	if w.stash != "" || w.isOnStash && ended.receipt.Binding.ChangedCount > 0 {
		w.noteComparison(t, ended)
	} else {
		w.checkRun.noteResult(ctx, t, ended)
	}
}
