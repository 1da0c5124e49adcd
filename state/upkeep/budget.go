package upkeep

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/place"
)

// The budgets are for logs and cache. Plans, notes, receipts and the logs of failures that still count stay beyond them.
const (
	projectBudget = 50 << 20
	userBudget    = 500 << 20

	// A project is measured this often, or sooner if one session has grown by much. The whole is measured once a day.
	projectInterval = time.Hour
	userInterval    = 24 * time.Hour

	// sizeName is the file in a project's home, and in the user's state folder, that has the size last measured.
	sizeName = "size"
)

// KeepBudgets prunes automatically, until ctx ends. A hook calls it at the end of a turn, when no command waits.
// Whatever it cannot do now, it does at a later turn's end.
func KeepBudgets(ctx context.Context, s *state.Session) {
	p, now := s.Project(), s.Store.Now()
	size, measuredAt := readSize(p.Place.HomeFile(sizeName))
	hasGrown := sizeOfPrunable(s.Store.Path(place.ReceiptsName)) > max(size, projectBudget/2)
	if s.Exists() && (hasGrown || now.Sub(measuredAt) > projectInterval) {
		shrink(ctx, p, projectBudget)
	}
	if _, measuredAt := readSize(place.InUserDir(sizeName)); now.Sub(measuredAt) > userInterval {
		shrinkAll(ctx, p, now)
	}
}

// shrink prunes a project until it is within a budget, starting with what is least needed. It returns the size that is left.
func shrink(ctx context.Context, p *state.Project, budget int64) (size int64) {
	own := p.Session("")
	c := newCollection(own, GCRequest{})
	measure := func() (size int64) {
		for _, where := range c.places() {
			size += sizeOfPrunable(where.StoreDir())
		}
		return size
	}
	// The agent can write in the work tree, and this runs outside its sandbox.
	if !p.Place.IsGone && place.RefuseLinksHere(own.Store.Place.At(place.InTree)) != nil {
		return 0
	}
	size = measure()
	for _, step := range []func(){
		func() { _, _ = c.collectProject(ctx, p, GCRequest{}) },
		func() {
			c.DropsLogsOfPasses = true
			_, _ = c.collectProject(ctx, p, GCRequest{})
		},
		func() {
			for _, where := range c.places() {
				c.Remove(where.CacheDir()) // no verdict rests on it, so even a live run can do without
			}
		},
	} {
		if size <= budget || ctx.Err() != nil {
			break
		}
		step()
		size = measure()
	}
	if ctx.Err() == nil {
		writeSize(p.Place.HomeFile(sizeName), size)
	}
	return size
}

// shrinkAll prunes the projects that were used longest ago until all are within the budget, and forgets idle chats.
func shrinkAll(ctx context.Context, current *state.Project, now time.Time) {
	forgetIdleChats(now)
	projects := place.AllRegistered()
	sizes, usedAt := map[string]int64{}, map[string]time.Time{}
	var total int64
	for _, where := range projects {
		sizes[where.ID], usedAt[where.ID] = readSize(where.HomeFile(sizeName))
		total += sizes[where.ID]
		where.ForgetUnused(now.Add(-chat.Lifetime))
	}
	slices.SortFunc(projects, func(a, b place.Project) int { return usedAt[a.ID].Compare(usedAt[b.ID]) })
	for _, where := range projects {
		if sizes[where.ID] > 0 && where.ID != current.Place.ID && (total > userBudget || where.IsGone) {
			total += shrink(ctx, state.ProjectAt(where, current.Store), 0) - sizes[where.ID]
		}
	}
	if ctx.Err() == nil {
		writeSize(place.InUserDir(sizeName), total)
	}
}

func forgetIdleChats(now time.Time) {
	chats, _ := os.ReadDir(place.InUserDir(place.ChatsName))
	for _, entry := range chats {
		if dir := place.InUserDir(place.ChatsName, entry.Name()); !place.HasNewerThan(dir, now.Add(-chat.Lifetime)) {
			_ = os.RemoveAll(dir) // if this fails, it is tried again the next day
		}
	}
}

// sizeOfPrunable adds up the logs and the cache below a folder.
func sizeOfPrunable(dir string) (size int64) {
	cache := filepath.Join(dir, place.CacheName)
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".log" && !lock.Within(path, cache) {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

func readSize(path string) (size int64, measuredAt time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, time.Time{}
	}
	text, _ := os.ReadFile(path)
	size, _ = strconv.ParseInt(string(text), 10, 64)
	return size, info.ModTime()
}

func writeSize(path string, size int64) {
	if path != "" {
		_ = lock.OS().WriteAt(path, 0, []byte(strconv.FormatInt(size, 10))) // without it, the next turn measures again
	}
}
