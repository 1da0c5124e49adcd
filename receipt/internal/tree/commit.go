package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
)

// This file and blob.go compare the listed files with a commit. A Tree that distrusts goes by the bytes
// alone. Any other believes Git's index of a file, unless a flag there could hide an edit.

// A comparison is how the project's files stand to one commit, in one scan.
type comparison struct {
	commit string
	scan   uint16
	// differing are the paths that only one side has, or that have other contents. They are sorted.
	differing []string
	// added are those of them that the commit does not have.
	added map[string]*entry
}

// Uncommitted returns the files in scope that are not as a commit has them. An empty commit stands for
// a repository that has none. It runs the repository's filters, so it is not for hooks.
func (t *Tree) Uncommitted(ctx context.Context, scope Scope, commit string) ([]string, error) {
	if t.compared.commit != commit || t.compared.scan != t.scan {
		compared, err := t.compare(ctx, commit)
		if err != nil {
			return nil, err
		}
		t.compared = compared
	}
	if len(t.compared.differing) == 0 {
		return nil, nil
	}
	selects := t.selects(t.withLinkTargets(ctx, scope))
	return slices.DeleteFunc(slices.Clone(t.compared.differing), func(path string) bool { return !selects(path) }), nil
}

// Edited is Uncommitted for the whole project, without untracked files and those that a sparse checkout leaves out.
func (t *Tree) Edited(ctx context.Context, commit string) ([]string, error) {
	paths, err := t.Uncommitted(ctx, Scope{}, commit)
	if len(paths) == 0 {
		return nil, err
	}
	out, err := git.Checkout{Dir: t.Root, Top: git.Top(t.Root)}.Output(ctx, "", "ls-files", "-z", "-t")
	tags := map[string]string{}
	for line := range git.Fields(out) {
		tag, path, _ := strings.Cut(line, " ")
		tags[path] = tag
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, statErr := os.Lstat(t.Abs(path))
		isUntracked := tags[path] == "" && t.compared.added[path] != nil
		return isUntracked || tags[path] == "S" && isAbsent(statErr)
	}), err
}

func (t *Tree) compare(ctx context.Context, commit string) (comparison, error) {
	top := git.Top(t.Root)
	if top == "" {
		return comparison{}, git.ErrNoRepository
	}
	l, err := t.current(ctx, source{})
	if err != nil {
		return comparison{}, err
	}
	unmatched := make(map[string]*entry, l.size())
	for _, f := range l.folders {
		for i := range f.entries {
			if f.entries[i].kind != absent {
				unmatched[f.path+f.entries[i].name] = &f.entries[i]
			}
		}
	}
	var differing []string
	if commit != "" {
		differing, err = t.compareRepository(ctx, git.Checkout{Dir: t.Root, Top: top}, "", commit, unmatched)
	}
	for path := range unmatched {
		differing = append(differing, path)
	}
	slices.Sort(differing)
	return comparison{commit: commit, scan: t.scan, differing: differing, added: unmatched}, err
}

// compareRepository compares the repository that lies at prefix, and its submodules. It takes the
// commit's paths out of unmatched.
func (t *Tree) compareRepository(ctx context.Context, w git.Checkout, prefix, commit string, unmatched map[string]*entry) (differing []string, err error) {
	out, err := w.Output(ctx, "", "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	vouched, err := t.vouchedByIndex(ctx, w)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for line := range git.Fields(out) {
		committed := parseBlob(line)
		path := prefix + committed.name
		file := unmatched[path]
		delete(unmatched, path)
		switch {
		case t.private(path):
		case committed.mode == submoduleMode && git.HoldsRepository(t.Abs(path)):
			submodule := git.Checkout{Dir: t.Abs(path), Top: t.Abs(path)}
			inner, err := t.compareRepository(ctx, submodule, path+"/", committed.id, unmatched)
			if err != nil {
				return nil, err
			}
			differing = append(differing, inner...)
		case committed.mode == submoduleMode && file == nil:
			// It is not checked out, just as in a new clone.
		case file == nil:
			differing = append(differing, path)
		case !vouched[committed]:
			pairs = append(pairs, pair{path: path, file: file, committed: committed})
		}
	}
	unequal, err := t.unequalPairs(ctx, w, pairs)
	return append(differing, unequal...), err
}

// vouchedByIndex returns the blobs that Git has looked for in the work tree, and found.
func (t *Tree) vouchedByIndex(ctx context.Context, w git.Checkout) (map[blob]bool, error) {
	if t.Distrust {
		return nil, nil
	}
	var options []string
	if t.RunsNoFilter {
		options = w.WithoutFilters(ctx)
	}
	// Each file comes with the tag H if it has no flag, and once more with another if it differs.
	out, err := w.Output(ctx, "", append(options, "ls-files", "-z", "-v", "--stage", "--modified")...)
	vouched := make(map[blob]bool, strings.Count(out, "\x00"))
	for line := range git.Fields(out) {
		tag, staged := parseStaged(line)
		vouched[staged] = tag == "H"
	}
	return vouched, err
}

// withLinkTargets adds to a scope the files of the project that it reads through links.
func (t *Tree) withLinkTargets(ctx context.Context, scope Scope) Scope {
	links := slices.Clone(scope.Only)
	for _, pattern := range scope.Also {
		links = append(links, pattern, globBase(pattern))
	}
	parts, _ := t.selectParts(ctx, scope)
	for _, p := range parts {
		for _, e := range p.entries {
			if e.kind == link && e.stamp.mode.IsRegular() {
				links = append(links, p.path+e.name)
			}
		}
	}
	scope.Paths = nil
	for _, path := range links {
		target, err := filepath.EvalSymlinks(t.Abs(path))
		if err != nil || target == t.Abs(path) {
			continue
		}
		for _, reached := range append(linksOnTheWay(t.Abs(path)), target) {
			name, _ := filepath.Rel(t.Root, reached)
			scope.Paths = append(scope.Paths, filepath.ToSlash(name))
		}
	}
	return scope
}

// linksOnTheWay returns the links that are followed to reach an absolute path, each by its real place.
func linksOnTheWay(path string) (links []string) {
	const maxLinks = 255
	var follow func(path string)
	follow = func(path string) {
		parent := filepath.Dir(path)
		if parent == path || len(links) > maxLinks {
			return
		}
		follow(parent)
		target, notALink := os.Readlink(path)
		folder, err := filepath.EvalSymlinks(parent)
		if notALink != nil || err != nil {
			return
		}
		links = append(links, filepath.Join(folder, filepath.Base(path)))
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		follow(target)
	}
	follow(path)
	return links
}

// selects returns the test of whether a file is in a scope, or would be if it existed.
func (t *Tree) selects(scope Scope) func(path string) bool {
	only, also := compileGlobs(scope.Only), compileGlobs(scope.Also)
	ignore, prose := compileGlobs(scope.Ignore), compileGlobs(scope.Prose)
	outputs := selector{outputs: scope.Outputs}
	return func(path string) bool {
		matches := func(globs []glob) bool { return slices.ContainsFunc(globs, func(g glob) bool { return g.match(path) }) }
		switch {
		case slices.ContainsFunc(scope.Paths, func(named string) bool { return named == "." || within(path, named) }):
			return true
		case matches(ignore) || outputs.isOutput(splitPath(path)):
			return false
		}
		return matches(also) || (len(only) == 0 || matches(only)) && !matches(prose)
	}
}
