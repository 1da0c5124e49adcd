package store

import (
	"context"
	"crypto/rand"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// A Collector removes what sessions no longer need, under each session's writer lock, and counts what it removes.
type Collector struct {
	Disk   lock.Disk
	DryRun bool

	RemovedSessions []string
	Files           int
	Bytes           int64
	// Receipts are the receipts whose snapshots the cache must keep.
	Receipts []*receipt.Receipt
	// CacheInUse means that work is under way which may need any part of the cache.
	CacheInUse bool
	// Err is the first failure to remove a file. Nothing is removed after it.
	Err error
}

// removedPrefix marks a folder that is being removed. No session id can start with it.
const removedPrefix = ".removed-"

// RefuseIfRunning returns an error if the session has a live run, and so must not be removed.
func (s Store) RefuseIfRunning() error {
	if len(s.LiveRuns()) == 0 {
		return nil
	}
	return fault.New(fault.Busy, fault.StillRunning, "session %s has a command running; wait for it, or end it", s.Place.ID())
}

// lock takes the session's writer lock. A dry run takes no lock, because it must not create the lock's file.
func (c *Collector) lock(ctx context.Context, s Store) (release func(), err error) {
	if c.DryRun {
		return func() {}, nil
	}
	held, err := s.lockForWriting(ctx, lockWait)
	if err != nil {
		return nil, err
	}
	return held.release, nil
}

// RemoveSession removes a session, whatever state it is in.
func (c *Collector) RemoveSession(ctx context.Context, s Store) error {
	release, err := c.lock(ctx, s)
	if fault.Has(err, fault.StateAbsent) {
		return nil // another gc was quicker
	}
	if err != nil {
		return err
	}
	defer release()
	if err := s.RefuseIfRunning(); err != nil {
		return err
	}
	return c.removeLocked(s, release)
}

// Prune removes a session's superseded files. If maxIdle is positive and the session has been idle for longer,
// Prune removes the whole session.
func (c *Collector) Prune(ctx context.Context, s Store, maxIdle time.Duration) error {
	err := c.pruneExisting(ctx, s, maxIdle)
	if !fault.Has(err, fault.StateAbsent) {
		return err
	}
	// An init or an adopt may be about to fill the folder.
	c.CacheInUse = c.CacheInUse || IsLocked(s.Path(place.LockName))
	return nil
}

func (c *Collector) pruneExisting(ctx context.Context, s Store, maxIdle time.Duration) error {
	// Taking the lock creates its file, which must not appear in a folder that is not ours.
	if _, err := s.Load(); err != nil {
		return err
	}
	release, err := c.lock(ctx, s)
	if err != nil {
		return err
	}
	defer release()
	state, err := s.Load()
	if err != nil {
		return err
	}
	live := s.LiveRuns()
	if maxIdle > 0 && s.Now().Sub(state.UpdatedAt) > maxIdle && len(live) == 0 {
		return c.removeLocked(s, release)
	}
	c.CacheInUse = c.CacheInUse || len(live) > 0
	c.Receipts = append(c.Receipts, s.receiptsOfChecks(state.Document)...)
	unneeded, err := s.unneededReceiptFiles(state.Document, live)
	if err != nil {
		return err
	}
	c.Remove(unneeded...)
	c.Remove(entriesOf(s.Path(place.RunsName), func(name string) bool { return !slices.Contains(live, format.ReceiptOfFile(name)) })...)
	c.Remove(entriesOf(s.Place.Dir(), isLeftover)...)
	c.Remove(s.HookFacts().Expired()...)
	return nil
}

// removeLocked removes a locked session. It renames the folder first, so that a kill cannot leave half a session.
func (c *Collector) removeLocked(s Store, release func()) error {
	doomed := s.Place.Dir()
	if !c.DryRun {
		parent := filepath.Dir(s.Place.Dir())
		doomed = filepath.Join(parent, removedPrefix+rand.Text())
		if runtime.GOOS == "windows" {
			release() // a folder with an open file cannot be renamed there
		}
		if err := c.Disk.Rename(s.Place.Dir(), doomed); err != nil {
			return fault.CannotWrite(err)
		}
		if err := c.Disk.SyncDir(parent); err != nil {
			return fault.CannotWrite(err)
		}
	}
	c.RemovedSessions = append(c.RemovedSessions, s.Place.ID())
	c.Remove(doomed)
	return nil
}

func (s Store) receiptsOfChecks(d *model.Document) []*receipt.Receipt {
	var receipts []*receipt.Receipt
	if d.Opening != nil {
		receipts = append(receipts, d.Opening.Receipt())
	}
	for _, track := range d.Tracks() {
		for _, ref := range slices.DeleteFunc(track.RunRefs(), func(ref *model.RunRef) bool { return !ref.Pinned() }) {
			if r, err := s.ReadReceipt(ref.ReceiptID, ref.SHA256); err == nil {
				receipts = append(receipts, r)
			}
		}
	}
	return receipts
}

// unneededReceiptFiles lists the files in receipts/ that may go. Receipts of current.json, previous.json and live
// runs are kept whole. Receipts that only the history names lose just their logs.
func (s Store) unneededReceiptFiles(d *model.Document, live []string) ([]string, error) {
	keptWhole, inHistory := map[string]bool{}, map[string]bool{}
	refs := d.RunRefs()
	if previous, err := s.loadPrevious(); err == nil {
		refs = append(refs, previous.RunRefs()...)
	}
	for _, ref := range refs {
		keptWhole[ref.ReceiptID] = true
	}
	for _, id := range live {
		keptWhole[id] = true
	}
	historyWhole := s.historySize() >= d.HistoryBytes
	err := s.scanHistory(0, format.ToTheEnd, func(line format.Line) {
		switch {
		case line.Record == nil:
			historyWhole = false
		case line.ReceiptSHA256 == "":
		case line.End > d.HistoryBytes: // a repair would bring this commit back
			keptWhole[line.ReceiptID] = true
		default:
			inHistory[line.ReceiptID] = true
		}
	})
	if err != nil {
		return nil, err
	}
	return entriesOf(s.Path(place.ReceiptsName), func(name string) bool {
		id := format.ReceiptOfFile(name)
		if model.ReceiptNumber(id) == 0 || keptWhole[id] {
			return false
		}
		return strings.HasSuffix(name, ".log") || historyWhole && !inHistory[id]
	}), nil
}

// RemoveLeftovers removes what a killed gc left of the project's sessions.
func (c *Collector) RemoveLeftovers(project place.Project) {
	c.Remove(entriesOf(project.SessionsDir(), func(name string) bool { return strings.HasPrefix(name, removedPrefix) })...)
}

// Remove counts and removes files and whole folders.
func (c *Collector) Remove(paths ...string) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, c.count)
		if !c.DryRun && c.Err == nil {
			c.Err = c.Disk.Remove(path)
		}
	}
}

func (c *Collector) count(_ string, entry fs.DirEntry, err error) error {
	if err != nil || entry.IsDir() || entry.Name() == place.LockName {
		return nil // what cannot be counted is still removed
	}
	if info, err := entry.Info(); err == nil {
		c.Files++
		c.Bytes += info.Size()
	}
	return nil
}
