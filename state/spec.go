package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
)

// Specs are DEV_STATE 1.1's files. Paths in them are absolute, or relative to the project.

func readSpec(operation string, r io.Reader, spec any) error {
	err := schemas.Decode("spec/"+operation, r, spec)
	if invalid, ok := errors.AsType[*schemas.Error](err); ok {
		return badRequest(invalid.Code, "the %s spec is refused: %s", operation, invalid.Message).try("schema", "spec")
	}
	if err != nil {
		return badRequest("SPEC_UNREADABLE", "cannot read the spec: %v", err)
	}
	return nil
}

type updateSpec struct {
	Set               setSpec         `json:"set"`
	Items             []itemSpec      `json:"upsert_items"`
	Questions         []Question      `json:"upsert_unresolved"`
	Resolved          []string        `json:"resolve_unresolved_ids"`
	Authorities       []authoritySpec `json:"declare_authority_refs"`
	RemoveAuthorities []string        `json:"remove_authority_ids"`
}

type initSpec struct {
	setSpec
	Roots       []string        `json:"artifact_roots"`
	Items       []itemSpec      `json:"items"`
	Questions   []Question      `json:"unresolved"`
	Authorities []authoritySpec `json:"authority_declarations"`
}

func (i initSpec) update() updateSpec {
	return updateSpec{Set: i.setSpec, Items: i.Items, Questions: i.Questions, Authorities: i.Authorities}
}

type setSpec struct {
	Goal       *string         `json:"goal"`
	Phase      *string         `json:"phase"`
	NextAction *string         `json:"next_action"`
	ActiveItem json.RawMessage `json:"active_item_id"` // null clears it; absent keeps it
}

type itemSpec struct {
	ID       string   `json:"item_id"`
	Summary  *string  `json:"summary"`
	Progress Progress `json:"progress"`
	Basis    Basis    `json:"basis"`
	After    []string `json:"after"`
}

func (i itemSpec) key() string { return i.ID }

type authoritySpec struct {
	ID   string `json:"authority_id"`
	Path string `json:"path"`
	Role string `json:"role"`
}

func (a authoritySpec) key() string { return a.ID }

type artifactSpec struct {
	ID   string `json:"artifact_id"`
	Path string `json:"path"`
	Role string `json:"role"`
}

func checkDistinct[T keyed](what string, list []T) error {
	last := positions(list)
	for i, entry := range list {
		if last[entry.key()] != i {
			return badRequest("DUPLICATE_ID", "the spec has the %s %s twice; keep one", what, entry.key())
		}
	}
	return nil
}

// applySpec passes no gate: a spec may call an item done, and the status then shows that
// claim beside its evidence.
func (s *Session) applySpec(t *transaction, spec updateSpec) error {
	err := cmp.Or(checkDistinct("item", spec.Items), checkDistinct("question", spec.Questions), checkDistinct("authority", spec.Authorities))
	if err != nil {
		return err
	}
	var texts textCleaner
	t.applyItems(spec.Items, &texts)
	t.applySet(spec.Set, &texts)
	for i, q := range spec.Questions {
		spec.Questions[i] = texts.question(q)
	}
	t.Questions = upsert(t.Questions, spec.Questions...)
	for _, id := range spec.Resolved {
		t.Questions = remove(t.Questions, id)
	}
	var authorities []observedFile
	known := positions(t.Authorities)
	for _, a := range spec.Authorities {
		declared := observedFile{ID: a.ID, Role: texts.optional("role", a.Role)}
		if declared.Path, err = s.storedPath(s.project, a.Path); err != nil {
			return err
		}
		if i, ok := known[a.ID]; ok && t.Authorities[i].Path == declared.Path {
			declared.SHA256, declared.Run = t.Authorities[i].SHA256, t.Authorities[i].Run
		}
		authorities = append(authorities, declared)
	}
	t.Authorities = upsert(t.Authorities, authorities...)
	for _, id := range spec.RemoveAuthorities {
		t.Authorities = remove(t.Authorities, id)
	}
	t.event.Summary = spec.describe()
	return cmp.Or(texts.err, t.checkPlan())
}

func (t *transaction) applyItems(specs []itemSpec, texts *textCleaner) {
	known := positions(t.Items)
	for _, spec := range specs {
		i, ok := known[spec.ID]
		if !ok {
			i, t.Items = len(t.Items), append(t.Items, item{ID: spec.ID, Progress: NotStarted, Basis: Unverified})
			if spec.Summary == nil && texts.err == nil {
				texts.err = badRequest("TEXT_EMPTY", "the new item %s needs a summary", spec.ID)
			}
		}
		it := &t.Items[i]
		setIfGiven(&it.Summary, texts.ifGiven("summary of "+spec.ID, spec.Summary))
		if spec.Progress != "" && spec.Progress != it.Progress {
			it.setProgress(spec.Progress, t.event.At)
			it.Basis = Declared
		}
		it.Basis = cmp.Or(spec.Basis, it.Basis)
		if spec.After != nil {
			it.After = distinct(spec.After)
		}
		t.event.ItemIDs = append(t.event.ItemIDs, spec.ID)
	}
}

func (t *transaction) applySet(set setSpec, texts *textCleaner) {
	setIfGiven(&t.Goal, texts.ifGiven("goal", set.Goal))
	setIfGiven(&t.Phase, texts.ifGiven("phase", set.Phase))
	if set.ActiveItem != nil {
		t.ActiveItem = ""
		_ = json.Unmarshal(set.ActiveItem, &t.ActiveItem) // the schema allows a string or null
	}
	if next := texts.ifGiven("next action", set.NextAction); next != nil && *next != t.NextAction {
		t.setNext(next, t.ActiveItem)
	}
}

func (spec updateSpec) describe() string {
	var parts []string
	for _, set := range []struct {
		name  string
		value *string
	}{{"goal", spec.Set.Goal}, {"phase", spec.Set.Phase}, {"next action", spec.Set.NextAction}} {
		if set.value != nil {
			parts = append(parts, set.name+": "+brief(cmp.Or(strings.TrimSpace(receipt.Mask(*set.value)), "none")))
		}
	}
	if spec.Set.ActiveItem != nil {
		parts = append(parts, "active item: "+strings.Trim(string(spec.Set.ActiveItem), `"`))
	}
	var items []string
	for _, it := range spec.Items {
		items = append(items, strings.TrimSpace(it.ID+" "+string(it.Progress)))
	}
	if len(items) > 0 {
		parts = append(parts, "items: "+brief(strings.Join(items, ", ")))
	}
	if len(spec.Questions)+len(spec.Resolved) > 0 {
		parts = append(parts, fmt.Sprintf("questions: %d raised, %d resolved", len(spec.Questions), len(spec.Resolved)))
	}
	if len(spec.Authorities)+len(spec.RemoveAuthorities) > 0 {
		parts = append(parts, fmt.Sprintf("authorities: %d declared, %d removed", len(spec.Authorities), len(spec.RemoveAuthorities)))
	}
	return strings.Join(parts, "; ")
}
