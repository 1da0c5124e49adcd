package receipt

import (
	"context"
	"os"
	"path"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/tree"
)

func (p *Project) requireArtifacts(r *Receipt) {
	for _, path := range r.Terms.Artifacts {
		if _, err := os.Stat(p.tree.Abs(path)); err != nil {
			r.Result, r.Cause = Fail, "the artifact "+path+" is missing"
			return
		}
	}
}

// bind fingerprints the files again after a run, and fills in r.Binding. If no bytes changed, it returns the
// files that were written all the same: they may have had other bytes in between.
func (p *Project) bind(ctx context.Context, c Command, r *Receipt, output Output, scope tree.Scope, before *tree.Snapshot) (restored []string, err error) {
	p.tree.Rescan()
	after, err := p.tree.Snapshot(ctx, scope)
	if err != nil {
		return nil, err
	}
	touched, err := p.tree.Touched(ctx, scope)
	if err != nil {
		return nil, err
	}
	written := writes{changed: after.ChangedSince(before), touched: touched}
	if after, err = p.withoutLogs(ctx, r, output, scope, &written); err != nil {
		return nil, err
	}
	p.objects.Keep(after)
	r.Binding = &Binding{Before: before.Fingerprint, After: after.Fingerprint, Files: after.Files, Unmatched: p.tree.Unmatched(ctx, scope)}
	if c.Builds {
		r.Binding.Built, err = p.takeBuilt(ctx, &written, before.Paths, c.Previous)
		if err != nil {
			return nil, err
		}
	}
	r.Binding.ChangedPaths = MaskedPaths(written.changed)
	r.Binding.ChangedCount = len(written.changed)
	if r.Binding.ChangedCount == 0 {
		r.Binding.Before = after.Fingerprint
	}
	if r.Result != Pass {
		return nil, nil
	}
	if r.Binding.ChangedCount == 0 {
		restored = written.touched
	}
	return restored, p.hashArtifacts(ctx, r)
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
func (p *Project) withoutHarmless(restored []string, line command.Line, terms Terms) []string {
	return slices.DeleteFunc(restored, func(name string) bool {
		return kit.Among(lockFiles, path.Base(name)) || tree.Matches(terms.Rewrites, name) || IsProse(name) && !line.ReadsProse && line.Builds ||
			line.SetsMetadataOf(p.tree.Abs(name))
	})
}

// doubtCheckout returns a doubt if another commit was checked out during the run. Its new files leave no other trace.
func (p *Project) doubtCheckout(ctx context.Context, r *Receipt) []Doubt {
	if r.Result != Pass || !git.WasAwaySince(ctx, p.tree.Root, r.StartedAt) {
		return nil
	}
	return []Doubt{{Code: DoubtRewritten, Reason: "another commit was checked out during the run"}}
}
