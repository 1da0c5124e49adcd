package receipt

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/secret"
	"example.com/devstate.git/receipt/internal/stamp"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
	"example.com/devstate.git/receipt/internal/typed"
)

// A Sighting is a check that an agent's host has run, and that has ended.
type Sighting struct {
	Outcome
	// StartedAt is when the host's call began, or zero. Before is how the files were then, if a hook has seen that.
	StartedAt time.Time
	Before    Moment
}

// Witness makes the receipt of a check that has run without devstate. The output that it returns is all that
// was seen. Only stored, a few of those lines, may go to disk: a hook cannot know the secrets of the agent's shell.
func (p *Project) Witness(ctx context.Context, c Command, seen Sighting, terms Terms, projectIgnore []string) (r *Receipt, output, stored Output) {
	p.tree.RunsNoFilter = true // a hook runs outside the sandbox
	c.LogFiles = seen.LogFiles()
	rec := p.startRecording(ctx, c, terms, projectIgnore)
	r = rec.receipt
	r.Witnessed = true
	r.FinishedAt = r.StartedAt
	if !seen.StartedAt.IsZero() {
		r.StartedAt = seen.StartedAt.UTC()
	}
	r.GitHead = git.Head(ctx, p.tree.Root)
	r.HiddenVariables = r.HiddenVariables || seen.HidesVariables
	for _, file := range seen.Sourced {
		r.Sourced = append(r.Sourced, Mask(p.shortName(file)))
	}
	recordFate(r, seen.Outcome)
	variables := Variables(slices.Concat(os.Environ(), seen.Variables))
	r.EnvironmentSHA256 = variables.SHA256()

	// The agent's shell may have had another PATH, so only a program that is named by its path is known to have run.
	run := stamp.Run{Sourced: seen.Sourced, Getenv: variables.Get}
	if filepath.Base(c.Argv[0]) != c.Argv[0] {
		run.Started = p.pathsOf(r.Programs, c.Argv[0])
	}
	rec.takeStamps(ctx, run)

	output.Stdout = []byte(Mask(secret.NewMasker(seen.Variables).Text(seen.Output)))
	rec.output = output
	tests := testrun.NewReader(rec.line.Runner())
	if !seen.HasForeignSummary {
		_, _ = tests.Stdout().Write(output.Stdout)
	}
	rec.readOutput(r, tests)
	if seen.IsPartial && rec.summary != nil && (rec.summary.NoTests || rec.summary.Unfinished) && !rec.summary.Failures {
		rec.summary = nil // the rest of the output may say otherwise
	}
	rec.reports.since = r.StartedAt // no hook has looked at the reports before the run, so only their times tell which are new
	rec.readProducts()
	files, err := rec.bindSighting(ctx, seen.Before)
	rec.finish(ctx, files, err)

	// Nothing tells whether a file was written before the check or after it.
	switch {
	case seen.Before.Fingerprint == "":
		r.Withhold("it exited with 0, but no hook had seen the files before it ran")
	case r.Binding.Before != r.Binding.After:
		r.Withhold("it exited with 0, but files changed during the same call: " + cmp.Or(nameFew(r.Binding.ChangedPaths), "their names are lost"))
	case r.Result == Pass:
		if written := p.writtenDuring(ctx, r); written != nil {
			r.Withhold("it exited with 0, but files changed during the same call: " + nameFew(written))
		}
	}
	if r.ShowsFailure() || r.Tests != nil {
		stored.Stdout, r.Stdout = keepExcerpt(output.Stdout, r.ShowsFailure(), rec.line.Folder)
	}
	r.Stdout.Truncated = r.Stdout.Truncated || seen.IsPartial
	return r, output, stored
}

// recordFate gives a receipt the result that the host's report allows.
func recordFate(r *Receipt, outcome Outcome) {
	// These are the exit codes after SIGHUP, SIGINT, SIGKILL and SIGTERM.
	wasEnded := slices.Contains([]int{129, 130, 137, 143}, outcome.ExitCode)
	r.Cause = outcome.Why
	switch {
	case outcome.Fate == typed.Failed:
		r.Result = Fail
	case outcome.Fate == typed.Unproven:
		r.Result = Unproven
	case outcome.Fate == typed.Stopped, wasEnded:
		r.Result, r.Cause = Interrupted, "it was ended from outside"
	case r.Terms.accepts(outcome.ExitCode):
		r.Result, r.ExitCode = Pass, &outcome.ExitCode
	default:
		r.Result, r.ExitCode = Fail, &outcome.ExitCode
	}
}

// Withhold turns a pass into a run that proves nothing. A pass whose output shows a failure stays as it is.
func (r *Receipt) Withhold(why string) {
	if r.Result == Pass && !r.ShowsFailure() {
		r.Result, r.Cause = Unproven, Mask(why)
	}
}

// bindSighting fingerprints the files, and fills in the receipt's Binding. It sets Before only if no file was written
// during the host's call.
func (rec *recording) bindSighting(ctx context.Context, before Moment) (*tree.Snapshot, error) {
	p, r := rec.project, rec.receipt
	files, err := rec.bindToPresent(ctx)
	if err != nil || before.Fingerprint == "" {
		return files, err
	}
	drift, err := p.Drift(ctx, before.Receipt(), before.ProjectIgnore)
	if err != nil {
		return nil, err
	}
	inScope, leftOut := files.Paths(), slices.Concat(rec.scope.Ignore, rec.scope.Prose, rec.scope.Outputs)
	written := writes{
		changed: kit.Keep(drift.Paths, func(name string) bool { return inScope[name] || !tree.Matches(leftOut, name) }),
		touched: p.tree.TouchedSince(files, r.StartedAt),
	}
	if err := rec.dropBuilt(ctx, &written, func() map[string]bool { return p.pathsAt(before, files, written.changed) }); err != nil {
		return nil, err
	}
	names := kit.SortedSet(written.changed, rec.withoutHarmless(written.touched))
	r.Binding.ChangedPaths = MaskedPaths(names)
	r.Binding.ChangedCount = len(names)
	if len(names) == 0 && drift.IsNamed() {
		r.Binding.Before = files.Fingerprint
	}
	return files, nil
}

// pathsAt returns those of the present files that were there at a moment too. changed are all that differ.
func (p *Project) pathsAt(moment Moment, now *tree.Snapshot, changed []string) map[string]bool {
	modified, _ := p.objects.Modified(moment.Fingerprint, now)
	paths := now.Paths()
	for _, name := range changed {
		paths[name] = slices.Contains(modified, name)
	}
	return paths
}
