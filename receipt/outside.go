package receipt

import (
	"context"
	"path/filepath"
	"slices"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/tree"
)

// doubtScope returns a doubt if the run worked only on files outside its scope, whose edits would go unseen.
func (p *Project) doubtScope(ctx context.Context, line command.Line, scope tree.Scope, terms Terms) []Doubt {
	scope.Paths = slices.Concat(scope.Paths, terms.Artifacts)
	places := line.Places()
	if slices.ContainsFunc(places, func(place string) bool { return p.sees(ctx, scope, place, line.Folder) }) {
		return nil
	}
	if line.IsInBuildFolder(p.tree.Root) {
		return nil
	}
	name, isOwn := p.nameOf(line.Folder)
	if !isOwn || git.HoldsRepository(line.Folder) || name == "." {
		return []Doubt{{Code: DoubtOutsideScope, Reason: "it ran on files outside this checkout, which its scope does not hold"}}
	}
	return []Doubt{{Code: DoubtOutsideScope, Reason: "it ran in " + Mask(name) + ", whose files its scope does not hold", Paths: MaskedPaths([]string{name})}}
}

// sees reports whether the scope holds a place that the command works on. An ignored path counts too if the
// command runs in a folder of the scope, since the path is then most likely built from the project's sources.
func (p *Project) sees(ctx context.Context, scope tree.Scope, place, folder string) bool {
	name, isOwn := p.nameOf(place)
	switch {
	case !isOwn:
		isAdded := func(added string) bool { return lock.Within(place, p.tree.Abs(added)) }
		return lock.Within(p.tree.Root, place) || slices.ContainsFunc(scope.Paths, isAdded)
	case name == "." || p.tree.Sees(ctx, scope, name+"/"):
		return true
	}
	return place != folder && p.sees(ctx, scope, folder, folder) && !p.isInOtherCheckout(ctx, scope, place)
}

func (p *Project) isInOtherCheckout(ctx context.Context, scope tree.Scope, place string) bool {
	for dir := place; dir != p.tree.Root && lock.Within(dir, p.tree.Root); dir = filepath.Dir(dir) {
		if name, _ := p.nameOf(dir); git.HoldsRepository(dir) && !p.tree.Sees(ctx, scope, name+"/") {
			return true
		}
	}
	return false
}

// nameOf returns a place's path relative to the project, and whether it lies inside. It follows links, through
// which an absolute path may reach the project.
func (p *Project) nameOf(place string) (name string, isOwn bool) {
	resolved, err := filepath.EvalSymlinks(place)
	if err != nil || !lock.Within(resolved, p.tree.Root) && lock.Within(place, p.tree.Root) {
		resolved = place
	}
	name, _ = filepath.Rel(p.tree.Root, resolved)
	return filepath.ToSlash(name), lock.Within(resolved, p.tree.Root)
}
