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
	// Problems are its runs that failed and could not be recorded, or why the session cannot be read.
	Problems []fault.Diagnostic `json:"problems,omitempty"`
	// Met counts the checks that are FRESH there.
	Met int `json:"-"`
	// Assessment is the whole session, for its plan and its rules.
	Assessment *Assessment `json:"-"`

	isUnreadable bool
}

// readElsewhere judges the chat's sessions in other projects.
func readElsewhere(ctx context.Context, s *state.Session) (places []Elsewhere) {
	for _, other := range chat.Elsewhere(s) {
		loaded, err := other.Store.Load()
		if fault.IsAbsent(err) && !other.Store.HasKeptCopy() {
			continue
		}
		var r *Reading
		if err == nil {
			r, err = ReadLoaded(ctx, other, loaded, Options{})
		}
		if err != nil {
			places = append(places, unreadable(other, err))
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

// unreadable stands in for a session that cannot be read. It closes the gates, since it may hold a failure.
func unreadable(s *state.Session, why error) Elsewhere {
	return Elsewhere{
		Project: s.Project().Dir(), Checks: []Check{}, Problems: []fault.Diagnostic{fault.Problem(fault.Of(why).Code, "%v", why)},
		Assessment: &Assessment{Status: fault.StatusInvalid}, isUnreadable: true,
	}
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

// ReadWhole is Read for a chat, which may have sessions in other projects, and be a part of some work. Its session
// here need not exist then: the agent may have just begun or arrived, or stand in the folder above its repositories.
func ReadWhole(ctx context.Context, s *state.Session, options Options) (*Reading, error) {
	r, absent := Read(ctx, s, options)
	if absent != nil && !fault.Has(absent, fault.StateAbsent) {
		return nil, absent
	}
	places := readElsewhere(ctx, s)
	if absent != nil {
		if places == nil && (!chat.OptedIn(s) || s.Store.HasKeptCopy()) {
			return nil, absent
		}
		blank, err := chat.Blank(ctx, s)
		if err != nil {
			return nil, err
		}
		if r, err = ReadLoaded(ctx, s, blank, options); err != nil {
			return nil, err
		}
		hasWork := slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Ruling.IsOwed }) || r.earlierChats(ctx, s) != nil
		if places == nil && !hasWork && !options.MayBeBlank {
			return nil, absent
		}
		r.Changes = chat.ChangesSince(ctx, r.Judge.Look, s.Project().Dir(), chat.SavedOpening(s))
		r.standsAbove = places != nil && !blank.Place.Project().IsRepository()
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
