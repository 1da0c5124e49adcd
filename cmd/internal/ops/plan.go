package ops

import (
	"context"
	"path/filepath"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A Written is the answer of a write.
type Written = Answer[*state.Outcome]

// writeData is the data of a plain write.
type writeData struct {
	Generation int    `json:"generation"`
	NoteID     string `json:"note_id,omitempty"`
	CheckID    string `json:"check_id,omitempty"`
	ReceiptID  string `json:"receipt_id,omitempty"`
}

func writeResult(o *state.Outcome, data any) Result {
	return Result{Generation: &o.Generation, Changed: o.Changed, Diagnostics: o.Remarks, Data: data}
}

func written(o *state.Outcome, err error) (Written, error) {
	if err != nil {
		return Written{}, err
	}
	return answer(o, writeResult(o, writeData{Generation: o.Generation, CheckID: o.Event.CheckID, ReceiptID: o.Event.ReceiptID})), nil
}

type initData struct {
	Root    string `json:"root"`
	Current string `json:"current"`
}

// Init creates the session.
func Init(ctx context.Context, s *state.Session, request state.Settings) (Written, error) {
	o, err := s.Init(ctx, request)
	if err != nil {
		return Written{}, err
	}
	return answer(o, writeResult(o, initData{Root: s.Dir(), Current: filepath.Join(s.Dir(), "current.json")})), nil
}

// beganHandsFree creates the session that a write has missed, in a project that has opted in: nobody runs init
// there. A chat that follows another is left empty, since only then can it adopt that.
func beganHandsFree(ctx context.Context, s *state.Session, refusal error) bool {
	if !fault.IsAbsent(refusal) {
		return false
	}
	if chat := s.Chat(ctx); chat == nil || chat.Predecessor != nil {
		return false
	}
	_, err := s.Init(ctx, state.Settings{})
	return err == nil
}

// Update sets texts, or applies a spec.
func Update(ctx context.Context, s *state.Session, request state.Settings) (Written, error) {
	o, err := s.Update(ctx, request)
	if request.Spec == nil && beganHandsFree(ctx, s, err) { // a spec can be read only once
		o, err = s.Update(ctx, request)
	}
	return written(o, err)
}

// Add adds or rewords an item.
func Add(ctx context.Context, s *state.Session, request state.AddRequest) (Written, error) {
	o, err := s.Add(ctx, request)
	if beganHandsFree(ctx, s, err) {
		o, err = s.Add(ctx, request)
	}
	return written(o, err)
}

// A StartRequest makes an item the active one or, with By, delegates it.
type StartRequest struct {
	ID, By string
	Next   *string
}

// Start starts an item.
func Start(ctx context.Context, s *state.Session, request StartRequest) (Written, error) {
	return written(s.Start(ctx, request.ID, request.By, request.Next))
}

// A DoneRequest ends an item. Unverified is the reason for doing so without its evidence.
type DoneRequest struct {
	ID               string
	Unverified, Next *string
}

// Done ends an item.
func Done(ctx context.Context, s *state.Session, request DoneRequest) (Written, error) {
	return written(s.Done(ctx, request.ID, request.Unverified, request.Next))
}

// A BlockRequest blocks an item on a question.
type BlockRequest struct{ ID, Why, Until string }

// Block blocks an item.
func Block(ctx context.Context, s *state.Session, request BlockRequest) (Written, error) {
	return written(s.Block(ctx, request.ID, request.Why, request.Until))
}

// A DropRequest names one thing to remove. FromItem limits a check or a file to that item.
type DropRequest struct{ Item, Check, Note, File, FromItem string }

// Drop removes something from the session, or one of the project's notes.
func Drop(ctx context.Context, w Workplace, request DropRequest) (Written, error) {
	if request.Note != "" && request == (DropRequest{Note: request.Note}) {
		return dropNote(ctx, w, request.Note)
	}
	s, err := w.CertainSession()
	if err != nil {
		return Written{}, err
	}
	switch request {
	case DropRequest{}, DropRequest{FromItem: request.FromItem}:
	case DropRequest{Item: request.Item}:
		return written(s.DropItem(ctx, request.Item))
	case DropRequest{Check: request.Check, FromItem: request.FromItem}:
		return written(s.DropCheck(ctx, request.Check, request.FromItem))
	case DropRequest{File: request.File, FromItem: request.FromItem}:
		return written(s.DropFile(ctx, request.File, request.FromItem))
	}
	return Written{}, fault.Misuse("name one thing to drop")
}

// Observe records the hashes of files.
func Observe(ctx context.Context, s *state.Session, request state.ObserveRequest) (Written, error) {
	if (request.Spec == nil) == (len(request.Paths) == 0) {
		return Written{}, fault.Misuse("give either paths or --spec")
	}
	return written(s.Observe(ctx, request))
}
