package receipt

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/secret"
	"example.com/devstate.git/receipt/internal/stamp"
	"example.com/devstate.git/receipt/internal/tree"
)

// This file takes the stamps of a run. stamps.go compares them later.

// maxStampedFolders limits how many packages of one project have their own stamps.
const maxStampedFolders = 64

// A stamper takes the stamps of one run.
type stamper struct {
	*recording
	run stamp.Run

	taken []Stamp
	// readings are kept only after the run, when the cache exists.
	readings []stamp.Reading
	// contents has a hash of each .env file from before the run, by its folder. It is never stored.
	contents map[string]stamp.Reading
}

// takeStamps stamps all that a command is about to depend on. run needs only Started, Sourced and Getenv.
func (rec *recording) takeStamps(ctx context.Context, run stamp.Run) {
	run.Root, run.Folder = rec.project.tree.Root, rec.line.Folder
	run.Packages = rec.project.packagesOf(ctx, rec.line)
	LearnSecrets(run.Packages...)
	s := &stamper{recording: rec, run: run, contents: map[string]stamp.Reading{}}
	for _, place := range s.places(ctx) {
		s.taken = append(s.taken, s.take(ctx, place))
		if place.Kind == stamp.EnvFiles {
			s.contents[place.Path] = place.Contents(ctx)
		}
	}
	rec.stamps = s
}

// foldersAbove returns the folder in which a command works, and those above it in the project.
func (p *Project) foldersAbove(line command.Line) []string {
	return kit.Keep(kit.Upwards(line.Folder), func(folder string) bool { return folder == line.Folder || lock.Within(folder, p.tree.Root) })
}

// packagesOf returns foldersAbove, and then the folders with a manifest that the command may reach, nearest first.
func (p *Project) packagesOf(ctx context.Context, line command.Line) []string {
	var manifests, below []string
	for _, language := range stamp.Languages() {
		if mayRun(line, language) {
			manifests = append(manifests, language.Manifests...)
		}
	}
	for _, manifest := range p.tree.Named(ctx, tree.Scope{}, manifests...) {
		folder := p.tree.Abs(path.Dir(manifest))
		isFixture := slices.ContainsFunc(strings.Split(manifest, "/"), func(name string) bool { return kit.Among("testdata fixtures __fixtures__ vendor", name) })
		if folder != line.Folder && lock.Within(folder, line.Folder) && !isFixture {
			below = append(below, folder)
		}
	}
	depth := func(folder string) int { return strings.Count(folder, string(filepath.Separator)) }
	slices.SortFunc(below, func(a, b string) int { return cmp.Or(depth(a)-depth(b), strings.Compare(a, b)) })
	below = slices.Compact(below)
	return append(p.foldersAbove(line), below[:min(len(below), maxStampedFolders)]...)
}

// mayRun reports whether a command may run code of a language. A wrapper such as make may run any.
func mayRun(line command.Line, language stamp.Language) bool {
	isOwn := func(language stamp.Language) bool { return isToolOf(line, language) }
	return isOwn(language) || !line.IsBareTool() && !slices.ContainsFunc(stamp.Languages(), isOwn)
}

func isToolOf(line command.Line, language stamp.Language) bool {
	tool, _, _ := strings.Cut(line.Tool, " ")
	return slices.Contains(language.Tools, tool) || language.Toolchain == "python3" && line.StartsPython()
}

// languagesOf returns the languages that a command may run, and that the folders use.
func languagesOf(line command.Line, folders []string) []stamp.Language {
	return kit.Keep(stamp.Languages(), func(language stamp.Language) bool {
		return isToolOf(line, language) || mayRun(line, language) && language.IsUsedIn(folders)
	})

}

// places returns the places that the run depends on, without what its scope holds or its terms ignore.
func (s *stamper) places(ctx context.Context) (places []stamp.Place) {
	if s.line.MayLoadEnvFiles() {
		for _, folder := range s.run.Packages {
			places = append(places, stamp.Place{Kind: stamp.EnvFiles, Path: folder})
		}
	}
	for _, language := range languagesOf(s.line, s.run.Packages) {
		run := s.run
		run.Toolchain = s.project.pathsOf(s.receipt.Programs, language.Toolchain)
		places = append(places, language.Places(run)...)
	}
	for i, place := range places {
		places[i].Except = append(places[i].Except, s.exceptionsIn(ctx, place)...)
	}
	places = kit.Keep(places, func(place stamp.Place) bool {
		name := s.project.shortName(place.Path)
		isLeftOut := (place.Kind == stamp.Files || place.Kind.HoldsPackages()) && s.isLeftOut(ctx, name)
		return filepath.IsAbs(place.Path) && !isLeftOut && Mask(name) == name
	})

	key := func(place stamp.Place) string { return string(place.Kind) + place.Path }
	slices.SortFunc(places, func(a, b stamp.Place) int { return strings.Compare(key(a), key(b)) })
	return slices.CompactFunc(places, func(a, b stamp.Place) bool { return key(a) == key(b) })
}

// exceptionsIn returns the settings files of a place that need no stamp, or can have none.
func (s *stamper) exceptionsIn(ctx context.Context, place stamp.Place) []string {
	if place.Kind == stamp.GoWork {
		isLeftOut := func(folder string) bool {
			return s.isLeftOut(ctx, s.project.shortName(filepath.Join(folder, "go.work")))
		}
		if slices.ContainsFunc(s.project.foldersAbove(s.line), isLeftOut) {
			return []string{"go.work"}
		}
	}
	if place.Kind != stamp.EnvFiles {
		return nil
	}
	return kit.Keep(secret.EnvFiles(place.Path), func(name string) bool {

		file := filepath.Join(place.Path, name)
		metadata, _ := tree.Metadata(file)
		return metadata == "" || s.isLeftOut(ctx, s.project.shortName(file))
	})

}

// isLeftOut reports whether the scope already decides on a file: Git lists it, or a glob adds or ignores it.
func (s *stamper) isLeftOut(ctx context.Context, name string) bool {
	return s.project.tree.Lists(ctx, s.scope.Also, name) || tree.Matches(s.scope.Ignore, name)
}

func (s *stamper) take(ctx context.Context, place stamp.Place) Stamp {
	sum, reading := s.project.stamps.SHA256(ctx, place)
	if reading == nil && s.project.stamps.Recall(sum) == nil {
		reading = place.Read(ctx)
	}
	s.readings = append(s.readings, reading)
	return Stamp{Kind: place.Kind, Path: s.project.shortName(place.Path), Except: place.Except, SHA256: sum}
}

// allowOwnWrites stamps again what the run itself may have written: the packages that a wrapper installs before it
// runs the check, and .env files with the bytes that they had. Any other change during the run makes it STALE.
func (s *stamper) allowOwnWrites(ctx context.Context) {
	for _, place := range s.places(ctx) {
		at := slices.IndexFunc(s.taken, func(old Stamp) bool { return old.Kind == place.Kind && old.Path == s.project.shortName(place.Path) })
		switch {
		case at < 0:
			s.taken = append(s.taken, s.take(ctx, place))
		case place.Kind.HoldsPackages() && s.line.InstallsFirst(), place.Kind == stamp.EnvFiles && maps.Equal(s.contents[place.Path], place.Contents(ctx)):
			s.taken[at] = s.take(ctx, place)
		}
	}
}

// keep puts the stamps into the receipt, and their readings into the cache.
func (s *stamper) keep() {
	r := s.receipt
	r.Stamped = true
	r.Stamps = s.taken
	r.OwnVariables = s.ownVariables(r.Environment)
	for _, reading := range s.readings {
		s.project.stamps.Keep(reading)
	}
}

// ownVariables returns those of a run's steering variables that the project's .env files or .envrc name.
func (s *stamper) ownVariables(environment []string) []string {
	if len(environment) == 0 {
		return nil
	}
	var defined Variables
	for _, folder := range s.project.foldersAbove(s.line) {
		defined = append(defined, secret.VariablesIn(folder)...)
	}
	return kit.Keep(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return defined.Get(name) != "" && !kit.Among(fixedSteering, name)
	})

}
