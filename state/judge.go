package state

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/internal/verdict"
)

// A judge gathers the facts that package verdict decides on, from one look at the files.
type judge struct {
	store     store.Store
	files     *receipt.Project
	config    config.Config
	configErr error
	// receipts and fileHashes hold what has been read, so that nothing is read twice.
	receipts   map[receiptKey]receiptReading
	fileHashes map[string]string
}

type receiptKey struct{ id, sha256 string }

type receiptReading struct {
	receipt *receipt.Receipt
	err     error
}

func (s *Session) newJudge(where place.Place, files *receipt.Project) *judge {
	j := &judge{store: s.store.At(where), files: files, receipts: map[receiptKey]receiptReading{}, fileHashes: map[string]string{}}
	j.config, j.configErr = config.Load(where.Project())
	return j
}

// warmJudge is for a write that needs verdicts. It looks at the files before the lock is taken.
func (s *Session) warmJudge(ctx context.Context) (*judge, error) {
	loaded, err := s.store.Load()
	if err != nil {
		return nil, err
	}
	j := s.newJudge(loaded.Place, s.look(loaded.Place, false))
	j.checks(ctx, loaded.Document)
	return j, nil
}

// checks judges the session's checks, and after them the required ones that it has never run.
func (j *judge) checks(ctx context.Context, d *model.Document) []Check {
	stored := slices.Clone(d.Checks)
	for i, required := range j.config.Required {
		if d.CheckFor(required.Command) == nil {
			stored = append(stored, model.Check{ID: fmt.Sprintf("required-%d", i+1), Command: required.Command})
		}
	}
	standings := make([]verdict.Standing, len(stored))
	for i := range stored {
		check := &stored[i]
		standings[i] = verdict.Standing{CheckID: check.ID, Required: j.config.RequirementFor(check.Command) != nil, Facts: j.facts(ctx, check)}
	}
	checks := make([]Check, len(stored))
	for i, duty := range verdict.Duties(d.Items, standings) {
		checks[i] = newCheck(&stored[i], standings[i].Facts, duty)
	}
	return checks
}

// check judges one of the document's checks.
func (j *judge) check(ctx context.Context, d *model.Document, id string) Check {
	return j.checks(ctx, d)[d.Checks.Positions()[id]]
}

func (j *judge) facts(ctx context.Context, check *model.Check) verdict.Facts {
	facts := verdict.Facts{Terms: check.Terms, Run: check.Run, Live: j.store.IsLive(check.Run)}
	if required := j.config.RequirementFor(check.Command); required != nil {
		facts.Terms = required.Terms
	}
	if check.Run.Pinned() {
		facts.Receipt, facts.ReceiptErr = j.receipt(check.Run)
	}
	if facts.Receipt != nil {
		facts.Drift, facts.DriftErr = j.drift(ctx, facts.Receipt)
	}
	return facts
}

func (j *judge) receipt(ref *model.RunRef) (*receipt.Receipt, error) {
	key := receiptKey{ref.ReceiptID, ref.SHA256}
	reading, known := j.receipts[key]
	if !known {
		reading.receipt, reading.err = j.store.ReadReceipt(key.id, key.sha256)
		j.receipts[key] = reading
	}
	return reading.receipt, reading.err
}

func (j *judge) drift(ctx context.Context, r *receipt.Receipt) (*receipt.Drift, error) {
	ignore := j.config.Ignore
	if j.configErr != nil {
		ignore = r.ProjectIgnore // a typo in the config closes the gates, and need not stale every pass too
	}
	drift, err := j.files.Drift(ctx, r, ignore)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("out of time before the files were compared")
	}
	if err != nil {
		return nil, err
	}
	return &drift, nil
}

func (j *judge) file(ctx context.Context, observed model.ObservedFile, itemID string) File {
	facts := verdict.FileFacts{Observed: observed}
	if observed.Run.Pinned() {
		_, facts.ReceiptErr = j.receipt(observed.Run)
	}
	// A file that was never observed here may lie anywhere, so it is not even opened.
	if observed.SHA256 != "" {
		facts.SHA256, facts.ReadErr = j.fileHash(ctx, observed.Path)
		facts.Missing = place.IsMissing(facts.ReadErr)
	}
	file := File{Path: observed.Path, ItemID: itemID}
	file.Verdict, file.Cause = verdict.DecideFile(facts)
	file.Reason = fileReason(file.Cause, facts)
	return file
}

func (j *judge) fileHash(ctx context.Context, path string) (string, error) {
	if hash, known := j.fileHashes[path]; known {
		return hash, nil
	}
	hash, err := place.HashFile(ctx, j.store.Place.Project().Abs(path))
	if err == nil {
		j.fileHashes[path] = hash
	}
	return hash, err
}

// problems are those that judging has met so far with the session's own files.
func (j *judge) problems() []Diagnostic {
	errs := map[string]error{}
	for key, reading := range j.receipts {
		if reading.err != nil {
			errs[key.id] = reading.err
		}
	}
	var problems []Diagnostic
	for _, id := range slices.Sorted(maps.Keys(errs)) {
		problems = append(problems, store.ReceiptProblem(errs[id]))
	}
	if j.configErr != nil {
		problems = append(problems, model.Warning(code.ConfigInvalid, "%v", j.configErr))
	}
	return problems
}
