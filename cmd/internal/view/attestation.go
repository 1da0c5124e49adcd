package view

import (
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/review"
)

// Attestation is the answer of check --attestation. Every text in the statement is untrusted.
func Attestation(a *review.Attestation) string {
	var p plain.Page
	if len(a.Problems) > 0 {
		p.Line("The attestation does not hold here:")
		for _, problem := range a.Problems {
			p.Line("  %s", plain.OneLine(problem.Summary))
		}
		return p.String()
	}
	p.Line("The attestation is for HEAD's tree %.12s. On its author's word, these passed:", a.Tree)
	for _, c := range a.Checks {
		qualifiers := plain.Joined("; ",
			remarks(judge.Check{Remarks: c.Remarks, Required: c.Required, Terms: c.Terms}), plain.Labelled("with ", shellword.Join(c.Environment)))
		p.Line("  %s", plain.OneLine(plain.Joined(": ", commandOf(c.Argv, c.Cwd, plainText), testCounts(c.Tests))+plain.Enclosed(" [", qualifiers, "]")))
	}
	for _, override := range a.Overrides {
		p.Line("Override: %s", plain.OneLine(plain.Joined(" was marked done unverified: ", override.ItemID, override.Summary)))
	}
	return p.String()
}
