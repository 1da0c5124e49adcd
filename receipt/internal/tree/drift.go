package tree

import (
	"context"
	"fmt"
	"slices"
)

// worthSparing is how many bytes must wait to be read before their names are looked at first.
const worthSparing = 4 << 20

// Drift compares a scope with a kept snapshot. paths is nil if that is no longer among the objects.
func (t *Tree) Drift(ctx context.Context, scope Scope, objects Objects, fingerprint string) (changed bool, paths []string, err error) {
	paths, err = t.driftOfNewNames(ctx, scope, objects, fingerprint)
	if paths != nil || err != nil {
		return err == nil, paths, err
	}
	now, err := t.Snapshot(ctx, scope)
	if err != nil || now.Fingerprint == fingerprint {
		return false, nil, err
	}
	found, _ := objects.differences(fingerprint, now)
	return true, found.paths(), nil
}

// driftOfNewNames reads no file that the snapshot did not have, since its name is change enough. It returns nil
// if there is none, or too little to spare.
func (t *Tree) driftOfNewNames(ctx context.Context, scope Scope, objects Objects, fingerprint string) ([]string, error) {
	key := fmt.Sprintf("%#v", scope)
	if t.snapshots[key] != nil {
		return nil, nil
	}
	unread, err := t.unreadBytes(ctx, scope)
	if err != nil || unread < worthSparing {
		return nil, err
	}
	sketch, err := t.sketch(ctx, scope, key)
	if err != nil {
		return nil, err
	}
	found, _ := objects.differences(fingerprint, sketch)
	if len(found.cameOrWent) == 0 {
		return nil, nil
	}
	slices.Sort(found.cameOrWent)
	if err := t.hashAll(ctx, sketch.unreadBut(found.cameOrWent)); err != nil {
		return nil, err
	}
	sketch, err = t.sketch(ctx, scope, key)
	if err != nil {
		return nil, err
	}
	found, _ = objects.differences(fingerprint, sketch)
	return found.paths(), nil
}

// sketch is a snapshot for which nothing is read. An unread file has some wrong hash in it, so it proves no sameness.
func (t *Tree) sketch(ctx context.Context, scope Scope, key string) (*Snapshot, error) {
	if t.lastSketch != nil && t.lastSketchKey == key {
		return t.lastSketch, nil
	}
	parts, err := t.selectParts(ctx, scope)
	if err != nil {
		return nil, err
	}
	sketch, err := fold(ctx, parts)
	if err == nil {
		t.lastSketch, t.lastSketchKey = sketch, key
	}
	return sketch, err
}

// unreadBytes counts those of the scope's listings, and so may count more than the scope holds.
func (t *Tree) unreadBytes(ctx context.Context, scope Scope) (bytes int64, err error) {
	for _, src := range t.sources(scope) {
		l, err := t.current(ctx, src)
		if err != nil {
			return 0, err
		}
		bytes += l.unreadBytes
	}
	return bytes, nil
}

// unreadBut returns the unread files of a sketch, but for some paths, which are sorted.
func (s *Snapshot) unreadBut(paths []string) (unread []part) {
	for _, p := range slices.Concat(s.chunks...) {
		var entries []*entry
		for _, e := range p.entries {
			if e.hashed {
				continue
			}
			if _, isAmong := slices.BinarySearch(paths, p.path+e.name); !isAmong {
				entries = append(entries, e)
			}
		}
		unread = append(unread, part{p.path, entries})
	}
	return unread
}
