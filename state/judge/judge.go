// Package judge gathers the facts about a session in one look at the files, and has package rules decide on them.
// The result is an Assessment: plain data that holds every verdict, and the way back to green.
package judge

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// A Judge gathers the facts about one session's checks.
type Judge struct {
	state.Look
	Receipts *Receipts
	// Variables are those of the run that is judged or planned. They are this process's by default.
	Variables receipt.Variables
	// Typed are the names of those that the agent's line has set.
	Typed []string

	rules  rules.Set
	store  store.Store
	isLive func(*model.RunRef) bool
	// unrecorded are the captured runs that the session could not store.
	unrecorded chat.UnrecordedRuns
	// Index returns the project's chats. It reads them at its first call.
	Index   func(context.Context) *work.Index
	session *state.Session
}

// New returns a judge for a session that lies in the given place. Without files, it goes by the
// receipts alone, and finds nothing FRESH.
func New(s *state.Session, where place.Place, files *receipt.Project) *Judge {
	own := s.Store.At(where)
	var index *work.Index
	readOnce := func(ctx context.Context) *work.Index {
		if index == nil {
			index = work.ReadIndex(ctx, s.Project())
		}
		return index
	}
	return &Judge{
		Index: readOnce, session: s,
		Look: state.NewLook(where, files), Receipts: newReceipts(own), Variables: os.Environ(),
		rules: s.Rules, store: own, isLive: own.IsLive, unrecorded: chat.Unrecorded(s),
	}
}

// Warm returns a judge for a write that needs verdicts. It does the slow look at the files now,
// so that the write does not hold the lock for that.
func Warm(ctx context.Context, s *state.Session) (*Judge, error) {
	loaded, err := chat.Load(s)
	if err != nil {
		return nil, err
	}
	j := New(s, loaded.Place, s.Files(loaded.Place, false))
	j.Evidence(ctx, loaded.Document)
	return j, nil
}

// Evidence rules on the session's checks. After them come the required checks that it has never run, and then
// those that its work has from other chats.
func (j *Judge) Evidence(ctx context.Context, d *model.Document) rules.Evidence {
	checks := slices.Clone(d.Checks)
	for i, required := range j.Config.Required {
		if d.CheckFor(required.Command) == nil {
			checks = append(checks, model.Check{ID: fmt.Sprintf("required-%d", i+1), Command: required.Command})
		}
	}
	for _, track := range d.Tracks() {
		if r := j.Receipts.Of(track); r != nil && j.Files != nil {
			j.Files.KnowOutputs(r)
		}
	}
	standings := make([]rules.Standing, 0, len(checks))
	for _, merged := range j.withComparisons(ctx, d, j.withResultsOfWork(ctx, d, checks)) {
		standing := j.standing(ctx, merged.Check)
		standing.IsOwed, standing.IsSettled = merged.isOwed, merged.isSettled
		standings = append(standings, standing)
	}
	return rules.Evidence{
		Set: j.rules, Checks: rules.Rule(d.Items, standings), Steering: d.Steering, Comparisons: d.Comparisons, Environment: j.Environment(d), Reader: j.Receipts,
	}
}

// Find judges one check.
func (j *Judge) Find(ctx context.Context, d *model.Document, id string) (_ Check, isKnown bool) {
	evidence := j.Evidence(ctx, d)
	for _, ruling := range evidence.Checks {
		if ruling.ID == id {
			return j.describe(evidence, ruling), true
		}
	}
	return Check{}, false
}

func (j *Judge) standing(ctx context.Context, check model.Check) rules.Standing {
	check.Others = slices.Clone(check.Others)
	for _, track := range check.Tracks() {
		track.Run = j.store.Latest(track.Run)
	}
	j.Backfill(&check)
	standing := rules.Standing{Check: check, Purpose: j.Receipts.Purpose(check.Argv, check.Cwd), IsProjectCheck: j.IsProjectCheck(&check)}
	standing.IsWhole = standing.IsProjectCheck && !standing.Purpose.Narrowed()
	if required := j.Config.RequirementFor(check.Command); required != nil {
		standing.Required = true
		standing.Terms = required.Terms
	}
	for _, track := range check.Tracks() {
		standing.Facts = append(standing.Facts, j.Facts(ctx, &check, track))
	}
	return standing
}

// Backfill copies variables and past results from the receipts into checks stored without them (format 1, or imported).
func (j *Judge) Backfill(check *model.Check) {
	if !j.rules.ProjectChecks {
		return
	}
	for _, track := range check.Tracks() {
		if r := j.Receipts.Of(track); r != nil {
			track.Environment = r.Environment
			check.Remember(track, r)
		} else if track.Run != nil && track.Run.Result.Failed() {
			track.LastFailure = track.Run.ReceiptID
		}
	}
}

// IsProjectCheck reports whether a check tests, lints or builds the project: by its command, by its
// output, or because the config requires it.
func (j *Judge) IsProjectCheck(check *model.Check) bool {
	purpose := j.Receipts.Purpose(check.Argv, check.Cwd)
	checksProject := purpose.Kind() != "" || check.RunnerSeen && !purpose.Changes() || j.Config.RequirementFor(check.Command) != nil
	return checksProject && j.rules.ProjectChecks
}

// Facts gathers what is known about the last run of one of a check's tracks.
func (j *Judge) Facts(ctx context.Context, check *model.Check, track *model.Track) rules.Facts {
	facts := rules.Facts{Terms: check.Terms, Run: track.Run, Live: j.isLive(track.Run)}
	if required := j.Config.RequirementFor(check.Command); required != nil {
		facts.Terms = required.Terms
	}
	if track.Run.Pinned() && track.Run.Result == receipt.Pass && j.failedUnrecorded(check.Command, track.Run) {
		facts.Run = new(*track.Run)
		facts.Run.Distrusted = "a later run did not pass, and could not be recorded"
	}
	if facts.Run.Pinned() {
		facts.Receipt, facts.ReceiptErr = j.Receipts.read(track.Run)
	}
	if facts.Receipt != nil {
		facts.Drift, facts.DriftErr = j.Drift(ctx, facts.Receipt)
	}
	return facts
}

// Environment returns the steering variables that are set, as NAME=value. They decide which of a check's tracks a run is on.
// After the fixed ones come those that have steered this session's runs before, unless they have their usual values.
func (j *Judge) Environment(d *model.Document) []string {
	if !j.rules.Variables {
		return nil
	}
	var unusual []string
	for _, variable := range d.Steering {
		if present := j.shown(d, variable); present != variable.Name+"="+variable.Usual {
			unusual = append(unusual, present)
		}
	}
	slices.Sort(unusual)
	return append(j.Variables.Steering(), unusual...)
}

// shown returns a steering variable as NAME=value. The value is masked unless an agent's line has set it, now or for an earlier run.
func (j *Judge) shown(d *model.Document, variable model.Variable) string {
	value := j.Variables.Get(variable.Name)
	present := receipt.MaskArgs([]string{variable.Name + "=" + value})[0]
	wasTyped := slices.ContainsFunc(d.Tracks(), func(track *model.Track) bool { return slices.Contains(track.Environment, present) })
	if value == "" || !variable.IsPrivate || wasTyped || slices.Contains(j.Typed, variable.Name) {
		return present
	}
	return variable.Name + "=" + receipt.Masked
}

// HasMaskedVariables reports whether a steering variable is set to a value that is not shown.
func (j *Judge) HasMaskedVariables(d *model.Document) bool {
	return j.rules.Variables && slices.ContainsFunc(d.Steering, func(variable model.Variable) bool { return strings.Contains(j.shown(d, variable), receipt.Masked) })
}
