package store

import (
	"cmp"
	"context"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// A Write holds the options of a transaction.
type Write struct {
	Operation string
	// ExpectedGeneration, if set, is the generation that the session must be at.
	ExpectedGeneration *int
	// Wait limits the wait for the lock. For a run, it covers the start and the result together. Zero means lockWait,
	// and no limit for a run's result.
	Wait time.Duration
}

// A Transaction is one write in progress. It holds the writer lock until End.
type Transaction struct {
	// Document is a copy of the newest state, to be edited.
	*model.Document
	// Base is the state before the edit.
	Base *State
	// Event says what the edit did.
	Event model.Event
	// Remarks are for the caller, and are not stored.
	Remarks []fault.Diagnostic
	// Files are put on disk before the state names them.
	Files []format.File
	// AlwaysRecorded commits the event even if the document stays the same.
	AlwaysRecorded bool

	store Store
	lock  *heldLock
	// waitLeft is how long a run that starts here may wait for the lock to record its result.
	waitLeft time.Duration
	// preamble goes into the history ahead of the event.
	preamble []byte
	// keepsGeneration is set for the start of a run, because only the run's end raises the generation.
	keepsGeneration bool
	// checkpoint puts the whole document into the history, and not only what changed.
	checkpoint bool
	// previousLast writes previous.json after the commit instead of before. For a new session, previous.json is the
	// proof that it was created. A repair that fails must not lose the old previous.json.
	previousLast bool
}

// Begin takes the writer lock of an existing session, and loads its state.
func (s Store) Begin(ctx context.Context, w Write) (*Transaction, error) {
	if !place.Exists(s.Path(place.LockName)) {
		// Taking the lock creates its file, which must not appear in a folder that is not ours.
		if _, err := s.Load(); err != nil {
			return nil, err
		}
	}
	return s.begin(ctx, w, mayLend, s.Load)
}

// BeginUnbound is Begin for a session that was moved, copied or renamed.
func (s Store) BeginUnbound(ctx context.Context, w Write) (*Transaction, error) {
	if _, err := s.LoadUnbound(); err != nil {
		return nil, err
	}
	return s.begin(ctx, w, mayLend, func() (*State, error) {
		state, err := s.LoadUnbound()
		if err != nil {
			return nil, err
		}
		return state, s.Place.Admit(state.Identity)
	})
}

// BeginOrCreate is Begin for a session that need not exist yet. If the store is at a site, a new session is made there.
func (s Store) BeginOrCreate(ctx context.Context, w Write) (*Transaction, error) {
	const attempts = 8
	for attempt := 1; ; attempt++ {
		if _, err := s.LoadOrBlank(); err != nil {
			return nil, err
		}
		t, err := s.begin(ctx, w, mayCreate, s.LoadOrBlank)
		removedMeanwhile := fault.Has(err, fault.StateAbsent)
		if !removedMeanwhile || attempt == attempts {
			return t, err
		}
	}
}

// LoadOrBlank is Load, with an empty document for a session that does not exist.
func (s Store) LoadOrBlank() (*State, error) {
	state, err := s.Load()
	if fault.Has(err, fault.StateAbsent) {
		return &State{Document: &model.Document{}, Place: place.Pin(s.Place)}, nil
	}
	return state, err
}

func (s Store) begin(ctx context.Context, w Write, mode lockMode, load func() (*State, error)) (*Transaction, error) {
	askedAt := time.Now()
	s, held, err := s.lockForWriting(ctx, cmp.Or(w.Wait, lockWait), mode)
	if err != nil {
		return nil, err
	}
	waitLeft := max(cmp.Or(w.Wait, forever)-time.Since(askedAt), time.Millisecond)
	base, err := load()
	if err == nil {
		err = ExpectGeneration(base.Document, w.ExpectedGeneration)
	}
	if err == nil && s.historySize() < base.HistoryBytes {
		err = fault.Damage("%s is missing or cut short", place.HistoryName)
	}
	if err != nil {
		held.release()
		return nil, err
	}
	t := s.newTransaction(held, base, w.Operation)
	t.waitLeft = waitLeft
	return t, nil
}

func (s Store) newTransaction(held *heldLock, base *State, operation string) *Transaction {
	t := &Transaction{
		Document: &model.Document{}, Base: base, Event: model.Event{Operation: operation, At: s.Now().UTC()},
		store: s.At(base.Place), lock: held,
	}
	if !t.IsNew() {
		t.Document = format.DecodeAgain(base.Bytes)
	}
	// An upgrade needs a checkpoint, because changes in one format cannot be applied to a state in another.
	t.checkpoint = base.Format != format.Current
	t.previousLast = t.IsNew()
	return t
}

// End releases the lock, and discards uncommitted edits.
func (t *Transaction) End() { t.lock.release() }

// IsNew reports whether the commit will create the session.
func (t *Transaction) IsNew() bool { return t.Base.Bytes == nil }

// Differs reports whether the document has been changed.
func (t *Transaction) Differs() bool { return len(format.Diff(&t.Base.Content, &t.Content)) > 0 }

// Did sets the event's summary and items.
func (t *Transaction) Did(summary string, itemIDs ...string) {
	t.Event.Summary = receipt.Mask(summary)
	t.Event.ItemIDs = itemIDs
}

// ImportHistory puts another session's events ahead of this commit's event. The commit becomes a checkpoint,
// because the document does not follow from the earlier lines.
func (t *Transaction) ImportHistory(events []model.Event) {
	for _, event := range events {
		t.preamble = append(t.preamble, format.EncodePastEvent(event)...)
	}
	t.checkpoint = true
}
