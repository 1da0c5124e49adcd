package state

import (
	"context"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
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
	Remarks []Diagnostic `json:"-"`
}

type collector struct {
	*Collection
	session *Session
	// needed are the receipts whose snapshots the cache must keep; unsure keeps all of it.
	needed []*receipt.Receipt
	unsure bool
	err    error
}

// GC prunes every session of the project, each under its writer lock. It keeps all that
// either state or a live run refers to, and every receipt that the history names.
func (s *Session) GC(ctx context.Context, request GCRequest) (*Collection, error) {
	c := collector{Collection: &Collection{DryRun: request.DryRun, Sessions: []string{}}, session: s}
	if s.address.ExpectedGeneration != nil || s.rooted() {
		d, _, err := s.load()
		if err == nil {
			err = checkGeneration(d, s.address.ExpectedGeneration)
		}
		if err != nil {
			return nil, err
		}
	}
	sessions := []*Session{s}
	if !s.rooted() {
		sessions = nil
		for _, id := range s.sessionIDs() {
			sessions = append(sessions, s.sibling(id))
		}
	}
	for _, id := range request.Sessions {
		i := slices.IndexFunc(sessions, func(other *Session) bool { return other.ID() == id && !s.rooted() })
		if i < 0 {
			return nil, badRequest("SESSION_MISSING", "there is no session %.80q to remove", id).try("sessions")
		}
		if len(sessions[i].liveRuns()) > 0 {
			return nil, refuse(Busy, "STILL_RUNNING", "session %s has a command running; wait for it, or end it", id)
		}
	}
	for _, other := range sessions {
		named := slices.Contains(request.Sessions, other.ID())
		if err := c.collect(ctx, other, named, request.OlderThan); err != nil {
			if named {
				return nil, err
			}
			c.unsure, c.Remarks = true, append(c.Remarks, warning("SESSION_SKIPPED", "left session %s alone: %v", other.ID(), err))
		}
	}
	if !s.rooted() {
		c.remove(entriesOf(filepath.Dir(s.dir), func(name string) bool { return strings.HasPrefix(name, removedPrefix) })...)
	}
	if !c.unsure {
		c.remove(s.files(false).UnusedCache(c.needed)...)
	}
	if c.err != nil {
		return nil, refuse(WriteFault, "WRITE_FAILED", "could not remove everything: %v; mend the cause and run gc again", c.err)
	}
	return c.Collection, nil
}

func (c *collector) collect(ctx context.Context, s *Session, named bool, idle time.Duration) error {
	release := func() {}
	if _, _, err := s.load(); err != nil && !named {
		if hasCode(err, codeAbsent) {
			return nil // an init may be about to fill it
		}
		return err
	}
	if !c.DryRun {
		var err error
		if release, err = s.lock(ctx, lockWait); err != nil {
			return err
		}
	}
	d, _, err := s.load()
	live := s.liveRuns()
	expired := err == nil && idle > 0 && time.Since(d.UpdatedAt) > idle && s.ID() != c.session.ID()
	if (named || expired) && len(live) == 0 {
		return c.removeSession(s, release)
	}
	defer release()
	if err != nil {
		return err
	}
	c.unsure = c.unsure || len(live) > 0
	return c.prune(s, d, live)
}

// removedPrefix starts no session's id, so a folder with it is a leftover.
const removedPrefix = ".removed-"

// removeSession renames first, so that a removal that is cut short leaves all or nothing.
func (c *collector) removeSession(s *Session, release func()) error {
	defer release()
	doomed := s.dir
	if !c.DryRun {
		doomed = filepath.Join(filepath.Dir(s.dir), removedPrefix+rand.Text())
		if runtime.GOOS == "windows" {
			release() // a folder with an open file cannot be renamed there
		}
		if err := s.disk.Rename(s.dir, doomed); err != nil {
			return writeFault(err)
		}
		if err := s.disk.SyncDir(filepath.Dir(s.dir)); err != nil {
			return writeFault(err)
		}
	}
	c.Sessions = append(c.Sessions, s.ID())
	c.remove(doomed)
	return nil
}

func (c *collector) prune(s *Session, d *document, live []string) error {
	kept, named := map[string]bool{}, map[string]bool{}
	runs := d.runs()
	if previous, err := s.loadPrevious(); err == nil {
		runs = append(runs, previous.runs()...)
	}
	for _, run := range runs {
		kept[run.ReceiptID] = true
	}
	for _, id := range live {
		kept[id] = true
	}
	for _, check := range d.Checks {
		if check.Run.pinned() {
			if r, err := s.readReceipt(check.Run.ReceiptID, check.Run.SHA256); err == nil {
				c.needed = append(c.needed, r)
			}
		}
	}
	historyWhole := s.historySize() >= d.HistoryBytes
	// A commit beyond the state's own counts too: a repair would bring it back.
	err := s.readHistory(0, toTheEnd, func(line historyLine) {
		if line.record == nil {
			historyWhole = false
		} else if line.ReceiptSHA256 != "" {
			named[line.ReceiptID] = true
			kept[line.ReceiptID] = kept[line.ReceiptID] || line.end > d.HistoryBytes
		}
	})
	if err != nil {
		return err
	}
	c.remove(entriesOf(s.path(receiptsName), func(name string) bool {
		id := receiptOfFile(name)
		return receiptNumber(id) > 0 && !kept[id] && (strings.HasSuffix(name, ".log") || !named[id] && historyWhole)
	})...)
	c.remove(entriesOf(s.path(runsName), func(name string) bool { return !slices.Contains(live, receiptOfFile(name)) })...)
	c.remove(entriesOf(s.dir, isLeftover)...)
	c.remove(entriesOf(s.path(hooksName), func(name string) bool {
		info, err := os.Stat(s.path(hooksName, name))
		return err == nil && time.Since(info.ModTime()) > hookMemoryAge
	})...)
	return nil
}

const hookMemoryAge = 7 * 24 * time.Hour

// liveRuns returns the ids of the runs that hold their locks, whether or not a state names them.
func (s *Session) liveRuns() (ids []string) {
	for _, path := range entriesOf(s.path(runsName), func(string) bool { return true }) {
		if held, err := lock.Held(path); held || err != nil {
			ids = append(ids, receiptOfFile(filepath.Base(path)))
		}
	}
	return ids
}

// entriesOf returns the paths of the chosen entries of a folder.
func entriesOf(dir string, chosen func(name string) bool) (paths []string) {
	found, _ := os.ReadDir(dir)
	for _, entry := range found {
		if chosen(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (c *collector) remove(paths ...string) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && entry.Name() != lockName {
				if info, err := entry.Info(); err == nil {
					c.Files, c.Bytes = c.Files+1, c.Bytes+info.Size()
				}
			}
			return nil
		})
		if !c.DryRun && c.err == nil {
			c.err = c.session.disk.Remove(path)
		}
	}
}
