package receipt

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/tree"
)

// doubtCaches returns the doubts about a tool's own cache: it replayed a result that it cannot vouch for, or
// it goes by an mtime that did not move. It also fills in the receipt's Cache, which later runs need even if this one failed.
func (rec *recording) doubtCaches(ctx context.Context, before *tree.Snapshot) (doubts []Doubt) {
	p, r, earlier := rec.project, rec.receipt, rec.command.Earlier
	runner := ""
	if rec.summary != nil {
		runner = firstRunner(rec.summary.Runner)
	}
	language := command.EcosystemOf(runner)
	if replayer, replays := language.(ecosystem.Replayer); replays && rec.summary.Packages != nil {
		if blind := rec.blindReplays(ctx, replayer); blind != nil {
			doubts = append(doubts, Doubt{
				Code: DoubtBlindCache, Sound: MaskArgs(rec.line.Uncached()),
				Reason: Mask(runner + " replayed " + nameFew(blind) + ", whose tests start programs that its cache does not follow"),
			})
		}
	}
	tool := rec.line.GoesByTime()
	r.Cache.Backdated = MaskedPaths(p.backdated(rec.line, before, earlier))
	if compiler, compiles := language.(ecosystem.Compiler); compiles && r.Cache.Backdated == nil {
		tool = compiler.Name()
		r.Cache.Backdated = MaskedPaths(p.missedEdits(compiler, before, earlier))
	}
	if r.Cache.Backdated != nil {
		doubts = append(doubts, Doubt{
			Code: DoubtBackdated, Paths: r.Cache.Backdated,
			Reason: tool + " goes by mtime, and these changed without getting a newer one: " + nameFew(r.Cache.Backdated),
		})
		if rec.line.MayCompareWholeSeconds() {
			p.awaitSecondAfter(r.FinishedAt)
		}
	}
	return doubts
}

// awaitSecondAfter waits for the next whole second, so that a touch which follows at once gives a newer mtime.
func (p *Project) awaitSecondAfter(at time.Time) {
	const fileClockLag = 20 * time.Millisecond
	time.Sleep(secondAfter(at).Add(fileClockLag).Sub(p.tree.Now()))
}

func secondAfter(at time.Time) time.Time { return at.Truncate(time.Second).Add(time.Second) }

// firstRunner returns the first name in a summary's list of runners.
func firstRunner(runners string) string {
	first, _, _ := strings.Cut(runners, ", ")
	return first
}

// blindReplays returns the replayed packages in the cache's blind spot, unless an earlier run really passed
// them on these bytes. It lists the other packages of the blind spot in r.Cache.Witnessed.
func (rec *recording) blindReplays(ctx context.Context, replayer ecosystem.Replayer) (blind []string) {
	p, r := rec.project, rec.receipt
	reallyPassed := map[string]bool{}
	for _, other := range rec.command.Earlier {
		onSameBytes := other.Binding != nil && other.Binding.Before == r.Binding.Before && other.Binding.After == r.Binding.Before
		if onSameBytes && slices.Equal(other.Environment, r.Environment) && p.lineOf(other).RunsSameTestsAs(rec.line) {
			for _, name := range other.Cache.Witnessed {
				reallyPassed[name] = true
			}
		}
	}
	find := func(name string) (files []string) {
		for _, file := range p.tree.Named(ctx, tree.Scope{Also: rec.scope.Also}, name) {
			files = append(files, p.tree.Abs(file))
		}
		return files
	}
	wasReplayed := rec.summary.Packages
	for _, name := range replayer.BlindSpots(slices.Sorted(maps.Keys(wasReplayed)), find) {
		if wasReplayed[name] && !reallyPassed[Mask(name)] {
			blind = append(blind, name)
		} else {
			r.Cache.Witnessed = append(r.Cache.Witnessed, Mask(name))
		}
	}
	return blind
}

func (p *Project) lineOf(r *Receipt) command.Line { return command.Read(r.Argv, p.tree.Abs(r.Cwd)) }

// backdated returns the files that have changed since the line's tool last ran, yet may seem to it no newer than
// what it built then. A file stays backdated until it is written again.
func (p *Project) backdated(line command.Line, now *tree.Snapshot, earlier []*Receipt) []string {
	tool := line.GoesByTime()
	if tool == "" || line.StartsAfresh() {
		return nil
	}
	last, suspects := p.changedSinceLast(now, earlier, func(other *Receipt) bool { return p.lineOf(other).GoesByTime() == tool })
	if last == nil {
		return nil
	}
	seenFrom := last.StartedAt
	if line.MayCompareWholeSeconds() || p.lineOf(last).MayCompareWholeSeconds() {
		seenFrom = secondAfter(last.FinishedAt)
		if last.Witnessed { // the same call may have edited these after the build
			suspects = kit.SortedSet(suspects, last.Binding.ChangedPaths)
		}
	}
	return slices.DeleteFunc(suspects, func(name string) bool {
		info, err := os.Stat(p.tree.Abs(name))
		return err != nil || !info.ModTime().Before(seenFrom) || hasExtension(name, ".md .rst")
	})
}

// changedSinceLast returns a tool's newest receipt, and the files that its cache may not have seen change.
func (p *Project) changedSinceLast(now *tree.Snapshot, earlier []*Receipt, isOfTool func(*Receipt) bool) (last *Receipt, changed []string) {
	for _, other := range earlier {
		if other.Binding != nil && (last == nil || other.StartedAt.After(last.StartedAt)) && isOfTool(other) {
			last = other
		}
	}
	if last == nil {
		return nil, nil
	}
	changed, isKnown := p.objects.Modified(last.Binding.After, now)
	if !isKnown {
		changed = p.tree.TouchedSince(now, last.StartedAt)
	}
	return last, kit.SortedSet(changed, last.Cache.Backdated)
}

// missedEdits returns the changed sources for which the compiler would reuse code from before the change.
func (p *Project) missedEdits(compiler ecosystem.Compiler, now *tree.Snapshot, earlier []*Receipt) []string {
	last, suspects := p.changedSinceLast(now, earlier, func(other *Receipt) bool {
		if other.Tests == nil {
			return false
		}
		theirs, compiles := command.EcosystemOf(firstRunner(other.Tests.Runner)).(ecosystem.Compiler)
		return compiles && theirs.Name() == compiler.Name()
	})
	return slices.DeleteFunc(suspects, func(name string) bool { return !compiler.MissesEdit(p.tree.Abs(name), last.FinishedAt) })
}
