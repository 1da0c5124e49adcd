// Package compat reads the specs of DEV_STATE 1.1 and imports its sessions. See docs/reference/dev-state-1.1.md.
package compat

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// Paths in a spec are absolute, or relative to the project. They are returned as they are written.

func readSpec(operation string, r io.Reader, spec any) error {
	err := schemas.Decode("spec/"+operation, r, spec)
	if invalid, ok := errors.AsType[*schemas.Error](err); ok {
		return fault.Request(invalid.Code, "the %s spec is refused: %s", operation, invalid.Message).Try("schema", "spec")
	}
	if err != nil {
		return fault.Request(fault.SpecUnreadable, "cannot read the spec: %v", err)
	}
	return nil
}

type settingsSpec struct {
	Goal       *string         `json:"goal"`
	Phase      *string         `json:"phase"`
	NextAction *string         `json:"next_action"`
	ActiveItem json.RawMessage `json:"active_item_id"` // null clears it; absent keeps it
}

type itemSpec struct {
	ID       string         `json:"item_id"`
	Summary  *string        `json:"summary"`
	Progress model.Progress `json:"progress"`
	Basis    model.Basis    `json:"basis"`
	After    []string       `json:"after"`
}

type authoritySpec struct {
	ID   string `json:"authority_id"`
	Path string `json:"path"`
	Role string `json:"role"`
}

// An Artifact is a file that a spec names.
type Artifact struct {
	ID   string `json:"artifact_id"`
	Path string `json:"path"`
	Role string `json:"role"`
}

func newBatch(settings settingsSpec, items []itemSpec, questions []model.Question, authorities []authoritySpec) model.Batch {
	batch := model.Batch{Goal: settings.Goal, Phase: settings.Phase, NextAction: settings.NextAction, Questions: questions}
	if settings.ActiveItem != nil {
		batch.ActiveItem = new("")
		_ = json.Unmarshal(settings.ActiveItem, batch.ActiveItem) // the schema allows only a string or null
	}
	for _, item := range items {
		batch.Items = append(batch.Items, model.ItemEdit(item))
	}
	for _, authority := range authorities {
		batch.Authorities = append(batch.Authorities, model.ObservedFile{ID: authority.ID, Path: authority.Path, Role: authority.Role})
	}
	return batch
}

// ReadInit returns the edits and the artifact roots of an init spec.
func ReadInit(r io.Reader) (batch model.Batch, roots []string, err error) {
	var spec struct {
		settingsSpec
		Roots       []string         `json:"artifact_roots"`
		Items       []itemSpec       `json:"items"`
		Questions   []model.Question `json:"unresolved"`
		Authorities []authoritySpec  `json:"authority_declarations"`
	}
	if err := readSpec("init", r, &spec); err != nil {
		return model.Batch{}, nil, err
	}
	return newBatch(spec.settingsSpec, spec.Items, spec.Questions, spec.Authorities), spec.Roots, nil
}

// ReadUpdate returns the edits of an update spec.
func ReadUpdate(r io.Reader) (model.Batch, error) {
	var spec struct {
		Settings           settingsSpec     `json:"set"`
		Items              []itemSpec       `json:"upsert_items"`
		Questions          []model.Question `json:"upsert_unresolved"`
		ResolvedQuestions  []string         `json:"resolve_unresolved_ids"`
		Authorities        []authoritySpec  `json:"declare_authority_refs"`
		RemovedAuthorities []string         `json:"remove_authority_ids"`
	}
	if err := readSpec("update", r, &spec); err != nil {
		return model.Batch{}, err
	}
	batch := newBatch(spec.Settings, spec.Items, spec.Questions, spec.Authorities)
	batch.ResolvedQuestions = spec.ResolvedQuestions
	batch.RemovedAuthorities = spec.RemovedAuthorities
	return batch, nil
}

// An ObserveSpec names files to observe.
type ObserveSpec struct {
	ItemID       string     `json:"item_id"`
	Artifacts    []Artifact `json:"artifacts"`
	AuthorityIDs []string   `json:"authority_ids"`
}

// ReadObserve reads an observe spec.
func ReadObserve(r io.Reader) (ObserveSpec, error) {
	var spec ObserveSpec
	err := readSpec("observe", r, &spec)
	return spec, err
}

// A VerifySpec names a check with all its terms.
type VerifySpec struct {
	ItemID         string     `json:"item_id"`
	Argv           []string   `json:"argv"`
	Cwd            string     `json:"cwd"`
	OKExits        []int      `json:"success_exit_codes"`
	TimeoutSeconds float64    `json:"timeout_seconds"`
	Artifacts      []Artifact `json:"required_artifacts"`
}

// Timeout returns the spec's time limit. It is never zero, which would mean no limit.
func (spec VerifySpec) Timeout() time.Duration {
	return max(time.Duration(spec.TimeoutSeconds*float64(time.Second)), 1)
}

// ReadVerify reads a verify spec.
func ReadVerify(r io.Reader) (VerifySpec, error) {
	spec := VerifySpec{Cwd: ".", TimeoutSeconds: 600}
	err := readSpec("verify", r, &spec)
	return spec, err
}
