package model

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// Keyed is an entry of a List.
type Keyed interface{ Key() string }

// A List is an ordered list of entries with unique keys.
type List[T Keyed] []T

// Find returns the entry with this key, or nil. The pointer is valid until the list changes.
func (l List[T]) Find(key string) *T {
	for i := range l {
		if l[i].Key() == key {
			return &l[i]
		}
	}
	return nil
}

// unusedID returns the counter's next id, skipping those that a user has chosen for an entry.
func (l List[T]) unusedID(prefix string, counter *int) string {
	for {
		if id := nextID(prefix, counter); l.Find(id) == nil {
			return id
		}
	}
}

// Positions returns the index of each key.
func (l List[T]) Positions() map[string]int {
	positions := make(map[string]int, len(l))
	for i, entry := range l {
		positions[entry.Key()] = i
	}
	return positions
}

// Remove deletes the entries that have these keys.
func (l *List[T]) Remove(keys ...string) {
	for _, key := range keys {
		*l = slices.DeleteFunc(*l, func(entry T) bool { return entry.Key() == key })
	}
}

// Put replaces known entries in place, and appends the others in order.
func (l *List[T]) Put(entries ...T) {
	// An index of the whole list for each line would slow the rebuilding of a long history.
	if len(entries) == 1 {
		if known := l.Find(entries[0].Key()); known != nil {
			*known = entries[0]
		} else {
			*l = append(*l, entries[0])
		}
		return
	}
	positions := l.Positions()
	for _, entry := range entries {
		if i, known := positions[entry.Key()]; known {
			(*l)[i] = entry
			continue
		}
		positions[entry.Key()] = len(*l)
		*l = append(*l, entry)
	}
}

// A listChange turns one list into another.
type listChange[T Keyed] struct {
	Put    []T      `json:"put,omitempty"`
	Remove []string `json:"remove,omitempty"`
	// Order lists every key, and is set only if Put and Remove alone would give the wrong order.
	Order []string `json:"order,omitempty"`
}

// AnyList lets the history diff and patch a List without knowing the type of its entries.
type AnyList interface {
	// ChangeFrom returns the listChange from an older list of the same type, or nil.
	ChangeFrom(old AnyList) any
	// Apply removes, puts and then reorders entries, as an encoded listChange says.
	Apply(encoded []byte) error
}

// ChangeFrom implements AnyList.
func (l *List[T]) ChangeFrom(older AnyList) any {
	old, now := *older.(*List[T]), *l
	var change listChange[T]
	unmatched := old.Positions()
	lastPosition, reordered := -1, false
	for i := range now {
		position, known := unmatched[now[i].Key()]
		delete(unmatched, now[i].Key())
		if !known || !reflect.DeepEqual(&old[position], &now[i]) {
			change.Put = append(change.Put, now[i])
		}
		if !known {
			position = len(old) + i // Put appends it
		}
		reordered = reordered || position < lastPosition
		lastPosition = position
	}
	change.Remove = slices.Sorted(maps.Keys(unmatched))
	if reordered {
		for _, entry := range now {
			change.Order = append(change.Order, entry.Key())
		}
	}
	if len(change.Put)+len(change.Remove)+len(change.Order) == 0 {
		return nil
	}
	return change
}

// Apply implements AnyList.
func (l *List[T]) Apply(encoded []byte) error {
	var change listChange[T]
	if err := json.Unmarshal(encoded, &change); err != nil {
		return err
	}
	l.Remove(change.Remove...)
	if len(change.Put) > 0 {
		l.Put(change.Put...)
	}
	if len(change.Order) == 0 {
		return nil
	}
	rank := make(map[string]int, len(change.Order))
	for i, key := range change.Order {
		rank[key] = i
	}
	slices.SortStableFunc(*l, func(a, b T) int { return cmp.Compare(rank[a.Key()], rank[b.Key()]) })
	return nil
}

// Distinct returns the ids in their order, without repeats and empty strings.
func Distinct(ids []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, id := range ids {
		if !seen[id] {
			kept = append(kept, id)
		}
		seen[id] = true
	}
	return kept
}

// SortedSet returns the values in order, each once, and nil if there are none.
func SortedSet[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// without returns a copy of list that lacks a value. An empty result is nil, as after decoding, so documents compare equal.
func without(list []string, unwanted string) []string {
	var kept []string
	for _, value := range list {
		if value != unwanted {
			kept = append(kept, value)
		}
	}
	return kept
}

// OrEmpty turns a nil list into an empty one, which is [] in JSON and not null.
func OrEmpty[Slice ~[]T, T any](list Slice) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// First returns at most the first n entries of a list.
func First[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// Last returns at most the last n entries of a list.
func Last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
