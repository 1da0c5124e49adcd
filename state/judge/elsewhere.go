package judge

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// An Elsewhere is a chat's session in another project than the one that was asked about.
type Elsewhere struct {
	// Project is the absolute path of that project.
	Project string `json:"project"`
	// Checks are those that devstate check asks for there, and that are not FRESH.
	Checks []Check `json:"checks"`
	// Problems are its runs that failed and could not be recorded.
	Problems []fault.Diagnostic `json:"problems,omitempty"`
	// Met counts the checks that are FRESH there.
	Met int `json:"-"`
	// Assessment is the whole session, for its plan and its rules.
	Assessment *Assessment `json:"-"`
}

// readElsewhere judges the chat's sessions in other projects.
func readElsewhere(ctx context.Context, s *state.Session) (places []Elsewhere) {
	for _, other := range chat.Elsewhere(s) {
		loaded, err := other.Store.Load()
		if err != nil {
			continue
		}
		r, err := ReadLoaded(ctx, other, loaded, Options{})
		if err != nil {
			continue
		}
		r.addMessages()
		gate := newGate(r.At, r.Evidence, r.Checks, rules.ForCheck)
		problems := slices.DeleteFunc(slices.Clone(r.Problems), func(p fault.Diagnostic) bool { return p.Code != fault.RunUnrecorded })
		places = append(places, Elsewhere{
			Project: other.Project().Dir(), Checks: gate.Checks, Problems: problems, Met: len(gate.Met), Assessment: r.Assessment,
		})
	}
	return places
}

// closingElsewhere returns the places that close a gate here, each with only the checks that do so.
func closingElsewhere(places []Elsewhere, closes func(Check) bool) (closing []Elsewhere) {
	for _, place := range places {
		place.Checks = slices.DeleteFunc(slices.Clone(place.Checks), func(c Check) bool { return !closes(c) })
		if len(place.Checks)+len(place.Problems) > 0 {
			closing = append(closing, place)
		}
	}
	return closing
}

func stillFails(c Check) bool { return c.Ruling.StillFails() }

// FailuresElsewhere returns the places in which the chat has a failure. Those close its gates here too.
func FailuresElsewhere(ctx context.Context, s *state.Session) []Elsewhere {
	return closingElsewhere(readElsewhere(ctx, s), stillFails)
}

// readChat is Read for a session that may be one of several of a chat. If the chat has others, the session here
// need not exist: the agent may have just arrived, or stand in the folder above its repositories.
func readChat(ctx context.Context, s *state.Session, options Options) (*Reading, error) {
	r, err := Read(ctx, s, options)
	if err != nil && !fault.Has(err, fault.StateAbsent) {
		return nil, err
	}
	places := readElsewhere(ctx, s)
	if err != nil {
		if places == nil {
			return nil, err
		}
		blank, err := s.Store.LoadOrBlank()
		if err != nil {
			return nil, err
		}
		blank.SessionID = s.ID()
		blank.Opening = chat.SavedOpening(s)
		r = assess(ctx, s, New(s, blank.Place, s.Files(blank.Place, false)), blank)
		r.standsAbove = !blank.Place.Project().IsRepository()
	}
	r.Elsewhere = places
	for _, place := range places {
		r.inherit(place.Assessment)
	}
	return r, nil
}

// inherit takes over what the chat has declared elsewhere and that holds wherever it goes: its goal, its next action, and the user's rules.
func (a *Assessment) inherit(other *Assessment) {
	if a.Goal == "" || a.GoalIsPrompt && other.Goal != "" && !other.GoalIsPrompt {
		a.Goal, a.GoalIsPrompt = other.Goal, other.GoalIsPrompt
	}
	a.NextAction = cmp.Or(a.NextAction, other.NextAction)
	for _, note := range other.Notes {
		if note.Kind == model.Rule && !slices.ContainsFunc(a.Notes, func(own Note) bool { return own.Text == note.Text }) {
			a.Notes = append(a.Notes, Note{Kind: note.Kind, Text: note.Text})
		}
	}
}
