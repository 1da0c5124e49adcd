package receipt

import (
	"context"
	"errors"
	"os"
	"slices"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/tree"
)

// A recording makes the receipt of one check. It has the steps that Run and Witness share.
type recording struct {
	findings
	project *Project
	command Command
	receipt *Receipt
	scope   tree.Scope
	stamps  *stamper
	reports reportWatch
}

// startRecording works out a check's scope and programs.
func (p *Project) startRecording(ctx context.Context, c Command, terms Terms, projectIgnore []string) *recording {
	line := command.Read(c.Argv, p.tree.Abs(c.Cwd))
	r := p.newReceipt(c, terms)
	r.ProjectIgnore = projectIgnore
	r.Outputs = p.outputsOf(ctx, c, line)
	r.Programs = p.programsOf(line, p.tree.Abs(c.Cwd), c.Earlier)
	return &recording{
		findings: findings{argv: c.Argv, line: line}, project: p, command: c, receipt: r,
		scope: r.scope(slices.Concat(projectIgnore, c.Prose)), reports: reportWatch{project: p, term: terms.JUnit},
	}
}

// readProducts looks at the JUnit files and the artifacts that the check's terms ask for.
func (rec *recording) readProducts() {
	r := rec.receipt
	if r.Terms.JUnit != "" {
		rec.junit, rec.junitErr = rec.reports.read()
	}
	for _, path := range r.Terms.Artifacts {
		if _, err := os.Stat(rec.project.tree.Abs(path)); err != nil && r.Result == Pass {
			r.Result, r.Cause = Fail, "the artifact "+path+" is missing"
		}
	}
}

// finish completes the receipt. files are those that the check ran on, unless scanErr says why they are not known.
func (rec *recording) finish(ctx context.Context, files *tree.Snapshot, scanErr error) {
	p, r := rec.project, rec.receipt
	defer p.SaveCache()
	if scanErr == nil && r.Result == Pass {
		scanErr = p.hashArtifacts(ctx, r)
	}
	if scanErr != nil {
		r.Binding = &Binding{Problem: Mask(scanErr.Error()), Unreadable: errors.Is(scanErr, ErrUnreadable)}
		rec.record(r)
		return
	}
	rec.stamps.keep()
	rec.doubts = slices.Concat(p.doubtScope(ctx, rec.line, rec.scope, r.Terms), p.doubtCheckout(ctx, r), rec.doubtCaches(ctx, files))
	if rec.junit != nil {
		rec.junitErr = rec.reports.refuseHiddenSources(ctx)
	}
	rec.record(r)
	r.Failure = p.describeFailure(ctx, r, rec.output, rec.line, files)
}
