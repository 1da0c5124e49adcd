package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// naiveHashes reads every byte that Git lists, with no cache and none of devstate's code.
func naiveHashes(p *rig.Project, dir string) map[string]string {
	hashes := map[string]string{}
	hash := func(name string, info fs.FileInfo) {
		target, _ := os.Readlink(p.Path(name))
		data, err := os.ReadFile(p.Path(name))
		hashes[name] = fmt.Sprintf("%q %t %t %x", target, err == nil, target == "" && info.Mode()&0o100 != 0, sha256.Sum256(data))
	}
	listed := "\x00" + p.In(dir).Git("ls-files", "-z", "-co", "--exclude-standard")
	for entry := range strings.SplitSeq(listed, "\x00") {
		name := path.Join(dir, entry)
		info, err := os.Lstat(p.Path(name))
		switch {
		case entry == "" || strings.HasPrefix(name, "DEV_STATE/") || err != nil:
		case !info.IsDir():
			hash(name, info)
		case p.Exists(name + "/.git"):
			maps.Copy(hashes, naiveHashes(p, name))
		case !strings.Contains(listed, "\x00"+entry+"/"): // a submodule that is not checked out
			p.Check(fs.WalkDir(os.DirFS(p.Dir), name, func(name string, d fs.DirEntry, err error) error {
				if info, _ := d.Info(); err == nil && !d.IsDir() {
					hash(name, info)
				}
				return err
			}))
		}
	}
	return hashes
}

func differences(before, after map[string]string) []string {
	var paths []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[name] != after[name] {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A world is a repository that random operations change. One that does not apply does nothing.
type world struct {
	*rig.Project
	random  *rand.Rand
	tested  map[string]string
	history []string
}

func (w *world) pick(names ...string) string { return names[w.random.IntN(len(names))] }

func (w *world) file() string {
	return w.pick("main.txt", "a/one.txt", "a/b/two.txt", "untracked.txt", "build/kept.txt", "nested/inner.txt")
}

func (w *world) word() string { return fmt.Sprintf("%03d\n", w.random.IntN(1000)) }

func (w *world) put(name, text string) {
	_ = os.MkdirAll(filepath.Dir(w.Path(name)), 0o755)
	_ = os.WriteFile(w.Path(name), []byte(text), 0o644)
}

func (w *world) git(args ...string) { w.Command("git", args...).End() }

// disguisedEdit keeps the length and the modification time.
func (w *world) disguisedEdit(name string) {
	if info, err := os.Stat(w.Path(name)); err == nil {
		w.put(name, w.word())
		_ = os.Chtimes(w.Path(name), info.ModTime(), info.ModTime())
	}
}

var operations = map[string]func(*world){
	"edit":           func(w *world) { w.put(w.file(), w.word()+"more") },
	"disguised edit": func(w *world) { w.disguisedEdit(w.file()) },
	"edit behind a flag": func(w *world) {
		w.git("update-index", w.pick("--assume-unchanged", "--skip-worktree"), "a/one.txt")
		w.disguisedEdit("a/one.txt")
	},
	"edit and undo": func(w *world) {
		if data, err := os.ReadFile(w.Path("main.txt")); err == nil {
			w.put("main.txt", "other")
			w.put("main.txt", string(data))
		}
	},
	"save by rename": func(w *world) {
		w.put("a/.swap", w.word())
		_ = os.Rename(w.Path("a/.swap"), w.Path("a/one.txt"))
	},
	"touch":                      func(w *world) { _ = os.Chtimes(w.Path(w.file()), time.Now(), time.Now()) },
	"chmod":                      func(w *world) { _ = os.Chmod(w.Path(w.file()), 0o755) },
	"delete":                     func(w *world) { _ = os.Remove(w.Path(w.file())) },
	"rename a folder":            func(w *world) { _ = os.Rename(w.Path("a/b"), w.Path("a/c")) },
	"new file":                   func(w *world) { w.put(w.pick("", "a/", "a/b/", "new/deep/")+w.pick("é x.txt", "-n", "[x]"), w.word()) },
	"new file in empty folder":   func(w *world) { w.put("empty/deeper/new.txt", w.word()) },
	"new file among ignored":     func(w *world) { w.put("logs/new.txt", w.word()) },
	"new file in nested":         func(w *world) { w.put("nested/empty/new.txt", w.word()) },
	"new ignored file":           func(w *world) { w.put(w.pick("a/new.log", "build/out.bin"), w.word()) },
	"file becomes folder":        func(w *world) { _ = os.Remove(w.Path("main.txt")); w.put("main.txt/inside", w.word()) },
	"edit .gitignore":            func(w *world) { w.put(".gitignore", w.pick("*.log\n", "build/\n")) },
	"edit ignored .gitignore":    func(w *world) { w.put("hidden/.gitignore", ".gitignore\n") },
	"edit info/exclude":          func(w *world) { w.put(".git/info/exclude", "") },
	"edit the user's ignore":     func(w *world) { w.put(w.Outside(".config/git/ignore"), "") },
	"set core.excludesFile":      func(w *world) { w.git("config", "core.excludesFile", "none") },
	"force-add an ignored file":  func(w *world) { w.git("add", "-f", "logs/old.log") },
	"untrack an ignored file":    func(w *world) { w.git("rm", "-q", "--cached", "build/kept.txt") },
	"force-add in nested":        func(w *world) { w.git("-C", "nested", "add", "-f", "skip.tmp") },
	"remove a nested repository": func(w *world) { w.git("rm", "-q", "--cached", "nested"); _ = os.RemoveAll(w.Path("nested/.git")) },
	"commit":                     func(w *world) { w.git("add", "-A"); w.git("commit", "-qm", "work") },
	"stash":                      func(w *world) { w.git("stash", "-u") },
	"stash and pop":              func(w *world) { w.git("stash", "-u"); w.git("stash", "pop") },
	"reset":                      func(w *world) { w.git("reset", "-q", "--hard") },
	"edit a link's target":       func(w *world) { w.disguisedEdit(w.Outside("target.txt")) },
	"point a link elsewhere": func(w *world) {
		_ = os.Remove(w.Path("link"))
		_ = os.Symlink(w.pick("main.txt", "nowhere"), w.Path("link"))
	},
	"new folder with ignore rules": func(w *world) {
		w.put("ruled/.gitignore", "*.txt\n!kept.txt\n")
		w.put("ruled/"+w.pick("kept.txt", "other.txt", "keep.log"), w.word())
	},
	"new folders, some ignored": func(w *world) {
		w.put("fresh/"+w.pick("build/x.txt", "sub/x.log", "sub/deep/x.txt", "Main.TXT"), w.word())
	},
	"new name in another case": func(w *world) { w.put(w.pick("Main.txt", "A/one.txt"), w.word()) },
	"new repository": func(w *world) {
		w.git("init", "-q", "a/inner")
		w.put("a/inner/inner.log", w.word())
	},
	"a folder where a listed file was": func(w *world) {
		_ = os.Remove(w.Path("untracked.txt"))
		w.Run("verify", "--", "fake")
		w.tested = naiveHashes(w.Project, ".")
		w.put("untracked.txt/inside", w.word())
	},
	"a file where a folder was": func(w *world) { _ = os.RemoveAll(w.Path("empty")); w.put("empty", w.word()) },
	"a large new file, and an edit": func(w *world) {
		w.put("large.bin", w.word())
		_ = os.Truncate(w.Path("large.bin"), 5<<20)
		w.disguisedEdit(w.file())
	},
	"damage the cache": func(w *world) { w.put("DEV_STATE/cache/listing", "devstate listing 1\n"+w.word()) },
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{Project: rig.NewRepository(t), random: rand.New(rand.NewPCG(seed, 0))}
	for _, name := range []string{
		"a/one.txt", "a/b/two.txt", "build/kept.txt", "logs/old.log", "hidden/secret.txt", "local.only", "user.only",
		"nested/inner.txt", "nested/skip.tmp", w.Outside("target.txt"),
	} {
		w.Write(name, "000\n")
	}
	w.Write(".gitignore", "*.log\nbuild/\n")
	w.Write("hidden/.gitignore", "*\n")
	w.Write(".git/info/exclude", "local.only\n")
	w.Write(w.Outside(".config/git/ignore"), "user.only\n")
	_ = os.Symlink(w.Outside("target.txt"), w.Path("link"))
	w.Git("add", "-f", "build/kept.txt", "a", ".gitignore")
	w.Git("commit", "-qm", "second")
	w.Git("init", "-q", "nested")
	w.Write("nested/.gitignore", "*.tmp\n")
	w.In("nested").Commit()
	w.Write("untracked.txt", "000\n")
	w.Check(os.MkdirAll(w.Path("empty/deeper"), 0o755))
	w.Check(os.MkdirAll(w.Path("nested/empty"), 0o755))
	w.Run("init")
	return w
}

func (w *world) apply(operation string) {
	w.history = append(w.history, operation)
	operations[operation](w)
	want := differences(w.tested, naiveHashes(w.Project, "."))
	got := w.Status().Checks[0]
	if (got.Verdict == model.Fresh) != (want == nil) || !slices.Equal(got.ChangedPaths, want) {
		w.Fatalf("after %q: %s (%s), but the bytes differ in %q", w.history, got.Verdict, got.Reason, want)
	}
}

// Every operation is the first in one world, so it meets a cache that is warm and trusted.
func TestVerdictsAgreeWithANaiveHash(t *testing.T) {
	t.Parallel()
	names := slices.Sorted(maps.Keys(operations))
	var worlds []*world
	for seed := range names {
		worlds = append(worlds, newWorld(t, uint64(seed)))
	}
	rounds := rig.ShortOrLong(2, 30)
	for round := range rounds {
		for i, w := range worlds {
			w.Project = w.Settled()
			if round%3 == 1 { // some rounds are on young files
				w.Project = w.WithClock(0)
			}
			w.Run("verify", "--", "fake").Says("FRESH")
			w.tested, w.history = naiveHashes(w.Project, "."), append(w.history, "verify")
			if round == 0 {
				w.apply(names[i])
			}
			for range min(round+1, 2) {
				w.apply(w.pick(names...))
			}
		}
	}
	t.Logf("%d kinds of operation, %d verdicts compared", len(names), 2*rounds*len(worlds))
}

func TestARewriteWithItsTimeRestoredIsAlwaysStale(t *testing.T) {
	t.Parallel()
	expectRewritesStale(rig.NewFolder(t))
}

func TestARewriteThatGitAssumesUnchangedIsAlwaysStale(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Git("update-index", "--assume-unchanged", "main.txt")
	expectRewritesStale(p)
}

func expectRewritesStale(p *rig.Project) {
	p.Run("init")
	const rewrites = 200
	for i := range rewrites {
		info, err := os.Stat(p.Path("main.txt"))
		p.Check(err)
		p.Run("verify", "--", "fake")
		p.Write("main.txt", fmt.Sprintf("%03d\n", i))
		p.Check(os.Chtimes(p.Path("main.txt"), info.ModTime(), info.ModTime()))
		p.Expect(model.Stale)
	}
}

func TestASettledFileIsNoticedToo(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t).Settled()
	info, err := os.Stat(p.Path("main.txt"))
	p.Check(err)
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write("main.txt", "two\n")
	p.Check(os.Chtimes(p.Path("main.txt"), info.ModTime(), info.ModTime()))
	p.Expect(model.Stale)
}

func TestACacheMissCanBeExplained(t *testing.T) {
	p := newSession(t).With("DEVSTATE_DEBUG_CACHE=1")
	p.Run("verify", "--", "fake").Says("cache miss")
	if answer := p.Run("status"); answer.Stderr != "" {
		t.Errorf("a hit says %s", answer.Stderr)
	}
	p.Write("DEV_STATE/cache/listing", "other bytes")
	p.Run("status").Says("does not match its checksum", "FRESH")
}

func TestReadingWritesNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init")
	gitBefore := p.Listing(".git")
	p.Run("verify", "--", "fake", "out", "text")
	p.Write("main.txt", "edited")
	before := p.Listing(".")
	for _, command := range []string{
		"status", "status --compact", "status --full --json", "check --strict", "log", "show", "sessions", "report",
		"validate --full", "reconcile", "gc --dry-run",
	} {
		if answer := p.Try(strings.Fields(command)...); answer.Code > 1 || p.Listing(".") != before {
			t.Errorf("%s exited %d or changed a file", command, answer.Code)
		}
	}
	if p.Listing(".git") != gitBefore {
		t.Error(".git was written to")
	}
}
