package state

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A judge gathers the facts that package rules decides on, from one look at the files.
type judge struct {
	store store.Store
	// files is nil if the judge goes by the receipts alone, and so finds nothing FRESH.
	files     *receipt.Project
	config    config.Config
	configErr error
	isLive    func(*model.RunRef) bool
	// unrecorded are the captured runs that the session could not take.
	unrecorded []unrecordedRun
	// These hold what has been read, so that nothing is read twice.
	receipts   map[receiptKey]receiptReading
	outputs    map[*receipt.Receipt]receipt.Output
	fileHashes map[string]string
}

type receiptKey struct{ id, sha256 string }

type receiptReading struct {
	receipt *receipt.Receipt
	err     error
}

func (s *Session) newJudge(where place.Place, files *receipt.Project) *judge {
	j := &judge{
		store: s.store.At(where), files: files,
		receipts: map[receiptKey]receiptReading{}, outputs: map[*receipt.Receipt]receipt.Output{}, fileHashes: map[string]string{},
	}
	j.isLive = j.store.IsLive
	j.config, j.configErr = config.Load(where.Project())
	if where.Native() {
		j.unrecorded = store.Jotted[unrecordedRun](j.store, store.Unrecorded, where.ID())
	}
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
	standings := make([]rules.Standing, 0, len(d.Checks))
	for _, check := range d.Checks {
		standings = append(standings, j.standing(ctx, check))
	}
	for i, required := range j.config.Required {
		if d.CheckFor(required.Command) == nil {
			standings = append(standings, j.standing(ctx, model.Check{ID: fmt.Sprintf("required-%d", i+1), Command: required.Command}))
		}
	}
	checks := make([]Check, len(standings))
	for i, duty := range rules.Duties(d.Items, standings) {
		checks[i] = j.newCheck(&standings[i], duty, d.Steering)
	}
	return checks
}

// check judges one of the document's checks.
func (j *judge) check(ctx context.Context, d *model.Document, id string) Check {
	return j.checks(ctx, d)[d.Checks.Positions()[id]]
}

func (j *judge) standing(ctx context.Context, check model.Check) rules.Standing {
	check.Others = slices.Clone(check.Others)
	for _, track := range check.Tracks() {
		track.Run = j.store.Latest(track.Run)
	}
	j.complete(&check)
	standing := rules.Standing{Check: check, Required: j.config.RequirementFor(check.Command) != nil, IsProjectCheck: j.isProjectCheck(&check)}
	for _, track := range check.Tracks() {
		standing.Facts = append(standing.Facts, j.facts(ctx, &check, track))
	}
	return standing
}

// complete gives a check what its receipts say. Only one from format 1 or an import lacks any of it.
func (j *judge) complete(check *model.Check) {
	for _, track := range check.Tracks() {
		r := j.receiptOf(track)
		switch {
		case !j.store.Place.Native():
		case r != nil:
			track.Environment = r.Environment
			check.Remember(track, r)
		case track.Run != nil && track.Run.Result.Failed():
			track.LastFailure = track.Run.ReceiptID
		}
	}
}

// isProjectCheck says no under --root, which keeps DEV_STATE 1.1's rules.
func (j *judge) isProjectCheck(check *model.Check) bool {
	purpose := j.purpose(check.Argv, check.Cwd)
	checksProject := purpose.Kind() != "" || check.RunnerSeen && !purpose.Changes() || j.config.RequirementFor(check.Command) != nil
	return checksProject && j.store.Place.Native()
}

func (j *judge) purpose(argv []string, cwd string) receipt.Purpose {
	return receipt.PurposeOf(argv, j.store.Place.Project().Abs(cwd))
}

func (j *judge) facts(ctx context.Context, check *model.Check, track *model.Track) rules.Facts {
	facts := rules.Facts{Terms: check.Terms, Run: track.Run, Live: j.isLive(track.Run)}
	if required := j.config.RequirementFor(check.Command); required != nil {
		facts.Terms = required.Terms
	}
	if track.Run.Pinned() && track.Run.Result == receipt.Pass && j.hasUnrecordedFailure(check.Command, track.Run.StartedAt) {
		facts.Run = new(*track.Run)
		facts.Run.Distrusted = "a later run did not pass, and could not be recorded"
	}
	if facts.Run.Pinned() {
		facts.Receipt, facts.ReceiptErr = j.receipt(track.Run)
	}
	if facts.Receipt != nil {
		facts.Drift, facts.DriftErr = j.drift(ctx, facts.Receipt)
	}
	return facts
}

// receiptOf returns nil if the track has no receipt to rely on.
func (j *judge) receiptOf(track *model.Track) *receipt.Receipt {
	if track == nil || !track.Run.Pinned() {
		return nil
	}
	r, _ := j.receipt(track.Run)
	return r
}

func (j *judge) receipt(ref *model.RunRef) (*receipt.Receipt, error) {
	key := receiptKey{ref.ReceiptID, ref.SHA256}
	reading, known := j.receipts[key]
	if !known {
		reading.receipt, reading.err = j.store.Home(ref).ReadReceipt(key.id, key.sha256)
		j.receipts[key] = reading
	}
	return reading.receipt, reading.err
}

// output returns as much of a run's output as is whole.
func (j *judge) output(r *receipt.Receipt) (_ receipt.Output, whole bool) {
	output, known := j.outputs[r]
	if known {
		return output, !r.Stdout.Truncated && !r.Stderr.Truncated
	}
	output, err := j.store.ReadOutput(r)
	if err != nil {
		return output, false
	}
	j.outputs[r] = output
	return j.output(r)
}

// learn tells the judge of a run that is not on disk yet.
func (j *judge) learn(ref *model.RunRef, r *receipt.Receipt, output receipt.Output) {
	j.receipts[receiptKey{ref.ReceiptID, ref.SHA256}] = receiptReading{receipt: r}
	j.outputs[r] = output
}

func (j *judge) withoutFiles() *judge {
	blind := *j
	blind.files = nil
	return &blind
}

// hiding returns the config's globs that may still hide files from a run.
func (j *judge) hiding(r *receipt.Receipt) []string {
	switch {
	case j.configErr != nil:
		return slices.Concat(r.ProjectIgnore, r.Prose) // a typo in the config closes the gates, and need not stale every pass too
	case r.Prose != nil:
		return slices.Concat(j.config.Ignore, j.config.Prose)
	}
	return j.config.Ignore
}

func (j *judge) drift(ctx context.Context, r *receipt.Receipt) (*receipt.Drift, error) {
	if j.files == nil {
		return nil, errors.New("the files were not compared")
	}
	drift, err := j.files.Drift(ctx, r, j.hiding(r))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("out of time before the files were compared")
	}
	if err != nil {
		return nil, err
	}
	return &drift, nil
}

func (j *judge) file(ctx context.Context, observed model.ObservedFile, itemID string) File {
	facts := rules.FileFacts{Observed: observed}
	if observed.Run.Pinned() {
		_, facts.ReceiptErr = j.receipt(observed.Run)
	}
	// A file that was never observed here may lie anywhere, so it is not even opened.
	if observed.SHA256 != "" {
		facts.SHA256, facts.ReadErr = j.fileHash(ctx, observed.Path)
		facts.Missing = place.IsMissing(facts.ReadErr)
	}
	file := File{Path: observed.Path, ItemID: itemID}
	file.Verdict, file.Cause = rules.DecideFile(facts)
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
func (j *judge) problems() []fault.Diagnostic {
	errs := map[string]error{}
	for key, reading := range j.receipts {
		if reading.err != nil {
			errs[key.id] = reading.err
		}
	}
	var problems []fault.Diagnostic
	for _, id := range slices.Sorted(maps.Keys(errs)) {
		problems = append(problems, store.ReceiptProblem(errs[id]))
	}
	if j.configErr != nil {
		problems = append(problems, fault.Warning(fault.ConfigInvalid, "%v", j.configErr))
	}
	return problems
}
