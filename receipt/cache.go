package receipt

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/gosource"
	"example.com/devstate.git/receipt/internal/tree"
)

// Tools keep caches of their own. This file knows the two ways in which those miss a change.

// doubtCaches fills in r.Cache, which later runs need even if this one failed.
func (p *Project) doubtCaches(ctx context.Context, r *Receipt, found findings, scope tree.Scope, before *tree.Snapshot, earlier []*Receipt) (doubts []Doubt) {
	if blind := p.blindReplays(ctx, r, found, scope, earlier); blind != nil {
		doubts = append(doubts, Doubt{
			Code: DoubtBlindCache, Sound: MaskArgs(found.line.Uncached()),
			Reason: Mask("go test replayed " + nameFew(blind) + ", whose tests start programs that its cache does not follow"),
		})
	}
	r.Cache.Backdated = maskedPaths(p.backdated(found.line, before, earlier))
	if r.Cache.Backdated != nil {
		doubts = append(doubts, Doubt{
			Code: DoubtBackdated, Paths: r.Cache.Backdated,
			Reason: found.line.GoesByTime() + " goes by mtime, and these changed without getting a newer one: " + nameFew(r.Cache.Backdated),
		})
	}
	return doubts
}

// blindReplays returns the replayed packages that start programs, and that no run was seen to pass
// on these bytes.
func (p *Project) blindReplays(ctx context.Context, r *Receipt, found findings, scope tree.Scope, earlier []*Receipt) (blind []string) {
	if found.summary == nil || found.summary.GoPackages == nil {
		return nil
	}
	witnessed := map[string]bool{}
	for _, other := range earlier {
		onSameBytes := other.Binding != nil && other.Binding.Before == r.Binding.Before && other.Binding.After == r.Binding.Before
		if onSameBytes && slices.Equal(other.Environment, r.Environment) && p.lineOf(other).RunsSameTestsAs(found.line) {
			for _, name := range other.Cache.Witnessed {
				witnessed[name] = true
			}
		}
	}
	modules := map[string]string{}
	for _, manifest := range p.tree.Named(ctx, tree.Scope{Also: scope.Also}, "go.mod") {
		folder := filepath.Dir(p.tree.Abs(manifest))
		modules[command.GoModulePath(folder)] = folder
	}
	sources := gosource.New(modules)
	for _, name := range slices.Sorted(maps.Keys(found.summary.GoPackages)) {
		switch replayed := found.summary.GoPackages[name]; {
		case !sources.TestsStartPrograms(name):
		case replayed && !witnessed[Mask(name)]:
			blind = append(blind, name)
		default:
			r.Cache.Witnessed = append(r.Cache.Witnessed, Mask(name))
		}
	}
	return blind
}

func (p *Project) lineOf(r *Receipt) command.Line { return command.Read(r.Argv, p.tree.Abs(r.Cwd)) }

// backdated returns the files that have changed since the line's tool last ran, and are older than
// that run. One stays so until it is written again.
func (p *Project) backdated(line command.Line, now *tree.Snapshot, earlier []*Receipt) []string {
	tool := line.GoesByTime()
	if tool == "" || line.StartsAfresh() {
		return nil
	}
	var last *Receipt
	for _, other := range earlier {
		if other.Binding != nil && (last == nil || other.StartedAt.After(last.StartedAt)) && p.lineOf(other).GoesByTime() == tool {
			last = other
		}
	}
	if last == nil {
		return nil
	}
	suspects := slices.Concat(p.objects.Modified(last.Binding.After, now), last.Cache.Backdated)
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(suspects))), func(name string) bool {
		info, err := os.Stat(p.tree.Abs(name))
		return err != nil || !info.ModTime().Before(last.StartedAt) || hasExtension(name, ".md .rst")
	})
}
