package judge

import (
	"maps"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Receipts reads a session's receipts and logs, each at most once. It is the rules.Reader of a judge.
type Receipts struct {
	store    store.Store
	readings map[receiptKey]receiptReading
	outputs  map[*receipt.Receipt]receipt.Output
	homes    map[*receipt.Receipt]store.Store
	purposes map[string]receipt.Purpose
}

type receiptKey struct{ id, sha256, session string }

type receiptReading struct {
	receipt *receipt.Receipt
	err     error
}

func newReceipts(s store.Store) *Receipts {
	return &Receipts{
		store: s, readings: map[receiptKey]receiptReading{}, outputs: map[*receipt.Receipt]receipt.Output{}, purposes: map[string]receipt.Purpose{},
		homes: map[*receipt.Receipt]store.Store{},
	}
}

func (rs *Receipts) read(ref *model.RunRef) (*receipt.Receipt, error) {
	key := receiptKey{ref.ReceiptID, ref.SHA256, ref.RunsIn}
	reading, known := rs.readings[key]
	if !known {
		reading.receipt, reading.err = rs.store.Home(ref).ReadReceipt(key.id, key.sha256)
		rs.readings[key] = reading
		rs.homes[reading.receipt] = rs.store.Home(ref)
	}
	return reading.receipt, reading.err
}

// Of returns the receipt of a track's last run, or nil if there is none to rely on.
func (rs *Receipts) Of(track *model.Track) *receipt.Receipt {
	if !track.Run.Pinned() {
		return nil
	}
	r, _ := rs.read(track.Run)
	return r
}

// Add makes a run known that is not on disk yet.
func (rs *Receipts) Add(ref *model.RunRef, r *receipt.Receipt, output receipt.Output) {
	rs.readings[receiptKey{ref.ReceiptID, ref.SHA256, ref.RunsIn}] = receiptReading{receipt: r}
	rs.outputs[r] = output
}

// Output implements rules.Reader.
func (rs *Receipts) Output(r *receipt.Receipt) (output receipt.Output, whole bool) {
	output, known := rs.outputs[r]
	if !known {
		var err error
		output, err = rs.homes[r].ReadOutput(r)
		if err != nil {
			return output, false
		}
		rs.outputs[r] = output
	}
	return output, !r.Stdout.Truncated && !r.Stderr.Truncated
}

// Purpose implements rules.Reader.
func (rs *Receipts) Purpose(argv []string, cwd string) receipt.Purpose {
	key := cwd + "\x00" + strings.Join(argv, "\x00")
	purpose, known := rs.purposes[key]
	if !known {
		purpose = receipt.PurposeOf(argv, rs.store.Place.Project().Abs(cwd))
		rs.purposes[key] = purpose
	}
	return purpose
}

// problems describes the session's own receipts that could not be read so far.
func (rs *Receipts) problems() (problems []fault.Diagnostic) {
	errs := map[string]error{}
	for key, reading := range rs.readings {
		if reading.err != nil && key.session == "" {
			errs[key.id] = reading.err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(errs)) {
		problems = append(problems, store.ReceiptProblem(errs[id]))
	}
	return problems
}
