package receipt

import (
	"context"

	"example.com/devstate.git/receipt/git"
)

// A Moment records a project's commit and files at one time.
type Moment struct {
	GitHead string `json:"git_head,omitempty"`
	// Fingerprint is empty if the files could not be read in time.
	Fingerprint   string   `json:"fingerprint,omitempty"`
	ProjectIgnore []string `json:"project_ignore,omitempty"`
}

// Moment fingerprints the whole project. It caches the snapshot, so that later changes can be named.
func (p *Project) Moment(ctx context.Context, projectIgnore []string) Moment {
	moment := Moment{GitHead: git.Head(ctx, p.tree.Root), ProjectIgnore: projectIgnore}
	snapshot, err := p.tree.Snapshot(ctx, Terms{}.scope(projectIgnore))
	if err == nil {
		moment.Fingerprint = snapshot.Fingerprint
		p.objects.Keep(snapshot)
		p.SaveCache()
	}
	return moment
}

// Receipt wraps the moment in a receipt, so that Drift and the cache's upkeep can take it. The receipt is no evidence.
func (m Moment) Receipt() *Receipt {
	if m.Fingerprint == "" {
		return &Receipt{}
	}
	return &Receipt{ProjectIgnore: m.ProjectIgnore, Binding: &Binding{Before: m.Fingerprint, After: m.Fingerprint}}
}
