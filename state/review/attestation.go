package review

import (
	"context"
	"io"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/intoto"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// An Attestation is what a statement claims, and every reason not to accept it here.
type Attestation struct {
	Tree      string            `json:"tree"`
	Checks    []AttestedCheck   `json:"checks"`
	Overrides []intoto.Override `json:"overrides"`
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
	Remarks     []model.Remark `json:"remarks"`
}

// CheckAttestation accepts a statement from Attest only if it is for HEAD's tree, no tracked file has been edited, and
// it has the required checks on their terms. It needs no session. It cannot tell whether the statement is true.
func CheckAttestation(ctx context.Context, p *state.Project, from io.Reader, request judge.GateRequest) (*Attestation, error) {
	statement, err := intoto.Read(from)
	if err != nil {
		return nil, err
	}
	commit, tree, err := headOf(ctx, p.Place)
	if err != nil {
		return nil, err
	}
	policies, err := policiesFor(ctx, p, commit, request.Policy)
	if err != nil {
		return nil, err
	}
	demand := intoto.Demand{Tree: tree, Project: git.Folder(p.Dir()), Policies: policies, Strict: request.Strict}
	judged := &Attestation{
		Tree: statement.Tree(), Checks: []AttestedCheck{}, Overrides: statement.Predicate.Work.Overrides,
		Problems: model.OrEmpty(slices.Concat(statement.Unmet(demand), editsSince(ctx, p, commit))),
	}
	for _, c := range statement.Checks() {
		judged.Checks = append(judged.Checks, AttestedCheck{
			Argv: c.Argv, Cwd: c.Cwd, Required: c.Required, Terms: c.Terms, Tests: c.Tests,
			Environment: model.OrEmpty(c.Environment), Remarks: model.OrEmpty(c.Remarks),
		})
	}
	return judged, nil
}

// policiesFor returns the configs that a statement must satisfy. Without a ref, these are both HEAD's and the
// work tree's, so that neither can waive what the other requires.
func policiesFor(ctx context.Context, p *state.Project, head, ref string) ([]config.Config, error) {
	if ref != "" {
		named, err := config.At(ctx, p.Place, ref)
		return []config.Config{named}, err
	}
	present, err := config.Load(p.Place)
	if err != nil {
		return nil, err
	}
	committed, err := config.At(ctx, p.Place, head)
	return []config.Config{committed, present}, err
}

// editsSince reports tracked files that differ from HEAD, which the statement says nothing about.
// Untracked files do not count, because the statement and its signature have to lie somewhere.
func editsSince(ctx context.Context, p *state.Project, head string) []fault.Diagnostic {
	paths, err := p.Files().Edited(ctx, head)
	switch {
	case err != nil:
		return []fault.Diagnostic{fault.Problem(fault.NotCommitted, "the files here cannot be compared with HEAD: %s", receipt.Mask(err.Error()))}
	case len(paths) > 0:
		return []fault.Diagnostic{fault.Problem(fault.NotCommitted, "it says nothing of the edits here that HEAD does not have: %s", receipt.Mask(model.NameSome(paths, len(paths))))}
	}
	return nil
}
