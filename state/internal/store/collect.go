package store

import (
	"context"
	"crypto/rand"
	"errors"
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
	// DropsLogsOfPasses also removes the logs of the checks' last runs, except those of failures.
	DropsLogsOfPasses bool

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
	if len(s.liveRuns()) == 0 {
		return nil
	}
	return fault.New(fault.Busy, fault.StillRunning, "session %s has a command running; wait for it, or end it", s.Place.ID())
}

// lock takes the session's writer lock, and returns the store at the session's site. A dry run takes no lock,
// because it must not create the lock's file.
func (c *Collector) lock(ctx context.Context, s Store) (there Store, release func(), err error) {
	if c.DryRun {
		return s.pinned(), func() {}, nil
	}
	there, held, err := s.lockForWriting(ctx, lockWait, asItLies)
	if err != nil {
		return s, nil, err
	}
	return there, held.release, nil
}

// RemoveSession removes a session, whatever state it is in.
func (c *Collector) RemoveSession(ctx context.Context, s Store) error {
	s, release, err := c.lock(ctx, s)
	if fault.Has(err, fault.StateAbsent) {
		c.Remove(s.keptDir()) // git clean has taken the session, or another gc was quicker
		return nil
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
	s, release, err := c.lock(ctx, s)
	if err != nil {
		return err
	}
	defer release()
	state, err := s.Load()
	if err != nil {
		return err
	}
	live := s.liveRuns()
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
	if c.DropsLogsOfPasses && !c.DryRun {
		c.dropLogsOfPasses(s, state.Document, live)
	}
	c.Remove(entriesOf(s.Path(place.RunsName), func(name string) bool { return !slices.Contains(live, format.ReceiptOfFile(name)) })...)
	c.Remove(entriesOf(s.Place.Dir(), isLeftover)...)
	c.Remove(s.HookFacts().Expired()...)
	return nil
}

// removeLocked removes a locked session for good: also its kept copy, and any folder that it has at another site.
// The folder that is the session goes last, so that a kill cannot bring an older one back.
func (c *Collector) removeLocked(s Store, release func()) error {
	c.Remove(s.keptDir())
	folders := []Store{s}
	switch s.Place.Site() {
	case place.AtHome:
		folders = []Store{s.atSite(place.InTree), s}
	case place.OnLoan: // the loan is void once the home is gone, so the session is gone then too
		folders = []Store{s.atSite(place.AtHome), s}
	}
	if runtime.GOOS == "windows" {
		release() // a folder with an open file cannot be renamed there
	}
	for _, folder := range folders {
		doomed := folder.Place.Dir()
		if !place.Exists(doomed) || folder.Place.Site() != place.AtHome && s.Place.Project().IsGone {
			continue
		}
		if !c.DryRun {
			var err error
			if doomed, err = folder.condemnFolder(); err != nil {
				return fault.CannotWrite(err)
			}
		}
		c.Remove(doomed)
	}
	c.RemovedSessions = append(c.RemovedSessions, s.Place.ID())
	return nil
}

// condemnFolder renames the session's folder for removal, and returns its new path.
func (s Store) condemnFolder() (doomed string, err error) {
	parent := filepath.Dir(s.Place.Dir())
	doomed = filepath.Join(parent, removedPrefix+rand.Text())
	if err := s.Disk.Rename(s.Place.Dir(), doomed); err != nil {
		return "", err
	}
	return doomed, s.Disk.SyncDir(parent)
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
	for _, id := range slices.Concat(live, d.FailureIDs()) {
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
		return strings.Contains(name, ".log") || historyWhole && !inHistory[id]
	}), nil
}

// RemoveLeftovers removes what a killed gc left of the project's sessions.
func (c *Collector) RemoveLeftovers(project place.Project) {
	for _, dir := range project.SessionsDirs() {
		c.Remove(entriesOf(dir, func(name string) bool { return strings.HasPrefix(name, removedPrefix) })...)
	}
}

// Remove counts and removes files and whole folders.
func (c *Collector) Remove(paths ...string) {
	for _, path := range paths {
		if !place.Exists(path) {
			continue
		}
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

// prunedSuffix ends the name of an empty file that stands for a log which was pruned while the state still had its run.
const prunedSuffix = ".pruned"

var errPruned = errors.New("was pruned, to save space")

func (c *Collector) dropLogsOfPasses(s Store, d *model.Document, live []string) {
	kept := slices.Concat(live, d.FailureIDs())
	for _, effect := range d.Effects { // once replays these
		kept = append(kept, effect.Run.ReceiptID)
	}
	isSpare := func(name string) bool {
		return strings.HasSuffix(name, ".log") && !slices.Contains(kept, format.ReceiptOfFile(name))
	}
	for _, path := range entriesOf(s.Path(place.ReceiptsName), isSpare) {
		if c.Disk.WriteAt(path+prunedSuffix, 0, nil) == nil && c.Disk.SyncDir(filepath.Dir(path)) == nil {
			c.Remove(path)
		}
	}
}
