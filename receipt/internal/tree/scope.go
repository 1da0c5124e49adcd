package tree

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Scope selects files: those of the project that match Only (all, if it is empty), plus
// Also and Paths, less Ignore and Outputs. Everything is slash-separated.
type Scope struct {
	Only, Also, Ignore []string // globs relative to the project; a folder means all below it
	Prose              []string // like Ignore, but what Also or Paths adds stays
	Paths, Outputs     []string // literal files or folders, which may be absolute
	PathsOnly          bool     // the project's own list takes no part, and Paths hold their caches too
}

func (t *Tree) sources(scope Scope) []source {
	var sources []source
	if !scope.PathsOnly {
		sources = append(sources, source{})
	}
	for _, pattern := range scope.Only {
		// Git lists a link to a folder as one file, but whoever names it means what is in it.
		if _, err := os.Readlink(t.Abs(pattern)); err == nil {
			sources = append(sources, source{path: pattern})
		}
	}
	for _, pattern := range scope.Also {
		sources = append(sources, source{glob: pattern})
	}
	for _, path := range scope.Paths {
		sources = append(sources, source{path: path, withCaches: scope.PathsOnly})
	}
	return sources
}

// A part is the selected entries of one folder.
type part struct {
	path    string
	entries []*entry
}

type glob struct {
	pattern string
	base    string // the folder before the first wildcard, with its slash
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, `*?[{\`) }

func compileGlob(pattern string) glob {
	pattern = foldCase(pattern)
	return glob{pattern, globBase(pattern)}
}

func globBase(pattern string) string {
	literal := pattern
	if i := strings.IndexAny(pattern, `*?[{\`); i >= 0 {
		literal = pattern[:i]
	}
	base, _ := splitPath(literal)
	return base
}

func compileGlobs(patterns []string) []glob {
	globs := make([]glob, len(patterns))
	for i, pattern := range patterns {
		globs[i] = compileGlob(pattern)
	}
	return globs
}

// match also takes the pattern literally, for names such as app/[id].
func (g glob) match(path string) bool {
	dir, _ := splitPath(path)
	return g.matchFile(path) || g.covers(dir)
}

func (g glob) matchFile(path string) bool {
	path = foldCase(path)
	return path == g.pattern || strings.HasPrefix(path, g.base) && doublestar.MatchUnvalidated(g.pattern, path)
}

// covers reports whether the pattern names the folder dir or one above it.
func (g glob) covers(dir string) bool {
	for ; dir != ""; dir, _ = splitPath(dir) {
		dir = dir[:len(dir)-1]
		if g.matchFile(dir) {
			return true
		}
	}
	return false
}

// mayMatchBelow is false only if nothing below dir can match.
func (g glob) mayMatchBelow(dir string) bool {
	dir = foldCase(dir)
	if strings.HasPrefix(g.base, dir) || strings.HasPrefix(g.pattern, dir) || g.covers(dir) {
		return true
	}
	if !strings.HasPrefix(dir, g.base) {
		return false
	}
	if strings.Contains(g.pattern, "**") || strings.Contains(g.pattern, "{") {
		return true
	}
	segments, depth := strings.Split(g.pattern, "/"), strings.Count(dir, "/")
	return depth < len(segments) && doublestar.MatchUnvalidated(strings.Join(segments[:depth], "/"), dir[:len(dir)-1])
}

// A folderMatch is what a list of globs says of one folder's files.
type folderMatch struct {
	all     bool
	perFile []glob
}

func matchFolder(globs []glob, dir string) (m folderMatch) {
	folded := foldCase(dir)
	for _, g := range globs {
		switch {
		case !strings.HasPrefix(folded, g.base) && !strings.HasPrefix(g.pattern, folded): // it is about another folder
		case g.covers(dir):
			return folderMatch{all: true}
		case g.mayMatchBelow(dir):
			m.perFile = append(m.perFile, g)
		}
	}
	return m
}

func (m folderMatch) match(dir, name string) bool {
	return m.all || slices.ContainsFunc(m.perFile, func(g glob) bool { return g.matchFile(dir + name) })
}

func (m folderMatch) none() bool { return !m.all && m.perFile == nil }

// selectParts returns the files in scope that exist, by folder and then by name. With names, it returns only
// the files that have one of them.
func (t *Tree) selectParts(ctx context.Context, scope Scope, names ...string) ([]part, error) {
	sources := t.sources(scope)
	var parts []part
	for _, src := range sources {
		l, err := t.current(ctx, src)
		if err != nil {
			return nil, err
		}
		s := selector{ignore: compileGlobs(scope.Ignore), outputs: scope.Outputs, names: slices.Sorted(slices.Values(names))}
		if src == (source{}) {
			s.only = compileGlobs(scope.Only)
			s.ignore = append(s.ignore, compileGlobs(scope.Prose)...)
		}
		for _, closed := range l.closed {
			if s.reaches(closed.path) {
				return nil, cannotRead(closed.path, closed.err)
			}
		}
		parts = append(parts, s.pickAll(l)...)
	}
	if len(sources) > 1 {
		parts = mergeParts(parts)
	}
	return parts, nil
}

type selector struct {
	only, ignore []glob
	outputs      []string
	names        []string
}

func (s selector) reaches(dir string) bool {
	return (len(s.only) == 0 || !matchFolder(s.only, dir).none()) && !matchFolder(s.ignore, dir).all && !s.isOutput(dir, "")
}

func (s selector) isOutput(dir, name string) bool {
	return slices.ContainsFunc(s.outputs, func(output string) bool {
		return within(dir, output) || len(output) == len(dir)+len(name) && foldCase(output) == foldCase(dir+name)
	})
}

// pickAll touches no disk, so it is never cut short.
func (s selector) pickAll(l *listing) []part {
	var reached []*folder
	for i := range l.folders {
		if s.reaches(l.folders[i].path) {
			reached = append(reached, &l.folders[i])
		}
	}
	parts := make([]part, len(reached))
	_ = parallel(context.Background(), len(reached), func(i int) { parts[i] = s.pick(reached[i]) })
	return parts
}

func (s selector) pick(f *folder) part {
	only, ignore := matchFolder(s.only, f.path), matchFolder(s.ignore, f.path)
	only.all = only.all || len(s.only) == 0
	mayHoldOutput := func(output string) bool { return strings.HasPrefix(foldCase(output), foldCase(f.path)) }
	all := only.all && ignore.none() && !slices.ContainsFunc(s.outputs, mayHoldOutput)
	p := part{path: f.path}
	add := func(e *entry) {
		if e != nil && e.kind != absent && (all || only.match(f.path, e.name) && !ignore.match(f.path, e.name) && !s.isOutput(f.path, e.name)) {
			p.entries = append(p.entries, e)
		}
	}
	for _, name := range s.names {
		add(f.entry(name))
	}
	if len(s.names) == 0 {
		p.entries = make([]*entry, 0, len(f.entries))
		for i := range f.entries {
			add(&f.entries[i])
		}
	}
	return p
}

func mergeParts(parts []part) []part {
	slices.SortStableFunc(parts, func(a, b part) int { return strings.Compare(a.path, b.path) })
	var merged []part
	for _, p := range parts {
		if len(merged) == 0 || merged[len(merged)-1].path != p.path {
			merged = append(merged, p)
			continue
		}
		last := &merged[len(merged)-1]
		last.entries = append(last.entries, p.entries...)
		slices.SortStableFunc(last.entries, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
		last.entries = slices.CompactFunc(last.entries, func(a, b *entry) bool { return a.name == b.name })
	}
	return merged
}

// Unmatched returns the globs of Only and Also that select no file: most likely typos.
func (t *Tree) Unmatched(ctx context.Context, scope Scope) []string {
	var unmatched []string
	note := func(pattern string, alone Scope) {
		parts, err := t.selectParts(ctx, alone)
		if err == nil && !slices.ContainsFunc(parts, func(p part) bool { return len(p.entries) > 0 }) {
			unmatched = append(unmatched, pattern)
		}
	}
	for _, pattern := range scope.Only {
		note(pattern, Scope{Only: []string{pattern}})
	}
	for _, pattern := range scope.Also {
		note(pattern, Scope{Also: []string{pattern}, PathsOnly: true})
	}
	return unmatched
}
