package run

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A OnceRequest runs a command with an outside effect.
type OnceRequest struct {
	Launch
	Key   string
	Argv  []string
	Cwd   string // relative to the project; the working directory by default
	Retry bool   // run again after a failure or an unknown outcome
}

const maxKey = 200

// Once runs a command at most once under a key. Its start is on disk before it runs, so
// neither a kill nor a second caller can make it run twice.
func Once(ctx context.Context, s *state.Session, request OnceRequest) (*Execution, error) {
	key := request.Key
	if key == "" || len(key) > maxKey || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) || receipt.Mask(key) != key {
		return nil, fault.Request(fault.KeyInvalid, "a key is one line of 1 to 200 bytes with no secret in it, such as open-pr")
	}
	return request.obtain(ctx, s, s.WriteOf("once"), func(write store.Write, awaited string) (*Execution, error) {
		e := &effect{OnceRequest: request, session: s}
		e.Retry = request.Retry && awaited == "" // the run that was waited for was the retry
		execution, err := record(ctx, s, write, e)
		if earlier, ok := errors.AsType[alreadyRan](err); ok {
			return replay(s.Store, earlier)
		}
		return execution, err
	})
}

// An effect is the job of Once.
type effect struct {
	OnceRequest
	session *state.Session

	stored model.Command
	where  place.Place
	isNew  bool
}

// alreadyRan is the error for an effect that must not be run again.
type alreadyRan struct {
	effect     model.Effect
	generation int
}

func (e alreadyRan) Error() string { return e.effect.Name + " has run already" }

func (e *effect) prepare(t *store.Transaction) (err error) {
	e.where = t.Base.Place
	e.stored, err = state.ResolveCommand(t.Roots, e.where.Project(), e.Argv, e.Cwd)
	if err != nil {
		return err
	}
	earlier := t.Effects.Find(e.Key)
	switch {
	case earlier == nil:
		e.isNew = true
	case earlier.Hash != e.stored.Hash:
		return fault.Request(fault.KeyReused,
			"the key %q stands for another command (%s, in %s); give this one a key of its own", e.Key, earlier.Text(), earlier.Cwd)
	case e.session.Store.IsLive(earlier.Run):
		return alreadyRunning{earlier.Run}
	case e.session.Store.Latest(earlier.Run).Result == receipt.Pass || !e.Retry:
		return alreadyRan{effect: *earlier, generation: t.Generation}
	}
	return nil
}

func (e *effect) noteStart(t *store.Transaction, start *model.RunRef) {
	t.Effects.Put(model.Effect{Name: e.Key, Command: e.stored, Run: start})
	t.Did(fmt.Sprintf("began %s (%s)", e.Key, e.stored.Text()))
}

func (e *effect) execute(ctx context.Context) (*receipt.Receipt, receipt.Output, error) {
	r, output := e.session.Files(e.where, false).RunUnbound(ctx, e.command(e.Argv, e.stored.Cwd))
	return r, output, nil
}

func (e *effect) noteResult(_ context.Context, t *store.Transaction, ended ending) {
	t.Did(fmt.Sprintf("%s %s (%s)", ended.receipt.Result, e.Key, e.stored.Text()))
	if ended.receipt.Result == receipt.ExecError && e.isNew {
		t.Effects.Remove(e.Key) // nothing ran, so a typo does not use up the key
	} else {
		t.Effects.Put(model.Effect{Name: e.Key, Command: e.stored, Run: ended.ref})
	}
}

// replay answers with the result that an effect had when it ran.
func replay(s store.Store, earlier alreadyRan) (*Execution, error) {
	ref := s.Latest(earlier.effect.Run)
	if ref.Unfinished() || ref.Result == receipt.Interrupted {
		return nil, fault.New(fault.Unmet, fault.OutcomeUnknown,
			"%q was interrupted, so its outcome is unknown and it may still be running; find out whether it took effect, and add --retry only if it did not", earlier.effect.Name)
	}
	execution := &Execution{Outcome: state.Outcome{Generation: earlier.generation}, Source: Replayed}
	r, err := s.Home(ref).ReadReceipt(ref.ReceiptID, ref.SHA256)
	if err == nil {
		execution.Output, err = s.Home(ref).ReadOutput(r)
	} else {
		r = &receipt.Receipt{ID: ref.ReceiptID, Result: ref.Result, StartedAt: ref.StartedAt, FinishedAt: ref.StartedAt}
	}
	execution.Receipt = r
	if err != nil {
		execution.Remarks = append(execution.Remarks, fault.Warning(fault.OutputLost, "the output cannot be replayed: %v", err))
	}
	return execution, nil
}
