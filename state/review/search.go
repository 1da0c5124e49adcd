package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A FoundNote is a note with its origin.
type FoundNote struct {
	judge.Note
	// Origin is "project" or "session". Worktree is empty for a session of the caller's own.
	Origin    string    `json:"origin"`
	SessionID string    `json:"task_id,omitempty"`
	Worktree  string    `json:"worktree,omitempty"`
	At        time.Time `json:"created_at"`
}

// FindNotes returns the notes that hold all of the words, newest first: the project's, and those of every
// session in every worktree. A file that cannot be read is listed among the problems, and the search goes on.
func FindNotes(ctx context.Context, p *state.Project, words []string) (found []FoundNote, problems []fault.Diagnostic) {
	s := search{words: strings.Fields(strings.ToLower(strings.Join(words, " "))), found: []FoundNote{}}
	checkouts, problems := worktrees(ctx, p)
	own, malformed := notebook.Read(ctx, p.Place)
	s.problems = slices.Concat(problems, malformed)
	s.take(ctx, own, p.Binder(), FoundNote{Origin: "project"})
	for _, checkout := range checkouts {
		s.takeSessions(ctx, checkout)
	}
	slices.SortStableFunc(s.found, func(a, b FoundNote) int { return b.At.Compare(a.At) })
	return s.found, s.problems
}

type search struct {
	words    []string
	found    []FoundNote
	problems []fault.Diagnostic
}

func (s *search) takeSessions(ctx context.Context, c checkout) {
	binder := c.project.Binder()
	for _, id := range c.project.Place.SessionIDs() {
		loaded, err := c.project.Session(id).Store.LoadUnbound()
		switch {
		case fault.Has(err, fault.StateAbsent):
		case err != nil:
			s.problems = append(s.problems, fault.Warning(fault.SessionSkipped, "session %s in %s is not read: %v", id, c.name, err))
		case c.isOwn:
			s.take(ctx, loaded.Notes, binder, FoundNote{Origin: "session", SessionID: id, At: loaded.CreatedAt})
		default:
			s.take(ctx, loaded.Notes, binder, FoundNote{Origin: "session", SessionID: id, At: loaded.CreatedAt, Worktree: c.name})
		}
	}
}

// take adds the notes that match. A note of format 1 has no time, and gets that of its origin.
func (s *search) take(ctx context.Context, notes []model.Note, binder *notebook.Binder, origin FoundNote) {
	for _, note := range slices.Backward(notes) {
		if s.matches(note) {
			found := origin
			found.Note = judge.DescribeNote(ctx, note, binder)
			found.At = cmp.Or(note.At, origin.At)
			s.found = append(s.found, found)
		}
	}
}

// matches looks in a note's text, kind and paths, in any letter case. An id must be given whole.
func (s *search) matches(note model.Note) bool {
	searched := string(note.Kind) + " " + note.Text
	for _, subject := range note.About {
		searched += " " + subject.Path
	}
	searched = strings.ToLower(searched)
	return !slices.ContainsFunc(s.words, func(word string) bool { return !strings.Contains(searched, word) && !strings.EqualFold(word, note.ID) })
}
