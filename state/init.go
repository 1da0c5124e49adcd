package state

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Settings request sets the texts that are not nil, after those of Spec if that is given.
type Settings struct {
	Goal, Phase, NextAction *string
	Spec                    io.Reader
}

func (r Settings) override(set *setSpec) {
	set.Goal, set.Phase, set.NextAction = cmp.Or(r.Goal, set.Goal), cmp.Or(r.Phase, set.Phase), cmp.Or(r.NextAction, set.NextAction)
}

// Init creates the session. Asking again for what is already there changes nothing.
func (s *Session) Init(ctx context.Context, request Settings) (*Outcome, error) {
	var spec initSpec
	if request.Spec != nil {
		if err := readSpec("init", request.Spec, &spec); err != nil {
			return nil, err
		}
	}
	request.override(&spec.setSpec)
	roots, err := s.takeRoots(spec.Roots)
	if err != nil {
		return nil, err
	}
	project := s.project
	edit := func(t *transaction) error {
		if err := s.applySpec(t, spec.update()); err != nil {
			return err
		}
		t.Roots = sortedSet(append(t.Roots, roots...))
		return t.checkLimits()
	}
	// A request that would be refused must not leave a folder behind.
	if _, _, err := s.load(); hasCode(err, codeAbsent) {
		if err := cmp.Or(checkGeneration(&document{}, s.address.ExpectedGeneration), edit(&transaction{document: &document{}})); err != nil {
			return nil, err
		}
	}
	old, data, release, err := s.create(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.transact(old, data, "init", func(t *transaction) error {
		if err := edit(t); err != nil {
			return err
		}
		if data == nil {
			t.identity, t.checkpoint = s.newIdentity(t.Roots, t.event.At), true
			if t.event.Summary != "" {
				t.event.Summary = "; " + t.event.Summary
			}
			t.event.Summary = "created session " + s.ID() + t.event.Summary
			return nil
		}
		if !diff(old, t.document).empty() || len(spec.Roots) > 0 && project != s.project {
			return refuse(Mismatch, "STATE_ALREADY_EXISTS",
				"session %s already exists, with other contents; change it with update, or give another --session", s.ID()).try("status")
		}
		t.did("session " + s.ID() + " already exists")
		return nil
	})
}

func (s *Session) newIdentity(roots []string, now time.Time) identity {
	return identity{SessionID: s.ID(), CreatedAt: now, Owner: s.owner(), Roots: roots}
}

// takeRoots returns the artifact roots outside the project. With --root, the first of them
// is the project.
func (s *Session) takeRoots(given []string) (outer []string, err error) {
	base := s.project
	if s.rooted() {
		base = s.address.WorkDir
	}
	for i, root := range given {
		root = realPath(resolve(base, root))
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return nil, badRequest("ARTIFACT_ROOT_INVALID", "the artifact root %s is no folder; correct artifact_roots in the spec", root)
		}
		if i == 0 && s.rooted() {
			s.project = root
		}
		if !inside(root, s.project) {
			outer = append(outer, s.relative(root))
		}
	}
	return outer, s.checkRootIsApart()
}

// checkRootIsApart keeps sources out of the session's folder, which no scope holds.
func (s *Session) checkRootIsApart() error {
	if !s.rooted() || exists(s.path(currentName)) || exists(s.path(lockName)) {
		return nil
	}
	found, _ := os.ReadDir(s.dir)
	// Callers of DEV_STATE 1.1 keep their specs and pointers there.
	holdsSources := slices.ContainsFunc(found, func(entry os.DirEntry) bool {
		return !slices.Contains([]string{".json", ".md"}, filepath.Ext(entry.Name()))
	})
	if inside(s.project, s.dir) || holdsSources && inside(s.dir, s.project) && !inside(s.dir, resolve(s.project, storeName)) {
		return badRequest("ROOT_INVALID", "--root %s holds files of the project, which would escape every check; name a new or empty folder", s.dir)
	}
	return nil
}

// Update changes texts and, through a spec, many things at once.
func (s *Session) Update(ctx context.Context, request Settings) (*Outcome, error) {
	var spec updateSpec
	if request.Spec != nil {
		if err := readSpec("update", request.Spec, &spec); err != nil {
			return nil, err
		}
	}
	request.override(&spec.Set)
	return s.write(ctx, "update", func(t *transaction) error {
		err := s.applySpec(t, spec)
		t.event.Summary = "set " + cmp.Or(t.event.Summary, "nothing")
		return err
	})
}
