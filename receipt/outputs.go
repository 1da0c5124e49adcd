package receipt

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
)

// This file keeps out of a run's scope the files that are no input of it: its own logs and reports, and agents' own files.

// AgentFiles returns globs for the files in which agents and their trackers keep state. They count as prose.
func AgentFiles() []string {
	return []string{".beads/**", ".claude/settings.local.json", ".factory/settings.local.json", ".specstory/**", ".serena/memories/**", ".taskmaster/tasks/**"}
}

// outputsOf returns the untracked files that a run is told to write its output or a report to, and the logs that
// earlier runs have written.
func (p *Project) outputsOf(ctx context.Context, c Command, line command.Line) []string {
	var names []string
	for _, file := range slices.Concat(c.LogFiles, line.Reports()) {
		names = append(names, p.shortName(file))
	}
	for _, earlier := range c.Earlier {
		names = append(names, kit.Keep(earlier.Outputs, func(name string) bool { return cannotRead(line, name) })...)
	}
	return p.possibleOutputs(ctx, names)
}

// cannotRead reports whether a check can be taken not to read another run's output. A script may read a report, as
// one that checks the coverage does.
func cannotRead(line command.Line, output string) bool {
	return line.Kind != "" && (line.IsBareTool() || path.Ext(output) == ".log")
}

// logsAmong returns those of the files written during a run that have taken its output: they are one of this
// process's streams, or begin as the output does.
func (p *Project) logsAmong(ctx context.Context, output Output, written []string) []string {
	isStream := func(name string) bool {
		info, err := os.Stat(p.tree.Abs(name))
		return err == nil && slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
			open, err := stream.Stat()
			return err == nil && os.SameFile(info, open)
		})
	}
	isCopy := func(name string) bool {
		if path.Ext(name) != ".log" {
			return false
		}
		text := Mask(p.readSource(name))
		beginsAs := func(stream []byte) bool {
			first, _, _ := strings.Cut(string(stream), "\n")
			return first != "" && strings.HasPrefix(text, first)
		}
		info, err := os.Stat(p.tree.Abs(name))
		return err == nil && (info.Size() == 0 || beginsAs(output.Stdout) || beginsAs(output.Stderr))
	}
	return p.possibleOutputs(ctx, kit.Keep(written, func(name string) bool { return isStream(name) || isCopy(name) }))
}

// possibleOutputs leaves out the sources, and the files that are tracked or lie outside the project.
func (p *Project) possibleOutputs(ctx context.Context, names []string) []string {
	names = kit.Keep(names, func(name string) bool {
		info, err := os.Stat(p.tree.Abs(name))
		return filepath.IsLocal(name) && !isSource(name) && Mask(name) == name && (err != nil || !info.IsDir())
	})

	if len(names) == 0 {
		return nil
	}
	untracked, _ := p.tree.Untracked(ctx, kit.SortedSet(names))
	return untracked[:min(len(untracked), MaxPaths)]
}

// KnowOutputs tells Drift of a run's outputs. One that has appeared since another check's pass is no change to that.
func (p *Project) KnowOutputs(r *Receipt) { p.outputs = append(p.outputs, r.Outputs...) }

// areOutputs reports whether some changed files are all outputs of other runs, which this run has not read.
func (p *Project) areOutputs(changed []string, r *Receipt) bool {
	return r.Stamped && len(changed) > 0 && !slices.ContainsFunc(changed, func(name string) bool {
		return !slices.Contains(p.outputs, name) || !cannotRead(p.lineOf(r), name)
	})
}

// dropLogs takes the logs of a run out of what was written during it, and out of its scope.
func (rec *recording) dropLogs(ctx context.Context, written *writes) {
	logs := rec.project.logsAmong(ctx, rec.output, slices.Concat(written.changed, written.touched))
	written.drop(func(name string) bool { return slices.Contains(logs, name) })
	rec.receipt.Outputs = append(rec.receipt.Outputs, logs...)
	rec.scope.Outputs = append(rec.scope.Outputs, logs...)
}
