package state

import (
	"maps"
	"reflect"
	"slices"
)

// A change turns one document into the next. The history holds one for every commit, so
// that a damaged state can be rebuilt.
type change struct {
	Identity    *identity                `json:"identity,omitempty"`
	Goal        *string                  `json:"goal,omitempty"`
	Focus       *focus                   `json:"focus,omitempty"`
	Counters    *counters                `json:"counters,omitempty"`
	Items       listChange[item]         `json:"items,omitzero"`
	Notes       listChange[Note]         `json:"notes,omitzero"`
	Questions   listChange[Question]     `json:"unresolved,omitzero"`
	Authorities listChange[observedFile] `json:"authority_refs,omitzero"`
	Checks      listChange[check]        `json:"checks,omitzero"`
	Effects     listChange[effect]       `json:"once,omitzero"`
}

// A listChange cannot reorder, and no transition does.
type listChange[T keyed] struct {
	Put    []T      `json:"put,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

func diff(old, now *document) change {
	return change{
		Identity:    ifChanged(old.identity, now.identity),
		Goal:        ifChanged(old.Goal, now.Goal),
		Focus:       ifChanged(old.focus, now.focus),
		Counters:    ifChanged(old.Counters, now.Counters),
		Items:       diffList(old.Items, now.Items),
		Notes:       diffList(old.Notes, now.Notes),
		Questions:   diffList(old.Questions, now.Questions),
		Authorities: diffList(old.Authorities, now.Authorities),
		Checks:      diffList(old.Checks, now.Checks),
		Effects:     diffList(old.Effects, now.Effects),
	}
}

func (c change) empty() bool { return reflect.ValueOf(c).IsZero() }

func (c change) apply(d *document) {
	setIfGiven(&d.identity, c.Identity)
	setIfGiven(&d.Goal, c.Goal)
	setIfGiven(&d.focus, c.Focus)
	setIfGiven(&d.Counters, c.Counters)
	d.Items = c.Items.apply(d.Items)
	d.Notes = c.Notes.apply(d.Notes)
	d.Questions = c.Questions.apply(d.Questions)
	d.Authorities = c.Authorities.apply(d.Authorities)
	d.Checks = c.Checks.apply(d.Checks)
	d.Effects = c.Effects.apply(d.Effects)
}

func ifChanged[T any](old, now T) *T {
	if reflect.DeepEqual(old, now) {
		return nil
	}
	return &now
}

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func diffList[T keyed](old, now []T) (c listChange[T]) {
	before := positions(old)
	for i := range now {
		j, known := before[now[i].key()]
		if !known || !reflect.DeepEqual(&old[j], &now[i]) {
			c.Put = append(c.Put, now[i])
		}
		delete(before, now[i].key())
	}
	if len(before) > 0 {
		c.Remove = slices.Sorted(maps.Keys(before))
	}
	return c
}

func (c listChange[T]) apply(list []T) []T {
	for _, key := range c.Remove {
		list = remove(list, key)
	}
	if len(c.Put) == 1 { // building an index for each record would slow a long replay
		if known := find(list, c.Put[0].key()); known != nil {
			*known = c.Put[0]
			return list
		}
		return append(list, c.Put[0])
	}
	return upsert(list, c.Put...)
}
