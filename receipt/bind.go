package receipt

import (
	"context"
	"path"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/tree"
)

// bindRun fingerprints the files again after a run, and fills in the receipt's Binding. If no bytes changed, it notes
// the files that were written all the same: they may have had other bytes in between.
func (rec *recording) bindRun(ctx context.Context, before *tree.Snapshot) error {
	p, r := rec.project, rec.receipt
	p.tree.Rescan()
	after, err := p.tree.Snapshot(ctx, rec.scope)
	if err != nil {
		return err
	}
	touched, err := p.tree.Touched(ctx, rec.scope)
	if err != nil {
		return err
	}
	written := writes{changed: after.ChangedSince(before), touched: touched}
	rec.dropLogs(ctx, &written)
	if _, err := rec.bindToPresent(ctx); err != nil {
		return err
	}
	if err := rec.dropBuilt(ctx, &written, before.Paths); err != nil {
		return err
	}
	r.Binding.ChangedPaths = MaskedPaths(written.changed)
	r.Binding.ChangedCount = len(written.changed)
	r.Binding.Before = before.Fingerprint
	if r.Binding.ChangedCount == 0 {
		r.Binding.Before = r.Binding.After
		rec.restored = rec.withoutHarmless(written.touched)
	}
	return nil
}

// bindToPresent begins the receipt's Binding with the files as they are now, and returns those.
func (rec *recording) bindToPresent(ctx context.Context) (*tree.Snapshot, error) {
	p := rec.project
	files, err := p.tree.Snapshot(ctx, rec.scope)
	if err != nil {
		return nil, err
	}
	p.objects.Keep(files)
	rec.receipt.Binding = &Binding{After: files.Fingerprint, Files: files.Files, Unmatched: p.tree.Unmatched(ctx, rec.scope)}
	return files, nil
}

func (p *Project) hashArtifacts(ctx context.Context, r *Receipt) error {
	for _, path := range r.Terms.Artifacts {
		artifact, err := p.tree.Snapshot(ctx, artifactScope(path))
		if err != nil {
			return err
		}
		p.objects.Keep(artifact)
		r.Binding.Artifacts = append(r.Binding.Artifacts, File{path, artifact.Fingerprint})
	}
	return nil
}

// lockFiles are the files that package managers write at every install, even if nothing changed.
const lockFiles = "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock " +
	"uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock Gemfile.lock composer.lock go.sum go.work.sum packages.lock.json " +
	"gradle.lockfile mix.lock pubspec.lock Package.resolved Podfile.lock flake.lock .terraform.lock.hcl"

// withoutHarmless drops the restored files that are known to have kept their bytes throughout the run.
func (rec *recording) withoutHarmless(restored []string) []string {
	return slices.DeleteFunc(restored, func(name string) bool {
		return kit.Among(lockFiles, path.Base(name)) || tree.Matches(rec.receipt.Terms.Rewrites, name) ||
			IsProse(name) && !rec.line.ReadsProse && rec.line.Builds || rec.line.SetsMetadataOf(rec.project.tree.Abs(name))
	})
}

// doubtCheckout returns a doubt if another commit was checked out during the run. Its new files leave no other trace.
func (p *Project) doubtCheckout(ctx context.Context, r *Receipt) []Doubt {
	if r.Result != Pass || !git.WasAwaySince(ctx, p.tree.Root, r.StartedAt) {
		return nil
	}
	return []Doubt{{Code: DoubtRewritten, Reason: "another commit was checked out during the run"}}
}
