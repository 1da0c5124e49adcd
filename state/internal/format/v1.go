package format

import (
	"encoding/json"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// This file is format 1, as release 1 wrote it. It borrows the model's types only where they still have the same
// keys with the same meaning. Copy such a type here before changing it, unless the change only adds an optional
// key.

type stateV1 struct {
	model.Position
	contentV1
}

type contentV1 struct {
	model.Identity
	Goal string `json:"goal"`
	model.Focus
	Counters    model.Counters                 `json:"counters"`
	Items       model.List[itemV1]             `json:"items"`
	Notes       model.List[model.Note]         `json:"notes"`
	Questions   model.List[model.Question]     `json:"unresolved"`
	Authorities model.List[model.ObservedFile] `json:"authority_refs"`
	Checks      model.List[checkV1]            `json:"checks"`
	Effects     model.List[model.Effect]       `json:"once"`
}

type itemV1 struct {
	ID          string               `json:"item_id"`
	Summary     string               `json:"summary"`
	Progress    model.Progress       `json:"progress"`
	Basis       model.Basis          `json:"basis"`
	After       []string             `json:"after"`
	CheckIDs    []string             `json:"check_ids"`
	DelegatedTo string               `json:"delegated_to"`
	StartedAt   time.Time            `json:"started_at"`
	Unverified  string               `json:"unverified"`
	Dropped     []model.DroppedCheck `json:"dropped_checks"`
	Files       []model.ObservedFile `json:"artifact_refs"`
}

func (it itemV1) Key() string { return it.ID }

type checkV1 struct {
	ID string `json:"check_id"`
	model.Command
	Terms  receipt.Terms `json:"terms"`
	Run    *model.RunRef `json:"run"`
	Trials []model.Trial `json:"outcomes"`
}

func (c checkV1) Key() string { return c.ID }

// changeV1 is the change in a history line. It stores the identity and the focus each as a whole.
type changeV1 struct {
	Identity    *model.Identity                      `json:"identity"`
	Goal        *string                              `json:"goal"`
	Focus       *model.Focus                         `json:"focus"`
	Counters    *model.Counters                      `json:"counters"`
	Items       model.ListChange[itemV1]             `json:"items"`
	Notes       model.ListChange[model.Note]         `json:"notes"`
	Questions   model.ListChange[model.Question]     `json:"unresolved"`
	Authorities model.ListChange[model.ObservedFile] `json:"authority_refs"`
	Checks      model.ListChange[checkV1]            `json:"checks"`
	Effects     model.ListChange[model.Effect]       `json:"once"`
}

func (c *contentV1) apply(encoded json.RawMessage) error {
	var change changeV1
	if err := json.Unmarshal(encoded, &change); err != nil {
		return err
	}
	if change.Identity != nil {
		c.Identity = *change.Identity
	}
	if change.Goal != nil {
		c.Goal = *change.Goal
	}
	if change.Focus != nil {
		c.Focus = *change.Focus
	}
	if change.Counters != nil {
		c.Counters = *change.Counters
	}
	c.Items.Apply(change.Items)
	c.Notes.Apply(change.Notes)
	c.Questions.Apply(change.Questions)
	c.Authorities.Apply(change.Authorities)
	c.Checks.Apply(change.Checks)
	c.Effects.Apply(change.Effects)
	return nil
}

// upgrade converts the content to the current model.
func (c *contentV1) upgrade() model.Content {
	content := model.Content{
		Identity: c.Identity, Goal: c.Goal, Focus: c.Focus, Counters: c.Counters,
		Notes: c.Notes, Questions: c.Questions, Authorities: c.Authorities, Effects: c.Effects,
	}
	lastRuns := map[string]string{}
	for _, check := range c.Checks {
		track := model.Track{Run: check.Run, Trials: check.Trials}
		content.Checks = append(content.Checks, model.Check{ID: check.ID, Command: check.Command, Terms: check.Terms, Track: track})
		if check.Run != nil {
			lastRuns[check.ID] = check.Run.ReceiptID
		}
	}
	for _, it := range c.Items {
		content.Items = append(content.Items, it.upgrade(lastRuns))
	}
	return content
}

// upgrade converts an item. Format 1 does not say which checks only joined, so all count as declared. Nor does it
// say which runs came before an override, so an override waives the last run of every check.
func (it itemV1) upgrade(lastRuns map[string]string) model.Item {
	upgraded := model.Item{
		ID: it.ID, Summary: it.Summary, Progress: it.Progress, Basis: it.Basis, After: it.After, CheckIDs: it.CheckIDs,
		DelegatedTo: it.DelegatedTo, StartedAt: it.StartedAt, Unverified: it.Unverified, Dropped: it.Dropped, Files: it.Files,
	}
	for _, id := range it.CheckIDs {
		if it.Unverified != "" && lastRuns[id] != "" {
			upgraded.Waived = append(upgraded.Waived, lastRuns[id])
		}
	}
	return upgraded
}
