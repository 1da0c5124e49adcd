package judge

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/model"
)

// A Note keeps what a summary would lose.
type Note struct {
	ID   string         `json:"note_id"`
	Kind model.NoteKind `json:"kind"`
	Text string         `json:"text"`
	// About is nil unless the note is bound to files. Changed means that one of those has changed since.
	About   *NoteFiles `json:"about,omitempty"`
	Changed bool       `json:"changed,omitempty"`
}

// NoteFiles are the files and folders that a note is about, and those of them that have changed since.
type NoteFiles struct {
	Paths        []string `json:"paths"`
	ChangedPaths []string `json:"changed_paths"`
}

// DescribeNote compares a stored note with the files that it is about. Without a binder, it marks no change.
func DescribeNote(ctx context.Context, stored model.Note, binder *notebook.Binder) Note {
	note := Note{ID: stored.ID, Kind: stored.Kind, Text: stored.Text}
	if stored.About == nil {
		return note
	}
	note.About = &NoteFiles{ChangedPaths: []string{}}
	for _, subject := range stored.About {
		note.About.Paths = append(note.About.Paths, receipt.Mask(subject.Path))
	}
	if binder != nil {
		for _, path := range binder.Changed(ctx, stored.About) {
			note.About.ChangedPaths = append(note.About.ChangedPaths, receipt.Mask(path))
		}
	}
	note.Changed = len(note.About.ChangedPaths) > 0
	return note
}

// Guidance is what the repository has to tell every session. It changes no status and closes no gate.
type Guidance struct {
	// PolicyChange says how the project's config differs from HEAD's, if it does.
	PolicyChange *fault.Diagnostic `json:"policy_change,omitempty"`
	// ProjectRules come from the repository and not from the user. The newest comes first.
	ProjectRules []Note `json:"project_rules,omitempty"`
	// OtherProjectNotes counts the project's notes that are not rules, and UnreadProjectNotes the files that do not parse.
	OtherProjectNotes  int `json:"other_project_notes,omitempty"`
	UnreadProjectNotes int `json:"unread_project_notes,omitempty"`
}

// ReadGuidance returns the guidance for a session that need not exist.
func ReadGuidance(ctx context.Context, s *state.Session) (guidance Guidance) {
	policyChange := askPolicyChange(ctx, s)
	guidance.addProjectNotes(ctx, s, s.Project().Binder())
	guidance.PolicyChange = <-policyChange
	return guidance
}

// askPolicyChange compares the config with HEAD's in the background, so that Git works while the caller looks at the files.
func askPolicyChange(ctx context.Context, s *state.Session) <-chan *fault.Diagnostic {
	answer := make(chan *fault.Diagnostic, 1)
	go func() {
		defer close(answer)
		if s.Rules.Repository {
			answer <- config.ChangeFromHead(ctx, s.Store.Place.Project())
		}
	}()
	return answer
}

func (g *Guidance) addProjectNotes(ctx context.Context, s *state.Session, binder *notebook.Binder) {
	if !s.Rules.Repository {
		return
	}
	notes, problems := notebook.Read(ctx, s.Store.Place.Project())
	g.UnreadProjectNotes = len(problems)
	slices.SortStableFunc(notes, func(a, b model.Note) int { return b.At.Compare(a.At) })
	isTold := map[string]bool{} // two branches may each have brought the same rule
	for _, note := range notes {
		switch {
		case note.Kind != model.Rule:
			g.OtherProjectNotes++
		case !isTold[note.Text] || note.About != nil:
			isTold[note.Text] = true
			g.ProjectRules = append(g.ProjectRules, DescribeNote(ctx, note, binder))
		}
	}
}
