package receipt

import (
	"bytes"
	"context"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	tool := found.line.GoesByTime()
	r.Cache.Backdated = maskedPaths(p.backdated(found.line, before, earlier))
	if r.Cache.Backdated == nil && found.summary != nil && isPython(found.summary.Runner) {
		tool = "Python"
		r.Cache.Backdated = maskedPaths(p.withOldBytecode(before, earlier))
	}
	if r.Cache.Backdated != nil {
		doubts = append(doubts, Doubt{
			Code: DoubtBackdated, Paths: r.Cache.Backdated,
			Reason: tool + " goes by mtime, and these changed without getting a newer one: " + nameFew(r.Cache.Backdated),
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
	last, suspects := p.changedSinceLast(now, earlier, func(other *Receipt) bool { return p.lineOf(other).GoesByTime() == tool })
	return slices.DeleteFunc(suspects, func(name string) bool {
		info, err := os.Stat(p.tree.Abs(name))
		return err != nil || !info.ModTime().Before(last.StartedAt) || hasExtension(name, ".md .rst")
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
	changed = slices.Concat(changed, last.Cache.Backdated)
	return last, slices.Compact(slices.Sorted(slices.Values(changed)))
}

func isPython(runner string) bool { return runner == "pytest" || runner == "unittest" }

// withOldBytecode returns the changed sources whose bytecode from before still passes for theirs. Python
// compares only the size and the mtime in whole seconds, so a quick edit of one sign is enough.
func (p *Project) withOldBytecode(now *tree.Snapshot, earlier []*Receipt) []string {
	last, suspects := p.changedSinceLast(now, earlier, func(other *Receipt) bool { return other.Tests != nil && isPython(other.Tests.Runner) })
	return slices.DeleteFunc(suspects, func(name string) bool {
		return !hasExtension(name, ".py") || !hasBytecodeFrom(last.FinishedAt, p.tree.Abs(name))
	})
}

func hasBytecodeFrom(latest time.Time, source string) bool {
	info, err := os.Stat(source)
	if err != nil {
		return false
	}
	// The header has the version and flags, and then these.
	stamp := binary.LittleEndian.AppendUint32(nil, uint32(info.ModTime().Unix()))
	stamp = binary.LittleEndian.AppendUint32(stamp, uint32(info.Size()))
	folder := filepath.Join(filepath.Dir(source), "__pycache__")
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		compiled, err := entry.Info()
		isOfSource := strings.HasPrefix(entry.Name(), strings.TrimSuffix(info.Name(), "py"))
		if err != nil || !isOfSource || !compiled.Mode().IsRegular() || compiled.ModTime().After(latest) {
			return false
		}
		code, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		return len(code) >= 16 && bytes.Equal(code[8:16], stamp)
	})
}
