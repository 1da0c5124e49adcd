package judge

import (
	"context"
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// assess judges everything in a state, once.
func assess(ctx context.Context, s *state.Session, j *Judge, loaded *store.State) *Reading {
	a := &Assessment{
		SessionID: loaded.SessionID, Generation: loaded.Generation, At: j.store.Now(), Origin: loaded.Origin,
		Notes: []Note{}, Questions: model.OrEmpty(loaded.Questions), Files: []File{}, Subagents: chat.Subagents(s),
	}
	a.Goal, a.GoalIsPrompt = chat.Goal(s, loaded.Document)
	a.FirstRequest = loaded.Opening.FirstRequest()
	// Effects come before the slow look at the files, so that their locks are tested soon after the load.
	a.Effects = j.effects(loaded.Effects)
	evidence := j.Evidence(ctx, loaded.Document)
	a.Checks = j.describeAll(evidence)
	observed := observer{judge: j, hashes: map[string]string{}}
	for _, authority := range loaded.Authorities {
		a.Files = append(a.Files, observed.file(ctx, authority, ""))
	}
	a.addItems(ctx, loaded.Document, evidence, observed)
	binder := j.binder()
	for _, note := range loaded.Notes {
		a.Notes = append(a.Notes, DescribeNote(ctx, note, binder))
	}
	a.Problems = j.Receipts.problems()
	if j.ConfigErr != nil {
		a.Problems = append(a.Problems, fault.Warning(fault.ConfigInvalid, "%v", j.ConfigErr))
	}
	failed, harmless := j.describeUnrecorded(ctx, loaded.Document)
	a.Problems = append(a.Problems, failed...)
	a.Unrecorded = slices.Concat(failed, harmless)
	r := &Reading{Assessment: a, Loaded: loaded, Judge: j, Evidence: evidence}
	r.Summarize()
	return r
}

// binder returns nil for a judge that looks at no file.
func (j *Judge) binder() *notebook.Binder {
	if j.Files == nil {
		return nil
	}
	return notebook.NewBinder(j.store.Place.Project(), j.Files)
}

func (j *Judge) effects(stored []model.Effect) []Effect {
	effects := []Effect{}
	for _, e := range stored {
		e.Run = j.store.Latest(e.Run)
		effects = append(effects, Effect{
			Key: e.Name, Argv: e.Argv, ReceiptID: e.Run.ReceiptID, Result: e.Run.Result, Running: j.isLive(e.Run), StartedAt: e.Run.StartedAt,
		})
		if e.Run.Pinned() {
			_, _ = j.Receipts.read(e.Run) // so that a damaged receipt is among the problems
		}
	}
	return effects
}

// addItems adds the plan's items with their evidence, and their observed files.
func (a *Assessment) addItems(ctx context.Context, d *model.Document, evidence rules.Evidence, observed observer) {
	checkPositions := d.Checks.Positions()
	checkIDs := ChecksOfItems(d, evidence)
	a.Items = make([]Item, len(d.Items))
	for i, it := range d.Items {
		var checkVerdicts, fileVerdicts []model.Verdict
		for _, id := range checkIDs[it.ID] {
			checkVerdicts = append(checkVerdicts, evidence.Checks[checkPositions[id]].Verdict)
		}
		for _, stored := range it.Files {
			file := observed.file(ctx, stored, it.ID)
			a.Files = append(a.Files, file)
			fileVerdicts = append(fileVerdicts, file.Verdict)
		}
		worst := rules.Worst(checkVerdicts)
		a.Items[i] = Item{
			ID: it.ID, Summary: it.Summary, Progress: it.Progress, Evidence: worst,
			EffectiveBasis: rules.EffectiveBasis(it.Basis, worst, rules.Worst(fileVerdicts)),
			CheckIDs:       model.OrEmpty(checkIDs[it.ID]), After: model.OrEmpty(it.After), DelegatedTo: it.DelegatedTo, StartedAt: it.StartedAt,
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

// ChecksOfItems returns the ids of each item's checks, in the order in which they joined it.
// A covered check is replaced by its cover.
func ChecksOfItems(d *model.Document, evidence rules.Evidence) map[string][]string {
	standIns := map[string][]string{}
	for _, check := range evidence.Checks {
		for _, id := range check.Duty.StandsFor {
			standIns[id] = append(standIns[id], check.ID)
		}
	}
	checkIDs := map[string][]string{}
	for _, it := range d.Items {
		for _, id := range it.CheckIDs {
			checkIDs[it.ID] = model.Distinct(append(checkIDs[it.ID], standIns[id]...))
		}
	}
	return checkIDs
}

// An observer judges observed files. It hashes each path once, however many items observe it.
type observer struct {
	judge  *Judge
	hashes map[string]string
}

func (o observer) file(ctx context.Context, observed model.ObservedFile, itemID string) File {
	facts := rules.FileFacts{Observed: observed, SHA256: o.hashes[observed.Path]}
	if observed.Run.Pinned() {
		_, facts.ReceiptErr = o.judge.Receipts.read(observed.Run)
	}
	// An adopted file that was never observed here may lie anywhere, so it is not even opened.
	if observed.SHA256 != "" && facts.SHA256 == "" {
		facts.SHA256, facts.ReadErr = place.HashFile(ctx, o.judge.store.Place.Project().Abs(observed.Path))
		facts.Missing = place.IsMissing(facts.ReadErr)
		o.hashes[observed.Path] = facts.SHA256
	}
	file := File{Path: observed.Path, ItemID: itemID}
	file.Verdict, file.Cause = rules.DecideFile(facts)
	file.Reason = fileReason(file.Cause, facts)
	return file
}
