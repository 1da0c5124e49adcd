package chat

import (
	"cmp"
	"context"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// maxPrompt is how many bytes of a prompt are kept.
const maxPrompt = 500

// Prompted notes that the user has spoken, in a project that has opted in. request is empty if the prompt
// asked for nothing. The first call also fingerprints the files, until ctx ends. It creates no session.
func Prompted(ctx context.Context, s *state.Session, request string) error {
	if !OptedIn(s) {
		return nil
	}
	if err := RefuseLinks(s); err != nil {
		return err
	}
	for _, path := range s.Store.ChatFacts().Expired() {
		_ = s.Store.Disk.Remove(path)
	}
	request = input.Clip(request, maxPrompt)
	loaded, err := s.Store.Load()
	switch {
	case fault.Has(err, fault.StateAbsent):
		return saveOpening(ctx, s, request)
	case err != nil:
		return err
	case isComplete(loaded.Opening, request):
		return nil
	}
	opening := loaded.Opening
	if opening == nil {
		opening = openingNow(ctx, s)
		opening.BeforeAgent = loaded.Counters.Receipts == 0 && len(loaded.Items) == 0
	}
	t, err := s.Store.Begin(context.WithoutCancel(ctx), HookWrite())
	if err != nil {
		return err
	}
	defer t.End()
	t.Opening = new(*cmp.Or(t.Opening, opening)) // another write may have come first
	t.Opening.Prompt = cmp.Or(t.Opening.Prompt, request)
	t.Did("noted the first prompt") // without its words, because reports quote the history
	_, err = t.Commit()
	return err
}

// isComplete reports whether a request has nothing to add to an opening.
func isComplete(opening *model.Opening, request string) bool {
	return opening != nil && (opening.Prompt != "" || request == "")
}

// saveOpening stores the opening of a chat that has no session. The prompt is saved first,
// because the look at the files may take all of the hook's time.
func saveOpening(ctx context.Context, s *state.Session, request string) error {
	facts := s.Store.ChatFacts()
	opening := SavedOpening(s)
	if isComplete(opening, request) {
		return nil
	}
	if opening == nil {
		if err := facts.Put(model.Opening{At: s.Store.Now().UTC(), Prompt: request}, store.Openings, s.ID()); err != nil {
			return err
		}
		opening = openingNow(ctx, s)
		opening.BeforeAgent = true
	}
	opening.Prompt = request
	return facts.Put(opening, store.Openings, s.ID())
}

// SavedOpening returns the opening of a chat that has no session yet, or nil.
func SavedOpening(s *state.Session) *model.Opening {
	for _, opening := range store.Recall[model.Opening](s.Store.ChatFacts(), store.Openings, s.ID()) {
		return &opening
	}
	return nil
}

// OpeningFor returns the opening for a session that is about to be created. It is nil unless the project has opted in.
func OpeningFor(ctx context.Context, s *state.Session) *model.Opening {
	if !OptedIn(s) || s.Exists() {
		return nil
	}
	if opening := SavedOpening(s); opening != nil {
		return opening
	}
	return openingNow(ctx, s)
}

func openingNow(ctx context.Context, s *state.Session) *model.Opening {
	opening := &model.Opening{At: s.Store.Now().UTC()}
	// Under a global install a chat may begin anywhere, such as in the home folder, which must not be walked.
	if project := s.Store.Place.Project(); project.IsRepository() || len(project.OwnHosts()) > 0 {
		opening.Moment = MomentNow(ctx, s)
	}
	return opening
}

// MomentNow fingerprints the files of a session's project, until ctx ends.
func MomentNow(ctx context.Context, s *state.Session) receipt.Moment {
	look := state.NewLook(s.Store.Place, s.Files(s.Store.Place, false))
	return look.Files.Moment(ctx, look.Config.Ignore)
}

// Changes are what has happened to the project since a session began.
type Changes struct {
	Branch string `json:"branch"`
	// Commits has the short hash and the subject of the newest commits. CommitCount counts them all.
	Commits     []string `json:"commits"`
	CommitCount int      `json:"commit_count"`
	// Paths are the first files that differ, and PathCount counts them all. It is nil if the files could not be compared.
	Paths     []string `json:"changed_paths"`
	PathCount *int     `json:"changed_count"`
}

// ChangesSince compares the project with how it was at an opening. It returns nil if nothing is known of that.
func ChangesSince(ctx context.Context, look state.Look, opening *model.Opening) *Changes {
	const namedCommits = 10
	if opening == nil || opening.Fingerprint == "" && opening.GitHead == "" {
		return nil
	}
	branch, commits := look.Files.Commits(ctx, opening.Moment)
	changes := &Changes{Branch: branch, Commits: model.OrEmpty(model.First(commits, namedCommits)), CommitCount: len(commits), Paths: []string{}}
	if drift, err := look.Drift(ctx, opening.Receipt()); err == nil && drift.IsNamed() {
		changes.PathCount = new(len(drift.Paths))
		changes.Paths = model.OrEmpty(receipt.MaskedPaths(drift.Paths))
	}
	return changes
}
