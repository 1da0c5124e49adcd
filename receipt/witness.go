package receipt

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/command"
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
	line := command.Read(c.Argv, p.tree.Abs(c.Cwd))
	r = p.newReceipt(c, terms)
	r.Witnessed = true
	r.FinishedAt = r.StartedAt
	if !seen.StartedAt.IsZero() {
		r.StartedAt = seen.StartedAt.UTC()
	}
	r.GitHead = git.Head(ctx, p.tree.Root)
	r.ProjectIgnore = projectIgnore
	r.Prose = c.Prose
	r.HiddenVariables = r.HiddenVariables || seen.HidesVariables
	for _, file := range seen.Sourced {
		r.Sourced = append(r.Sourced, Mask(p.shortName(file)))
	}
	recordFate(r, seen.Outcome)
	variables := Variables(slices.Concat(os.Environ(), seen.Variables))
	r.EnvironmentSHA256 = variables.SHA256()

	c.LogFiles = seen.LogFiles()
	r.Outputs = p.outputsOf(ctx, c, line)
	scope := c.scopeOf(terms, projectIgnore)
	scope.Outputs = append(scope.Outputs, r.Outputs...)
	// The agent's shell may have had another PATH, so only a program that is named by its path is known to have run.
	r.Programs = p.programsOf(line, p.tree.Abs(c.Cwd), c.Earlier)
	run := stamp.Run{Sourced: seen.Sourced, Getenv: variables.Get}
	if filepath.Base(c.Argv[0]) != c.Argv[0] {
		run.Started = p.pathsOf(r.Programs, c.Argv[0])
	}
	stamps := p.takeStamps(ctx, line, scope, r.Programs, run)

	output.Stdout = []byte(Mask(secret.NewMasker(seen.Variables).Text(seen.Output)))
	found := findings{argv: c.Argv, line: line, output: output}
	tests := testrun.NewReader(line.Runner())
	if !seen.HasForeignSummary {
		_, _ = tests.Stdout().Write(output.Stdout)
	}
	found.readOutput(r, tests)
	if seen.IsPartial && found.summary != nil && (found.summary.NoTests || found.summary.Unfinished) && !found.summary.Failures {
		found.summary = nil // the rest of the output may say otherwise
	}
	if terms.JUnit != "" {
		// No hook has looked at the reports before the run, so only their times tell which are new.
		found.junit, found.junitErr = reportWatch{project: p, term: terms.JUnit}.read(r.StartedAt.Add(tree.SettleTime))
	}
	if r.Result == Pass {
		p.requireArtifacts(r)
	}

	files, err := p.bindSighting(ctx, c, r, seen.Before, scope)
	if err == nil {
		stamps.record(r)
		found.doubts = slices.Concat(p.doubtScope(ctx, line, scope, terms), p.doubtCheckout(ctx, r), p.doubtCaches(ctx, r, found, scope, files, c.Earlier))
	}
	if err == nil && r.Result == Pass {
		err = p.hashArtifacts(ctx, r)
	}
	if err != nil {
		r.Binding = &Binding{Problem: Mask(err.Error()), Unreadable: errors.Is(err, ErrUnreadable)}
	}
	found.record(r)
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
		stored.Stdout, r.Stdout = keepExcerpt(output.Stdout, r.ShowsFailure(), line.Folder)
	}
	r.Stdout.Truncated = r.Stdout.Truncated || seen.IsPartial
	if err == nil {
		r.Failure = p.describeFailure(ctx, r, output, line, files)
	}
	p.SaveCache()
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

// bindSighting fingerprints the files, and fills in r.Binding. It sets Before only if no file was written
// during the host's call.
func (p *Project) bindSighting(ctx context.Context, c Command, r *Receipt, before Moment, scope tree.Scope) (*tree.Snapshot, error) {
	files, err := p.tree.Snapshot(ctx, scope)
	if err != nil {
		return nil, err
	}
	p.objects.Keep(files)
	r.Binding = &Binding{After: files.Fingerprint, Files: files.Files, Unmatched: p.tree.Unmatched(ctx, scope)}
	if before.Fingerprint == "" {
		return files, nil
	}
	drift, err := p.Drift(ctx, before.Receipt(), before.ProjectIgnore)
	if err != nil {
		return nil, err
	}
	inScope, leftOut := files.Paths(), slices.Concat(scope.Ignore, scope.Prose, scope.Outputs)
	written := writes{
		changed: kit.Keep(drift.Paths, func(name string) bool { return inScope[name] || !tree.Matches(leftOut, name) }),
		touched: p.tree.TouchedSince(files, r.StartedAt),
	}
	if c.Builds {
		r.Binding.Built, err = p.takeBuilt(ctx, &written, func() map[string]bool { return p.pathsAt(before, files, written.changed) }, c.Previous)
		if err != nil {
			return nil, err
		}
	}
	names := kit.SortedSet(written.changed, p.withoutHarmless(written.touched, p.lineOf(r), r.Terms))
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
	paths := maps.Clone(now.Paths())
	for _, name := range changed {
		paths[name] = slices.Contains(modified, name)
	}
	return paths
}
