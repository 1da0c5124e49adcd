package judge

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// MaxReloads limits how often a reader starts again because a writer has changed the session meanwhile.
const MaxReloads = 4

// Options say how a session is to be judged. The zero value is the usual way.
type Options struct {
	// EveryByte reads all files, instead of trusting those whose metadata is unchanged.
	EveryByte bool
	// Policy, if set, takes the place of the project's config.
	Policy *config.Config
	// MayBeBlank makes ReadWhole take a session that does not exist for an empty one.
	MayBeBlank bool
	// Index, if set, is shared by several sessions.
	Index *work.Index
	// Files, if set, is a look that several sessions share. It must have begun after their states were loaded.
	Files *receipt.Project
}

// A Reading is an assessment together with what it was made from, for an operation that goes on from there.
type Reading struct {
	*Assessment
	Loaded   *store.State
	Judge    *Judge
	Evidence rules.Evidence
	// standsAbove means that the caller is in no repository and has no session there, so all its work is elsewhere.
	standsAbove bool
}

// Status judges every claim against the files as they are now. What it cannot judge before ctx ends is UNKNOWN.
// With full, the assessment also has the stored state.
func Status(ctx context.Context, s *state.Session, full bool) (*Assessment, error) {
	r, err := ReadWhole(ctx, s, Options{})
	if err != nil {
		return nil, err
	}
	r.Renewal = r.Evidence.Renewal(rules.ForStatus)
	r.Words = chat.WordsOf(s)
	r.addProjectNotes(ctx, s, r.Judge.binder())
	r.addMessages()
	r.Earlier = r.earlierChats(ctx, s)
	if set := r.Loaded.NextSet; set != nil {
		commits, _ := git.CommitsMadeHere(ctx, s.Project().Dir(), set.GitHead, set.At)
		r.SinceNext = &Since{At: set.At, Commits: len(commits), Runs: r.Loaded.Counters.Receipts - set.Runs}
	}
	if full {
		r.State = r.Loaded.Bytes
	}
	return r.Assessment, nil
}

// Read loads a session and judges it. It leaves out the renewal and the project's notes.
func Read(ctx context.Context, s *state.Session, options Options) (*Reading, error) {
	policyChange := askPolicyChange(ctx, s)
	loaded, err := s.Store.Load()
	if err != nil {
		return nil, err
	}
	r, err := ReadLoaded(ctx, s, loaded, options)
	if err != nil {
		return nil, err
	}
	r.Changes = chat.ChangesSince(ctx, r.Judge.Look, r.Loaded.Place.Project().Root, r.Loaded.Opening)
	r.PolicyChange = <-policyChange
	return r, nil
}

// ReadLoaded judges a state that the caller has loaded. It asks Git nothing beyond the list of files.
func ReadLoaded(ctx context.Context, s *state.Session, loaded *store.State, options Options) (*Reading, error) {
	for tries := 1; ; tries++ {
		// The look at the files comes after the load, so that no pass is judged by files from before it ran.
		if options.Files == nil || tries > 1 {
			options.Files = s.Files(loaded.Place, options.EveryByte)
		}
		j := New(s, loaded.Place, options.Files)
		if options.Policy != nil {
			j.Config, j.ConfigErr = *options.Policy, nil
		}
		if options.Index != nil {
			j.Index = func(context.Context) *work.Index { return options.Index }
		}
		if tries == MaxReloads {
			j.isLive = j.store.WasLive // this is the last try, so a run that ends meanwhile counts as running
		}
		r := assess(ctx, s, j, loaded)
		// In a state that was loaded a moment ago, a run that has just ended looks interrupted,
		// and a receipt that gc has just removed looks lost.
		if tries == MaxReloads || r.Status != fault.StatusInvalid && !r.showsInterruption() {
			return r, nil
		}
		newer, err := s.Store.Load()
		if err != nil {
			return nil, err
		}
		if newer.Revision == loaded.Revision {
			return r, nil
		}
		loaded = newer
	}
}

func (a *Assessment) showsInterruption() bool {
	return slices.ContainsFunc(a.Checks, func(c Check) bool { return c.Cause == rules.Interrupted }) ||
		slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Result == "" && !e.Running })
}

// A Chat is what is known of a hands-free conversation that has no session yet.
type Chat struct {
	// Words are the user's, or nil. FirstRequest is all that release 2 has kept of them.
	Words        *chat.Words
	FirstRequest string
	// Changes is nil if no prompt has been seen.
	Changes *chat.Changes
	// Unrecorded are captured runs for which no session could be created.
	Unrecorded []fault.Diagnostic
}

// ReadChat returns nil unless the project has opted in.
func ReadChat(ctx context.Context, s *state.Session) *Chat {
	if !chat.OptedIn(s) {
		return nil
	}
	failed, harmless := chat.Unrecorded(s).Describe()
	known := &Chat{Words: chat.WordsOf(s), Unrecorded: slices.Concat(failed, harmless)}
	if opening := chat.SavedOpening(s); opening != nil {
		known.FirstRequest = opening.Prompt
		known.Changes = chat.ChangesSince(ctx, state.NewLook(s.Store.Place, s.Files(s.Store.Place, false)), s.Project().Dir(), opening)
	}
	return known
}

// Glance judges the checks alone, for a line that is asked for all day. It is nil if there is no work here.
// index may be nil.
func Glance(ctx context.Context, s *state.Session, index *work.Index) *Assessment {
	loaded, err := s.Store.Load()
	if err != nil {
		loaded, err = chat.Blank(ctx, s)
	}
	if err != nil {
		return &Assessment{Status: fault.StatusInvalid}
	}
	r, err := ReadLoaded(ctx, s, loaded, Options{Index: index})
	if err != nil || len(r.Checks) == 0 && loaded.Generation == 0 {
		return nil
	}
	r.Elsewhere = readElsewhere(ctx, s)
	return r.Assessment
}
