package state

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// maxReloads bounds how often a reader starts again because writers have moved on.
const maxReloads = 4

// Assess judges every claim against the files as they are now. What it cannot judge before
// ctx ends is UNKNOWN.
func (s *Session) Assess(ctx context.Context) (_ *Assessment, err error) {
	a, loaded, err := s.assess(ctx, reading{})
	if err != nil {
		return nil, err
	}
	guidance := projectNotes(ctx, loaded.Place, a.judge.binder())
	guidance.PolicyChange = a.PolicyChange
	a.Guidance = guidance
	return a, nil
}

// A reading says how a session is to be judged. The zero value is the usual way.
type reading struct {
	everyByte bool
	// policy, if set, takes the place of the project's config.
	policy *config.Config
	// files, if set, is a look that other sessions share. It must have begun after the state was loaded.
	files *receipt.Project
}

// assess also returns the state that it judged. Of the guidance it gathers only the change of the policy.
func (s *Session) assess(ctx context.Context, how reading) (*Assessment, *store.State, error) {
	policyChange := askPolicyChange(ctx, s.store.Place)
	loaded, err := s.store.Load()
	if err != nil {
		return nil, nil, err
	}
	a, loaded, err := s.assessLoaded(ctx, loaded, how)
	if err != nil {
		return nil, nil, err
	}
	a.Changes = a.judge.changesSince(ctx, loaded.Opening)
	a.PolicyChange = <-policyChange
	return a, loaded, nil
}

func (s *Session) assessLoaded(ctx context.Context, loaded *store.State, how reading) (*Assessment, *store.State, error) {
	for tries := 1; ; tries++ {
		// The look at the files comes after the load, so that no pass is judged by an older look.
		if how.files == nil || tries > 1 {
			how.files = s.look(loaded.Place, how.everyByte)
		}
		j := s.newJudge(loaded.Place, how.files)
		if how.policy != nil {
			j.config, j.configErr = *how.policy, nil
		}
		if tries == maxReloads {
			j.isLive = j.store.WasLive // this answer stands, whatever ends meanwhile
		}
		a := j.assess(ctx, loaded)
		// To one who loaded the state a moment earlier, a run that has just ended looks
		// interrupted, and a receipt that gc has taken looks lost.
		if tries == maxReloads || a.Status != fault.StatusInvalid && !a.showsInterruption() {
			return a, loaded, nil
		}
		newer, err := s.store.Load()
		if err != nil {
			return nil, nil, err
		}
		if newer.Revision == loaded.Revision {
			return a, loaded, nil
		}
		loaded = newer
	}
}

func (a *Assessment) showsInterruption() bool {
	return slices.ContainsFunc(a.Checks, func(c Check) bool { return c.Cause == rules.Interrupted }) ||
		slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Result == "" && !e.Running })
}

func (j *judge) assess(ctx context.Context, loaded *store.State) *Assessment {
	a := &Assessment{
		SessionID: loaded.SessionID, Generation: loaded.Generation, At: j.store.Now(), Origin: loaded.Origin,
		Notes: []Note{}, Questions: orEmpty(loaded.Questions), Files: []File{}, State: loaded.Bytes, judge: j,
	}
	a.Goal, a.GoalIsPrompt = loaded.ShownGoal()
	a.Subagents = subagents(j.store, a.At)
	// Effects come before the slow look at the files, so that their locks are probed soon after the load.
	a.Effects = j.effects(loaded.Effects)
	a.Checks = j.checks(ctx, loaded.Document)
	for _, authority := range loaded.Authorities {
		a.Files = append(a.Files, j.file(ctx, authority, ""))
	}
	j.addItems(ctx, a, loaded.Document)
	binder := j.binder()
	for _, note := range loaded.Notes {
		a.Notes = append(a.Notes, shownNote(ctx, note, binder))
	}
	failed, harmless := j.unrecordedRuns(loaded.Document)
	a.Problems = append(j.problems(), failed...)
	a.Unrecorded = slices.Concat(failed, harmless)
	a.summarize(loaded)
	return a
}

// binder is nil for a judge that looks at no file.
func (j *judge) binder() *notebook.Binder {
	if j.files == nil {
		return nil
	}
	return notebook.NewBinder(j.store.Place.Project(), j.files)
}

func (j *judge) effects(stored []model.Effect) []Effect {
	effects := []Effect{}
	for _, e := range stored {
		e.Run = j.store.Latest(e.Run)
		effects = append(effects, Effect{
			Key: e.Name, Argv: e.Argv, ReceiptID: e.Run.ReceiptID, Result: e.Run.Result, Running: j.isLive(e.Run), StartedAt: e.Run.StartedAt,
		})
		if e.Run.Pinned() {
			_, _ = j.receipt(e.Run) // a damaged one is then among the judge's problems
		}
	}
	return effects
}

// addItems needs the assessment's checks.
func (j *judge) addItems(ctx context.Context, a *Assessment, d *model.Document) {
	checkPositions := d.Checks.Positions()
	checkIDs := evidenceOfItems(d, a.Checks)
	a.Items = make([]Item, len(d.Items))
	for i, it := range d.Items {
		var checkVerdicts, fileVerdicts []Verdict
		for _, id := range checkIDs[it.ID] {
			checkVerdicts = append(checkVerdicts, a.Checks[checkPositions[id]].Verdict)
		}
		for _, observed := range it.Files {
			file := j.file(ctx, observed, it.ID)
			a.Files = append(a.Files, file)
			fileVerdicts = append(fileVerdicts, file.Verdict)
		}
		evidence := rules.Worst(checkVerdicts)
		a.Items[i] = Item{
			ID: it.ID, Summary: it.Summary, Progress: it.Progress, Evidence: evidence,
			EffectiveBasis: rules.EffectiveBasis(it.Basis, evidence, rules.Worst(fileVerdicts)),
			CheckIDs:       orEmpty(checkIDs[it.ID]), After: orEmpty(it.After), DelegatedTo: it.DelegatedTo, StartedAt: it.StartedAt,
			Unverified: it.Unverified, DroppedChecks: it.Dropped,
		}
	}
	itemPositions := d.Items.Positions()
	for _, id := range d.Ready() {
		a.Items[itemPositions[id]].Ready = true
	}
	for _, todo := range d.Todos {
		if position, exists := itemPositions[todo.ItemID]; exists {
			a.Items[position].IsTodo = true
		}
	}
}

// evidenceOfItems returns each item's checks in the order of their coming, with covers in the place
// of what they cover.
func evidenceOfItems(d *model.Document, checks []Check) map[string][]string {
	standIns := map[string][]string{}
	for _, check := range checks {
		for _, id := range check.duty.StandsFor {
			standIns[id] = append(standIns[id], check.ID)
		}
	}
	evidence := map[string][]string{}
	for _, it := range d.Items {
		for _, id := range it.CheckIDs {
			evidence[it.ID] = model.Distinct(append(evidence[it.ID], standIns[id]...))
		}
	}
	return evidence
}
