package state

import (
	"context"
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Guidance is what the repository has to tell every session. It changes no status and closes no gate.
type Guidance struct {
	// PolicyChange says how the project's config differs from HEAD's, if it does.
	PolicyChange *fault.Diagnostic `json:"policy_change,omitempty"`
	// ProjectRules are the repository's text, and not the user's. The newest comes first.
	ProjectRules []Note `json:"project_rules,omitempty"`
	// OtherProjectNotes counts the project's notes of other kinds, and UnreadProjectNotes the files that are none.
	OtherProjectNotes  int `json:"other_project_notes,omitempty"`
	UnreadProjectNotes int `json:"unread_project_notes,omitempty"`
}

// Guidance needs no session that exists. An Assessment has it too.
func (s *Session) Guidance(ctx context.Context) Guidance {
	policyChange := askPolicyChange(ctx, s.store.Place)
	guidance := projectNotes(ctx, s.store.Place, s.project().binder())
	guidance.PolicyChange = <-policyChange
	return guidance
}

// askPolicyChange lets Git answer while the caller looks at the files. Callers of DEV_STATE 1.1 get no guidance.
func askPolicyChange(ctx context.Context, where place.Place) <-chan *fault.Diagnostic {
	answer := make(chan *fault.Diagnostic, 1)
	go func() {
		defer close(answer)
		if where.Native() {
			answer <- config.ChangeFromHead(ctx, where.Project())
		}
	}()
	return answer
}

func projectNotes(ctx context.Context, where place.Place, binder *notebook.Binder) (guidance Guidance) {
	if !where.Native() {
		return guidance
	}
	notes, problems := notebook.Read(ctx, where.Project())
	guidance.UnreadProjectNotes = len(problems)
	slices.SortStableFunc(notes, func(a, b model.Note) int { return b.At.Compare(a.At) })
	isTold := map[string]bool{} // two branches may each have brought the same rule
	for _, note := range notes {
		switch {
		case note.Kind != Rule:
			guidance.OtherProjectNotes++
		case !isTold[note.Text] || note.About != nil:
			isTold[note.Text] = true
			guidance.ProjectRules = append(guidance.ProjectRules, shownNote(ctx, note, binder))
		}
	}
	return guidance
}
