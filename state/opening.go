package state

import (
	"cmp"
	"context"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// maxPrompt is how many bytes of a prompt are kept.
const maxPrompt = 500

// hookWait is how long a hook's write waits for the lock.
const hookWait = time.Second

// Prompted notes that the user has spoken, in a project that has opted in. The first time, it looks at
// the files until ctx ends. request is empty if the prompt was none. It creates no session.
func (s *Session) Prompted(ctx context.Context, request string) (err error) {
	if err := s.mayWriteUnasked(); err != nil || !s.OptedIn() {
		return err
	}
	for _, path := range s.store.ExpiredChats() {
		_ = s.store.Disk.Remove(path)
	}
	request = receipt.Mask(strings.TrimSpace(request))
	request = strings.ToValidUTF8(request[:min(len(request), maxPrompt)], "")
	loaded, err := s.store.Load()
	switch {
	case fault.Has(err, fault.StateAbsent):
		return s.openChat(ctx, request)
	case err != nil:
		return err
	case loaded.Opening != nil && (loaded.Opening.Prompt != "" || request == ""):
		return nil
	}
	opening := loaded.Opening
	if opening == nil {
		opening = s.openingNow(ctx, s.newJudge(loaded.Place, s.look(loaded.Place, false)))
		opening.BeforeAgent = loaded.Counters.Receipts == 0 && len(loaded.Items) == 0
	}
	t, err := s.store.Begin(context.WithoutCancel(ctx), store.Write{Operation: "hook", Wait: hookWait})
	if err != nil {
		return err
	}
	defer t.End()
	t.Opening = new(*cmp.Or(t.Opening, opening)) // another write may have come first
	t.Opening.Prompt = cmp.Or(t.Opening.Prompt, request)
	t.Did("noted the first prompt") // and not its words, which reports must not have
	_, err = t.Commit()
	return err
}

func (s *Session) mayWriteUnasked() error {
	if err := place.RefuseLinks(s.store.Place); err != nil && s.OptedIn() {
		return fault.CannotWrite(err)
	}
	return nil
}

// openChat keeps the prompt before it looks at the files, which may take all of the time that there is.
func (s *Session) openChat(ctx context.Context, request string) error {
	opening := s.chatOpening()
	if opening != nil && (opening.Prompt != "" || request == "") {
		return nil
	}
	if opening == nil {
		if err := s.store.Jot(model.Opening{At: s.store.Now().UTC(), Prompt: request}, store.Openings, s.ID()); err != nil {
			return fault.CannotWrite(err)
		}
		opening = s.openingNow(ctx, s.newJudge(s.store.Place, s.look(s.store.Place, false)))
		opening.BeforeAgent = true
	}
	opening.Prompt = request
	if err := s.store.Jot(opening, store.Openings, s.ID()); err != nil {
		return fault.CannotWrite(err)
	}
	return nil
}

func (s *Session) chatOpening() *model.Opening {
	for _, opening := range store.Jotted[model.Opening](s.store, store.Openings, s.ID()) {
		return &opening
	}
	return nil
}

func (s *Session) openingNow(ctx context.Context, j *judge) *model.Opening {
	return &model.Opening{At: s.store.Now().UTC(), Moment: j.files.Moment(ctx, j.config.Ignore)}
}

// openingIfNew returns the opening for a session that is about to be created in a project that has opted
// in, and otherwise nil.
func (s *Session) openingIfNew(ctx context.Context, j *judge) *model.Opening {
	if !s.OptedIn() || place.Exists(s.store.Path(place.CurrentName)) {
		return nil
	}
	if opening := s.chatOpening(); opening != nil {
		return opening
	}
	return s.openingNow(ctx, j)
}

// beginUnasked begins a write for which nobody has run init.
func (s *Session) beginUnasked(ctx context.Context, w store.Write, opening *model.Opening) (*store.Transaction, error) {
	t, err := s.store.BeginOrCreate(ctx, w)
	if err == nil && t.IsNew() {
		t.Identity = model.Identity{SessionID: s.ID(), CreatedAt: t.Event.At, Owner: s.store.Place.Owner()}
		t.Opening = cmp.Or(opening, &model.Opening{At: t.Event.At})
		t.Opening.Unasked = true
	}
	return t, err
}

// Changes are what has happened to the project since a session began.
type Changes struct {
	Branch string `json:"branch"`
	// Commits has the short hash and the subject of the newest of CommitCount.
	Commits     []string `json:"commits"`
	CommitCount int      `json:"commit_count"`
	// Paths are the first of PathCount files that differ. That is nil if they could not be compared.
	Paths     []string `json:"changed_paths"`
	PathCount *int     `json:"changed_count"`
}

func (j *judge) changesSince(ctx context.Context, opening *model.Opening) *Changes {
	const namedCommits = 10
	if opening == nil {
		return nil
	}
	changes := &Changes{Paths: []string{}}
	branch, commits := j.files.Commits(ctx, opening.Moment)
	if opening.GitHead == "" && opening.Fingerprint == "" {
		commits = nil // the hook ran out of time, so all of them would be listed
	}
	changes.Branch = branch
	changes.Commits = orEmpty(commits[:min(len(commits), namedCommits)])
	changes.CommitCount = len(commits)
	drift, err := j.drift(ctx, opening.Receipt())
	if err != nil || isUnnamed(drift) {
		return changes
	}
	changes.PathCount = new(len(drift.Paths))
	changes.Paths = orEmpty(shownPaths(drift.Paths))
	return changes
}
