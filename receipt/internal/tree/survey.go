package tree

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"example.com/devstate.git/receipt/git"
)

// A surveyor reads each folder of one repository that Git does not ignore, empty ones too: a new
// file in any of them must be noticed without asking Git again.
type surveyor struct {
	gitLister
	oracle *ignoreOracle
	// prefix is where the repository lies in the project.
	prefix string
	// listed has the names that Git gave for each folder.
	listed map[string]*[]string
	// foldsCase means that Git leaves out a name that differs only in case from one that it knows.
	// On a disk that tells the two apart, that would hide a file.
	foldsCase bool
	// composes means that Git spells an accent as one character with its letter, however the disk spells it.
	composes bool
}

// A finding is what one folder holds beside the files that Git listed.
type finding struct {
	folder
	err       error
	inner     []string // a submodule or a nested repository
	unlisted  []string // folders without a listed file
	suspects  []string // files that Git may have overlooked, or that appeared after it looked
	links     []string // links in the place of folders that Git tracks
	hasIgnore bool
	hasGit    bool
}

// survey returns the inner repositories.
func (s surveyor) survey(ctx context.Context) (inner []string, err error) {
	for level := slices.Collect(maps.Keys(s.listed)); len(level) > 0; {
		findings := make([]finding, len(level))
		if err := parallel(ctx, len(level), func(i int) { findings[i] = s.examine(level[i]) }); err != nil {
			return nil, err
		}
		stopAtLinks(findings)
		if err := s.dropIgnored(ctx, findings); err != nil {
			return nil, err
		}
		level = nil
		for _, f := range findings {
			s.record(f)
			inner = append(inner, f.inner...)
			for _, path := range f.unlisted {
				if s.foldsCase && git.HoldsRepository(s.Abs(path)) {
					inner = append(inner, path)
				} else {
					level = append(level, path+"/")
				}
			}
		}
	}
	return inner, nil
}

// stopAtLinks keeps only the tracked files behind a link. Git refuses every question about the rest.
func stopAtLinks(findings []finding) {
	var links []string
	for _, f := range findings {
		links = append(links, f.links...)
	}
	for i, f := range findings {
		if slices.ContainsFunc(links, func(link string) bool { return within(f.path, link) }) {
			findings[i].unlisted = nil
			findings[i].suspects = nil
		}
	}
}

func (s surveyor) dropIgnored(ctx context.Context, findings []finding) error {
	var questions []string
	for _, f := range findings {
		for _, path := range slices.Concat(f.unlisted, f.suspects) {
			questions = append(questions, path[len(s.prefix):])
		}
	}
	ignored, err := s.oracle.ignored(ctx, questions)
	isIgnored := func(path string) bool { return ignored[path[len(s.prefix):]] }
	for i, f := range findings {
		findings[i].unlisted = slices.DeleteFunc(f.unlisted, isIgnored)
		findings[i].suspects = slices.DeleteFunc(f.suspects, isIgnored)
	}
	return err
}

func (s surveyor) record(f finding) {
	switch {
	case len(f.suspects) == 0:
	case s.foldsCase:
		f.entries = s.old.newEntries(f.path, f.allNames())
	default:
		s.new.git.reusable = false
	}
	s.new.add(f.folder, f.err)
	if f.hasIgnore {
		s.watch(s.Abs(f.path + ".gitignore"))
	}
	if f.hasGit && f.path != s.prefix {
		s.new.git.reusable = false // it may become a repository with no change that we watch
	}
}

// allNames are those of the listed files and the suspects, sorted.
func (f finding) allNames() (names []string) {
	for _, e := range f.entries {
		names = append(names, e.name)
	}
	for _, path := range f.suspects {
		names = append(names, path[len(f.path):])
	}
	slices.Sort(names)
	return names
}

func (s surveyor) examine(dir string) (f finding) {
	var names []string
	if known := s.listed[dir]; known != nil {
		slices.Sort(*known)
		names = slices.Compact(*known) // a file in conflict is listed once for each side
	}
	var found []fs.DirEntry
	old := s.old.folder(dir)
	if old != nil && old.onlyFiles && names != nil && !s.foldsCase && s.untouched(old) {
		f.folder = *old // reading it again could find nothing that matters
	} else {
		f.folder, found, f.err = s.readFolder(dir)
	}
	if s.composes {
		s.respell(dir, found, names)
	}
	f.entries = s.old.newEntries(dir, names)
	gitSawAllFiles := f.settled && s.listed[dir] != nil && !s.foldsCase
	for _, d := range found {
		name := d.Name()
		for len(names) > 0 && names[0] < name {
			names = names[1:]
		}
		isListed := len(names) > 0 && names[0] == name
		f.hasIgnore = f.hasIgnore || isIgnoreFile(name)
		switch {
		case name == ".git":
			f.hasGit = true
		case d.Type()&fs.ModeSymlink != 0 && s.listed[dir+name+"/"] != nil:
			f.links = append(f.links, dir+name)
		case !d.IsDir() && (isListed || gitSawAllFiles || !isListable(d)):
		case s.listed[dir+name+"/"] != nil || s.private(dir+name):
		case isListed:
			f.inner = append(f.inner, dir+name)
		case isCacheName(name):
		case d.IsDir():
			f.unlisted = append(f.unlisted, dir+name)
		default:
			f.suspects = append(f.suspects, dir+name)
		}
	}
	return f
}
