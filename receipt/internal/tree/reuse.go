package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"os"
	"slices"
	"sync/atomic"

	"example.com/devstate.git/receipt/git"
)

// gitInputs is everything besides the folders that decides what Git lists. While all of it
// stands, the listing is used again: asking Git costs more than a stat of every file.
type gitInputs struct {
	reusable     bool
	repositories []repository
	ignoreFiles  []watchedFile
}

type repository struct {
	git.Checkout
	settings  digest
	tracked   digest // of the paths in the index, which outlast most writes to it
	indexPath string
	index     stamp
	settled   bool
}

type watchedFile struct {
	path    string
	stamp   stamp
	settled bool
	sum     digest
}

func (t *Tree) readWatched(path string) (w watchedFile, ok bool) {
	s, err := statPath(path)
	w = watchedFile{path: path, stamp: s, settled: t.settled(s)}
	if err != nil || !s.mode.IsRegular() {
		return watchedFile{path: path, settled: true}, err == nil || isAbsent(err)
	}
	data, err := os.ReadFile(path)
	if _, notALink := os.Readlink(path); notALink == nil {
		data = append(data, "\x00link"...) // Git does not read a .gitignore that is one
	}
	w.sum = sha256.Sum256(data)
	return w, err == nil
}

// watch records a file that Git has already read. If it is young, Git may have read other
// bytes, unless the listing before this one saw the same.
func (g gitLister) watch(path string) {
	w, ok := g.readWatched(path)
	seenBefore := slices.ContainsFunc(g.old.git.ignoreFiles, func(old watchedFile) bool {
		return old.path == path && old.stamp == w.stamp && old.sum == w.sum
	})
	g.new.git.reusable = g.new.git.reusable && ok && (w.settled || seenBefore)
	g.new.git.ignoreFiles = append(g.new.git.ignoreFiles, w)
}

// trackedDigest is zero if some file is not checked out. Git may then read ignore rules from the
// index, so that any write to it can change the list.
func trackedDigest(lsFiles string) (sum digest) {
	hash := sha256.New()
	var line []byte
	for entry := range git.Fields(lsFiles) {
		if entry[0] == 'S' {
			return digest{}
		}
		if entry[0] != '?' {
			line = append(append(line[:0], entry[2:]...), 0)
			hash.Write(line)
		}
	}
	hash.Sum(sum[:0])
	return sum
}

func (t *Tree) untouched(f *folder) bool {
	now, err := statPath(t.Abs(f.path))
	return f.settled && now == f.stamp && (err == nil || isAbsent(err))
}

// untouchedAndOpen is untouched for a folder that was opened anyway.
func (t *Tree) untouchedAndOpen(f *folder, dir folderHandle, openErr error) bool {
	if openErr != nil {
		return t.untouched(f)
	}
	now, err := dir.stat()
	return f.settled && now == f.stamp && err == nil
}

// changedFolders reads those with a new stamp, and returns the ones that hold other names. Most editors save by
// renaming, which changes a folder's stamp but not its names.
func (t *Tree) changedFolders(ctx context.Context, l *listing, restamped []*folder) (changed []reading, areReadable bool) {
	readings, failures := make([]reading, len(restamped)), make([]error, len(restamped))
	err := parallel(ctx, len(restamped), func(i int) {
		readings[i].folder, readings[i].found, failures[i] = t.readFolder(restamped[i].path)
		if readings[i].names == restamped[i].names {
			readings[i].found = nil
		}
	})
	if cmp.Or(err, cmp.Or(failures...)) != nil {
		return nil, false
	}
	for i, f := range restamped {
		if now := readings[i]; now.names != f.names {
			changed = append(changed, now)
		} else {
			f.stamp, f.settled = now.stamp, now.settled
			l.dirty = l.dirty || f.settled
		}
	}
	return changed, true
}

func (t *Tree) sameIgnoreFiles(l *listing) bool {
	return !slices.ContainsFunc(l.git.ignoreFiles, func(old watchedFile) bool {
		if now, err := statPath(old.path); old.settled && now == old.stamp && (err == nil || isAbsent(err)) {
			return false
		}
		now, ok := t.readWatched(old.path)
		return !ok || now.sum != old.sum
	})
}

// sameRepositories always runs Git, so that its refusal is never hidden by the cache.
func (t *Tree) sameRepositories(ctx context.Context, repositories []repository) bool {
	if len(repositories) == 0 || repositories[0].Top != git.Top(t.Root) {
		return false
	}
	var differs atomic.Bool
	err := parallel(ctx, 2*len(repositories), func(i int) {
		same := t.sameSettings
		if i%2 == 1 {
			same = t.sameIndex
		}
		if !same(ctx, &repositories[i/2]) {
			differs.Store(true)
		}
	})
	return err == nil && !differs.Load()
}

func (t *Tree) sameSettings(ctx context.Context, repo *repository) bool {
	settings, err := settingsOf(ctx, repo.Checkout)
	return err == nil && settings.digest() == repo.settings
}

func (t *Tree) sameIndex(ctx context.Context, repo *repository) bool {
	now, _ := statPath(repo.indexPath)
	if repo.settled && now == repo.index {
		return true
	}
	if repo.tracked == (digest{}) {
		return false
	}
	out, err := repo.Output(ctx, "", "ls-files", "-z", "-t", "--cached")
	if err != nil || trackedDigest(out) != repo.tracked {
		return false
	}
	repo.index, repo.settled = now, t.settled(now)
	return true
}
