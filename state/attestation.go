package state

import (
	"context"
	"io"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/intoto"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/model"
)

// An AttestationRequest holds a statement of Attest to the project.
type AttestationRequest struct {
	Statement io.Reader
	// Policy, if set, names the commit whose config applies in place of the project's.
	Policy string
	// Strict also wants every item done, and none unverified.
	Strict bool
}

// An Attestation is what a statement claims, with all that keeps it from being accepted here.
type Attestation struct {
	Tree      string          `json:"tree"`
	Checks    []AttestedCheck `json:"checks"`
	Overrides []Override      `json:"overrides"`
	// Problems is empty if it is accepted.
	Problems []fault.Diagnostic `json:"problems"`
}

// An AttestedCheck is a pass on its author's word.
type AttestedCheck struct {
	Argv        []string       `json:"argv"`
	Cwd         string         `json:"cwd"`
	Required    bool           `json:"required"`
	Terms       receipt.Terms  `json:"terms"`
	Environment []string       `json:"environment"`
	Tests       *receipt.Tests `json:"tests"`
	Remarks     []Remark       `json:"remarks"`
}

// An Override is evidence that the author of an attestation has set aside. Kind is unverified or dropped_check.
type Override = intoto.Override

// CheckAttestation needs no session. It accepts a statement only if that is for HEAD's tree, no tracked file has
// been edited, and it has the required checks on their terms. It cannot tell whether the statement is true.
func (p *Project) CheckAttestation(ctx context.Context, request AttestationRequest) (_ *Attestation, err error) {
	statement, err := intoto.Read(request.Statement)
	if err != nil {
		return nil, err
	}
	commit, tree, err := headOf(ctx, p.place)
	if err != nil {
		return nil, err
	}
	policies, err := p.policies(ctx, commit, request.Policy)
	if err != nil {
		return nil, err
	}
	demand := intoto.Demand{Tree: tree, Project: repo.Folder(p.Dir()), Policies: policies, Strict: request.Strict}
	judged := &Attestation{
		Tree: statement.Tree(), Checks: []AttestedCheck{}, Overrides: statement.Predicate.Work.Overrides,
		Problems: orEmpty(slices.Concat(statement.Unmet(demand), p.editsSinceHead(ctx))),
	}
	for _, check := range statement.Checks() {
		judged.Checks = append(judged.Checks, attestedCheck(check))
	}
	return judged, nil
}

// policies has both HEAD's config and the work tree's, so that neither can waive what the other requires.
func (p *Project) policies(ctx context.Context, head, ref string) ([]config.Config, error) {
	if ref != "" {
		named, err := config.At(ctx, p.place, ref)
		return []config.Config{named}, err
	}
	present, err := config.Load(p.place)
	if err != nil {
		return nil, err
	}
	committed, err := config.At(ctx, p.place, head)
	return []config.Config{committed, present}, err
}

// editsSinceHead keeps a pass from being taken for one of other files. Untracked ones do not count, since
// the statement and its signature have to lie somewhere.
func (p *Project) editsSinceHead(ctx context.Context) []fault.Diagnostic {
	paths, err := repo.Edited(ctx, p.Dir(), place.StoreName)
	switch {
	case err != nil:
		return []fault.Diagnostic{fault.Problem(fault.NotCommitted, "the files here cannot be compared with HEAD: %s", receipt.Mask(err.Error()))}
	case len(paths) > 0:
		return []fault.Diagnostic{fault.Problem(fault.NotCommitted, "it says nothing of the edits here that HEAD does not have: %s", receipt.Mask(model.NameSome(paths, len(paths))))}
	}
	return nil
}

func attestedCheck(c intoto.Check) AttestedCheck {
	attested := AttestedCheck{
		Argv: c.Argv, Cwd: c.Cwd, Required: c.Required, Terms: c.Terms, Environment: orEmpty(c.Environment), Tests: c.Tests, Remarks: []Remark{},
	}
	for _, r := range c.Remarks {
		attested.Remarks = append(attested.Remarks, Remark{
			Code: RemarkCode(r.Code), Seen: r.Seen, Tests: r.Tests, FailedIn: r.FailedIn, Files: r.Files, Program: r.Program,
		})
	}
	return attested
}
