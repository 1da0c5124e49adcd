package receipt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/stamp"
	"example.com/devstate.git/receipt/internal/tree"
)

// Options say where a project is and how to read it.
type Options struct {
	Root     string   // absolute
	CacheDir string   // absolute
	Private  []string // folders, relative to Root, that no scope holds
	// ReadAll reads every byte, instead of trusting a file whose metadata is unchanged.
	ReadAll bool
	// Progress, if set, is called now and then while hashing takes more than a second.
	Progress func(done, total int)
	// Now, if set, replaces the system's clock.
	Now func() time.Time
}

// A Project is one look at the files of a work tree. Whatever it writes goes to the cache.
// It is not safe for concurrent use.
type Project struct {
	tree    *tree.Tree
	objects tree.Objects
	// programs are the programs that have been hashed so far.
	programs []Program
	stamps   stamp.Cache
	// stampChanges has the changes to each stamp that has been compared so far.
	stampChanges map[string][]string
	// outputs are the logs and reports of the session's runs.
	outputs []string
}

// Open returns a Project that has not touched the disk yet.
func Open(o Options) *Project {
	if o.Now == nil {
		o.Now = time.Now
	}
	p := &Project{
		tree: tree.New(tree.Options{
			Root: o.Root, CacheDir: o.CacheDir, Private: o.Private,
			Distrust: o.ReadAll, Progress: o.Progress, Now: o.Now, CacheMiss: explainCacheMiss,
		}),
		objects: tree.ObjectsIn(o.CacheDir), stampChanges: map[string][]string{},
	}
	p.stamps = stamp.Cache{Dir: o.CacheDir, Signature: p.tree.Signature}
	if o.ReadAll {
		p.stamps.Signature = func(string) string { return "" }
	}
	return p
}

// shortName makes an absolute path relative, if it lies in the project.
func (p *Project) shortName(path string) string {
	if name, err := filepath.Rel(p.tree.Root, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

func explainCacheMiss(reason error) {
	if os.Getenv("DEVSTATE_DEBUG_CACHE") != "" {
		fmt.Fprintf(os.Stderr, "devstate: cache miss: %v\n", reason)
	}
}

// ErrUnreadable is in the error for a file in scope that cannot be read.
var ErrUnreadable = tree.ErrUnreadable

// A storedProblem is the error that a Binding has kept.
type storedProblem struct{ *Binding }

func (p storedProblem) Error() string { return p.Problem }

func (p storedProblem) Is(target error) bool { return p.Unreadable && target == ErrUnreadable }

// Drift is how the files differ from those that a run left.
type Drift struct {
	Changed bool
	// Paths may be incomplete, or empty, if the cache no longer holds the run's snapshot.
	Paths []string
	// Stamps say in words what else has changed since a pass.
	Stamps []string

	lacksPaths bool
}

// IsNamed reports whether Paths has every file that has changed.
func (d Drift) IsNamed() bool {
	return !d.Changed || d.Paths != nil || d.Stamps != nil && !d.lacksPaths
}

// Drift compares the files with r. projectIgnore is today's, with the prose if r had any: a glob
// that has left it no longer hides files. An error means that the files cannot be judged.
func (p *Project) Drift(ctx context.Context, r *Receipt, projectIgnore []string) (Drift, error) {
	if r.Binding == nil {
		return Drift{}, errors.New("its receipt holds no fingerprint of the files")
	}
	if r.Binding.Problem != "" {
		return Drift{}, storedProblem{r.Binding}
	}
	var drift Drift
	compare := func(scope tree.Scope, fingerprint string, fallback ...string) error {
		changed, paths, err := p.tree.Drift(ctx, scope, p.objects, fingerprint)
		if !changed {
			return err
		}
		if paths == nil {
			paths = fallback
		}
		drift = Drift{Changed: true, Paths: append(drift.Paths, paths...)}
		return nil
	}
	if err := compare(r.scope(projectIgnore), r.Binding.After); err != nil {
		return Drift{}, err
	}
	if p.areOutputs(drift.Paths, r) {
		scope := r.scope(projectIgnore)
		scope.Outputs = append(scope.Outputs, drift.Paths...)
		if changed, _, err := p.tree.Drift(ctx, scope, p.objects, r.Binding.After); err == nil && !changed {
			drift = Drift{}
		}
	}
	for _, artifact := range r.Binding.Artifacts {
		if err := compare(artifactScope(artifact.Path), artifact.SHA256, artifact.Path); err != nil {
			return Drift{}, err
		}
		// An empty folder has the fingerprint of a missing one.
		if _, err := os.Stat(p.tree.Abs(artifact.Path)); err != nil {
			drift = Drift{Changed: true, Paths: append(drift.Paths, artifact.Path)}
		}
	}
	drift.Paths = kit.SortedSet(drift.Paths)
	if !r.Stamped || r.Result != Pass {
		return drift, nil
	}
	var err error
	drift.lacksPaths = !drift.IsNamed()
	drift.Stamps, err = p.changedStamps(ctx, r, drift.Paths)
	drift.Changed = drift.Changed || drift.Stamps != nil
	return drift, err
}

// scope returns the run's scope, given the globs that hide files today.
func (r *Receipt) scope(projectIgnore []string) tree.Scope {
	stillHiding := func(globs []string) []string {
		return kit.Keep(globs, func(glob string) bool { return slices.Contains(projectIgnore, glob) })
	}
	scope := r.Terms.scope(stillHiding(r.ProjectIgnore))
	scope.Prose = stillHiding(r.Prose)
	if r.SkipsAgentFiles {
		scope.Prose = append(scope.Prose, AgentFiles()...)
	}
	scope.Outputs = append(scope.Outputs, r.Outputs...)
	return scope
}

// Uncommitted returns the files in the scope of r that are not as a commit has them, but for those that Git
// ignores. projectIgnore is as for Drift, and an empty commit has no file. It runs the repository's filters.
// With Options.ReadAll it takes nothing on the word of Git's index.
func (p *Project) Uncommitted(ctx context.Context, r *Receipt, projectIgnore []string, commit string) ([]string, error) {
	return p.tree.Uncommitted(ctx, r.scope(projectIgnore), commit)
}

// Edited returns the tracked files of the project that are not as a commit has them. It runs the repository's filters.
func (p *Project) Edited(ctx context.Context, commit string) ([]string, error) {
	return p.tree.Edited(ctx, commit)
}

// Tracked lists what Git tracks below a folder of the project. inGit is false if Git does not list the project's files.
func (p *Project) Tracked(ctx context.Context, folder string) (paths []string, inGit bool, err error) {
	return p.tree.Tracked(ctx, folder)
}

// FilesIn returns the project's files below a folder, which is slash-separated and relative to the project.
func (p *Project) FilesIn(ctx context.Context, folder string) ([]string, error) {
	return p.tree.FilesIn(ctx, folder)
}

// SaveCache stores the hashes that this Project has computed. A failure costs only speed.
func (p *Project) SaveCache() { p.tree.SaveCache() }

// CopySnapshots takes from another cache what it needs to name the files changed since r.
func (p *Project) CopySnapshots(otherCacheDir string, r *Receipt) {
	for _, fingerprint := range r.fingerprints() {
		p.objects.CopyFrom(tree.ObjectsIn(otherCacheDir), fingerprint)
	}
}

// UnusedCache returns the files of the cache that serve none of these receipts.
func (p *Project) UnusedCache(receipts []*Receipt) []string {
	var fingerprints, readings []string
	var scopes []tree.Scope
	for _, r := range receipts {
		fingerprints = append(fingerprints, r.fingerprints()...)
		scopes = append(scopes, r.Terms.scope(nil))
		for _, stamped := range r.Stamps {
			readings = append(readings, stamped.SHA256)
		}
		for _, path := range r.Terms.Artifacts {
			scopes = append(scopes, artifactScope(path))
		}
	}
	return slices.Concat(p.objects.Unused(fingerprints), p.tree.UnusedListings(scopes), p.stamps.Unused(readings))
}

func (r *Receipt) fingerprints() []string {
	if r.Binding == nil {
		return nil
	}
	fingerprints := []string{r.Binding.After}
	for _, artifact := range r.Binding.Artifacts {
		fingerprints = append(fingerprints, artifact.SHA256)
	}
	return fingerprints
}

// HasInScope reports whether no glob has left a file that Git lists out of a run's scope.
func (r *Receipt) HasInScope(path string) bool {
	isLeftOut := tree.Matches(slices.Concat(r.Terms.Ignore, r.ProjectIgnore, r.Prose, r.Outputs), path)
	isLeftOut = isLeftOut || r.SkipsAgentFiles && tree.Matches(AgentFiles(), path)
	return !isLeftOut && (r.Terms.Only == nil || tree.Matches(r.Terms.Only, path))
}
