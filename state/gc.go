package state

import (
	"context"
	"slices"
	"time"

	"example.com/devstate.git/state/fault"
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

// GC is Project.GC for a caller with a session, which is never removed for being idle. Under
// Root it prunes that session alone.
func (s *Session) GC(ctx context.Context, request GCRequest) (_ *Collection, err error) {
	native := s.store.Place.Native()
	if s.address.ExpectedGeneration != nil || !native {
		loaded, err := s.store.Load()
		if err != nil {
			return nil, err
		}
		if err := store.ExpectGeneration(loaded.Document, s.address.ExpectedGeneration); err != nil {
			return nil, err
		}
	}
	if native {
		return s.project().gc(ctx, request, s.ID())
	}
	if len(request.Sessions) > 0 {
		return nil, noSessionToRemove(request.Sessions[0])
	}
	c := newCollection(s, request)
	c.prune(ctx, s, 0)
	return c.finish()
}

// GC prunes every session, each under its writer lock. It keeps all that either state or a live
// run refers to, and every receipt that the history names.
func (p *Project) GC(ctx context.Context, request GCRequest) (_ *Collection, err error) {
	return p.gc(ctx, request, "")
}

func (p *Project) gc(ctx context.Context, request GCRequest, ownID string) (*Collection, error) {
	c := newCollection(p.session(ownID), request)
	ids := p.place.SessionIDs()
	// Nothing is removed unless all that was asked for can be.
	for _, id := range request.Sessions {
		if !slices.Contains(ids, id) {
			return nil, noSessionToRemove(id)
		}
		if err := p.session(id).store.RefuseIfRunning(); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		switch {
		case slices.Contains(request.Sessions, id):
			if err := c.RemoveSession(ctx, p.session(id).store); err != nil {
				return nil, err
			}
		case id == ownID:
			c.prune(ctx, p.session(id), 0)
		default:
			c.prune(ctx, p.session(id), request.OlderThan)
		}
	}
	c.RemoveLeftovers(p.place)
	chats := p.session(ownID).store
	c.Remove(chats.ExpiredChats()...)
	for _, opening := range store.Jotted[model.Opening](chats, store.Openings) {
		c.Receipts = append(c.Receipts, opening.Receipt())
	}
	return c.finish()
}

func noSessionToRemove(id string) error {
	return fault.Request(fault.SessionMissing, "there is no session %.80q to remove", id).Try("sessions")
}

// A collection is one GC under way.
type collection struct {
	store.Collector
	// cacheUser is any session that uses the cache that is to be pruned.
	cacheUser *Session
	// oldCache are the cache's files when the GC began. A newer one serves a run that it has not seen.
	oldCache map[string]bool
	remarks  []fault.Diagnostic
}

func newCollection(cacheUser *Session, request GCRequest) *collection {
	c := &collection{Collector: store.Collector{Disk: cacheUser.store.Disk, DryRun: request.DryRun}, cacheUser: cacheUser, oldCache: map[string]bool{}}
	for _, path := range c.unusedCache() {
		c.oldCache[path] = true
	}
	return c
}

func (c *collection) unusedCache() []string {
	return c.cacheUser.look(c.cacheUser.store.Place, false).UnusedCache(c.Receipts)
}

func (c *collection) prune(ctx context.Context, s *Session, maxIdle time.Duration) {
	if err := c.Prune(ctx, s.store, maxIdle); err != nil {
		c.CacheInUse = true
		c.remarks = append(c.remarks, fault.Warning(fault.SessionSkipped, "left session %s alone: %v", s.ID(), err))
	}
}

func (c *collection) finish() (*Collection, error) {
	if !c.CacheInUse {
		c.Remove(slices.DeleteFunc(c.unusedCache(), func(path string) bool { return !c.oldCache[path] })...)
	}
	if c.Err != nil {
		return nil, fault.New(fault.WriteFault, fault.WriteFailed, "could not remove everything: %v; mend the cause and run gc again", c.Err)
	}
	return &Collection{DryRun: c.DryRun, Sessions: orEmpty(c.RemovedSessions), Files: c.Files, Bytes: c.Bytes, Remarks: c.remarks}, nil
}
