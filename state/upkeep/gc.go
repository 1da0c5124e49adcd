package upkeep

import (
	"context"
	"slices"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A GCRequest says what to remove besides old logs, leftovers and unused cache.
type GCRequest struct {
	DryRun bool
	// Sessions are removed by name. OlderThan, if positive, removes those that have been idle
	// for that long, except the caller's own.
	Sessions  []string
	OlderThan time.Duration
}

// A Collection is what GC removed, or would remove.
type Collection struct {
	DryRun   bool     `json:"dry_run"`
	Sessions []string `json:"removed_sessions"`
	Files    int      `json:"files"`
	Bytes    int64    `json:"bytes"`
	// Remarks name the sessions that were left alone, and why.
	Remarks []fault.Diagnostic `json:"-"`
}

// GC prunes every session, each under its writer lock. It keeps all that a stored state or a live run refers to,
// and every receipt that the history names. own is the caller's session, or nil. It is never removed
// for being idle. If it lies under --root, no other session is touched.
func GC(ctx context.Context, p *state.Project, own *state.Session, request GCRequest) (*Collection, error) {
	if own == nil {
		own = p.Session("")
	}
	isAlone := own.Store.Place.IsRooted()
	if own.Address.ExpectedGeneration != nil || isAlone {
		loaded, err := own.Store.Load()
		if err != nil {
			return nil, err
		}
		if err := store.ExpectGeneration(loaded.Document, own.Address.ExpectedGeneration); err != nil {
			return nil, err
		}
	}
	c := newCollection(own, request)
	switch {
	case !isAlone:
		return c.collectProject(ctx, p, request)
	case len(request.Sessions) > 0:
		return nil, noSessionToRemove(request.Sessions[0])
	}
	c.prune(ctx, own, 0)
	return c.finish()
}

func (c *collection) collectProject(ctx context.Context, p *state.Project, request GCRequest) (*Collection, error) {
	// A session that git clean has deleted still has its kept copy.
	ids := model.SortedSet(append(p.Place.SessionIDs(), p.Place.KeptIDs()...))
	// Nothing is removed unless all that was asked for can be.
	var ofGoneWorktrees []*state.Session
	for _, id := range request.Sessions {
		s := p.Session(id)
		if !slices.Contains(ids, id) {
			s = s.OpenStored(ctx)
			if !s.Exists() {
				return nil, noSessionToRemove(id)
			}
			ofGoneWorktrees = append(ofGoneWorktrees, s)
		}
		if err := s.Store.RefuseIfRunning(); err != nil {
			return nil, err
		}
	}
	for _, s := range ofGoneWorktrees {
		if err := c.RemoveSession(ctx, s.Store); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		switch {
		case ctx.Err() != nil:
			c.CacheInUse = true // the sessions that are left may need any of it
		case slices.Contains(request.Sessions, id):
			if err := c.RemoveSession(ctx, p.Session(id).Store); err != nil {
				return nil, err
			}
		case id == c.own.ID():
			c.prune(ctx, p.Session(id), 0)
		default:
			c.prune(ctx, p.Session(id), request.OlderThan)
		}
	}
	c.RemoveLeftovers(p.Place)
	for _, where := range c.places() {
		chats := p.Store.At(where).ChatFacts()
		c.Remove(chats.Expired()...)
		for _, opening := range store.Recall[model.Opening](chats, store.Openings) {
			c.Receipts = append(c.Receipts, opening.Receipt())
		}
	}
	return c.finish()
}

func noSessionToRemove(id string) error {
	return fault.Request(fault.SessionMissing, "there is no session %.80q to remove", id).Try("sessions")
}

// A collection is one GC under way.
type collection struct {
	store.Collector
	// own is the caller's session. The cache that it uses is the one to prune.
	own *state.Session
	// oldCache has the cache's files from when the GC began. A newer file may serve a run that the GC has not seen.
	oldCache map[string]bool
	remarks  []fault.Diagnostic
}

func newCollection(own *state.Session, request GCRequest) *collection {
	c := &collection{Collector: store.Collector{Disk: own.Store.Disk, DryRun: request.DryRun}, own: own, oldCache: map[string]bool{}}
	for _, path := range c.unusedCache() {
		c.oldCache[path] = true
	}
	return c
}

// places returns the caller's place at each site that has a cache and chats of its own.
func (c *collection) places() (places []place.Place) {
	own := c.own.Store.Place
	if !own.Project().IsGone {
		places = append(places, own.At(place.InTree))
	}
	if own.Project().Home != "" && !own.IsRooted() {
		places = append(places, own.At(place.AtHome))
	}
	return places
}

func (c *collection) unusedCache() (paths []string) {
	for _, where := range c.places() {
		paths = append(paths, c.own.Files(where, false).UnusedCache(c.Receipts)...)
	}
	return paths
}

func (c *collection) prune(ctx context.Context, s *state.Session, maxIdle time.Duration) {
	if err := c.Prune(ctx, s.Store, maxIdle); err != nil {
		c.CacheInUse = true
		c.remarks = append(c.remarks, fault.Warning(fault.SessionSkipped, "left session %s alone: %v", s.ID(), err))
	}
}

func (c *collection) finish() (*Collection, error) {
	if !c.CacheInUse {
		c.Remove(slices.DeleteFunc(c.unusedCache(), func(path string) bool { return !c.oldCache[path] })...)
	}
	if c.Err != nil {
		return nil, fault.New(fault.WriteFault, fault.WriteFailed, "could not remove everything: %v; fix the cause and run gc again", c.Err)
	}
	return &Collection{DryRun: c.DryRun, Sessions: model.OrEmpty(c.RemovedSessions), Files: c.Files, Bytes: c.Bytes, Remarks: c.remarks}, nil
}
