package receipt

import (
	"context"
	"os"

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

// bind looks at the files again after a run and fills in r.Binding. If they are the same as
// before, it returns those that were written all the same.
func (p *Project) bind(ctx context.Context, r *Receipt, scope tree.Scope, before *tree.Snapshot) (restored []string, err error) {
	p.tree.Rescan()
	after, err := p.tree.Snapshot(ctx, scope)
	if err != nil {
		return nil, err
	}
	p.objects.Keep(after)
	changed := after.ChangedSince(before)
	*r.Binding = Binding{
		Before: before.Fingerprint, After: after.Fingerprint, Files: after.Files,
		ChangedPaths: changed[:min(len(changed), MaxPaths)], ChangedCount: len(changed),
		Unmatched: p.tree.Unmatched(ctx, scope),
	}
	if r.Result != Pass {
		return nil, nil
	}
	for _, path := range r.Terms.Artifacts {
		artifact, err := p.tree.Snapshot(ctx, artifactScope(path))
		if err != nil {
			return nil, err
		}
		p.objects.Keep(artifact)
		r.Binding.Artifacts = append(r.Binding.Artifacts, File{path, artifact.Fingerprint})
	}
	if len(changed) > 0 {
		return nil, nil
	}
	return p.tree.Touched(ctx, scope)
}
