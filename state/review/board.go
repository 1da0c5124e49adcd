package review

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// A Board is the overview: the sessions of every worktree of a repository, those that need a person first.
type Board struct {
	Sessions []BoardEntry `json:"sessions"`
	// Problems are the worktrees that are missing, or cannot be read.
	Problems []fault.Diagnostic `json:"-"`
}

// A BoardEntry is one session, judged against the files of its own worktree.
type BoardEntry struct {
	Listing
	// Worktree is the worktree's name for people, and Project is the absolute path of the project in it.
	Worktree string `json:"worktree"`
	Project  string `json:"project"`
	// Folder is the session's own, which adopt takes.
	Folder string `json:"folder"`
	Branch string `json:"branch"` // empty if HEAD is detached
	// Verdict is the worst of the checks that count, or NONE. A session with a problem is never FRESH.
	Verdict model.Verdict `json:"verdict"`
	// Needs are the reasons to look at it, the most pressing first.
	Needs     []Need           `json:"needs"`
	Questions []model.Question `json:"unresolved"`
	// Checks are those that count or are running.
	Checks []judge.Check `json:"checks"`
	// Report is nil for a session that cannot be read. Unless reports were asked for, it has only its Assessment.
	Report *Report `json:"-"`
}

// A Need is a reason for a person to look at a session; docs/reference/reports.md explains each.
type Need string

// The needs, the most pressing first.
const (
	needRepair   Need = "DAMAGED"
	needFix      Need = "FAILING"
	needAnswer   Need = "QUESTION"
	needTests    Need = Need(model.TestsWeakened)
	needPolicy   Need = "POLICY_CHANGED"
	needOverride Need = "OVERRIDE"
	needCheck    Need = "UNCHECKED"
)

// A BoardRequest says what a board is for.
type BoardRequest struct {
	// Own is the caller's session, or nil.
	Own *state.Session
	// ForOthers leaves out the users' prompts.
	ForOthers bool
	// WithReports gathers each session's past too.
	WithReports bool
}

// ReadBoard judges the sessions of every worktree. It looks at each worktree's files once, however many sessions it has.
func ReadBoard(ctx context.Context, p *state.Project, request BoardRequest) *Board {
	checkouts, problems := worktrees(ctx, p)
	entries := make([][]BoardEntry, len(checkouts))
	// Each look holds a whole listing in memory, so only a few are taken at a time.
	turns := make(chan struct{}, min(runtime.GOMAXPROCS(0), 4))
	var judging sync.WaitGroup
	for i, c := range checkouts {
		judging.Go(func() {
			turns <- struct{}{}
			entries[i] = c.entries(ctx, request)
			<-turns
		})
	}
	judging.Wait()
	board := &Board{Sessions: model.OrEmpty(slices.Concat(entries...)), Problems: problems}
	for i := range board.Sessions {
		if entry := &board.Sessions[i]; entry.GoalIsPrompt && request.ForOthers {
			entry.Goal = ""
			entry.GoalIsPrompt = false
		}
	}
	slices.SortStableFunc(board.Sessions, func(a, b BoardEntry) int {
		return cmp.Or(a.urgency()-b.urgency(), newestFirst(a.Listing, b.Listing))
	})
	return board
}

// urgency is lowest for the session that needs a person most.
func (e BoardEntry) urgency() int {
	order := []Need{needRepair, needFix, needAnswer, needTests, needPolicy, needOverride, needCheck}
	if len(e.Needs) == 0 {
		return len(order)
	}
	return slices.Index(order, e.Needs[0])
}

func (c checkout) entries(ctx context.Context, request BoardRequest) (entries []BoardEntry) {
	// Every state is loaded before the look at the files, so that no pass is judged by files from before it ran.
	var states []*store.State
	for _, id := range c.project.Place.SessionIDs() {
		listing := Listing{ID: id, Status: fault.StatusOK, Current: c.isOwn && request.Own != nil && id == request.Own.ID()}
		listing.LastActivity, _ = c.project.Session(id).Store.LastWritten()
		loaded := listing.load(c.project.Session(id))
		if listing.Status != fault.StatusAbsent {
			states = append(states, loaded)
			entries = append(entries, BoardEntry{
				Listing: listing, Worktree: c.name, Project: c.project.Dir(), Folder: c.project.Session(id).Dir(), Branch: c.branch,
				Verdict: model.Unknown, Needs: []Need{needRepair}, Questions: []model.Question{}, Checks: []judge.Check{},
			})
		}
	}
	if len(entries) == 0 {
		return nil
	}
	shared := judge.Options{Files: c.project.Files(), Index: work.ReadIndex(ctx, c.project)}
	latest := shared.Index.Latest(ctx)
	answers := askGitWhenNeeded(ctx, c.project.Dir())
	policyChange := config.ChangeFromHead(ctx, c.project.Place)
	for i := range entries {
		entry, s := &entries[i], c.project.Session(entries[i].ID)
		if entry.Status != fault.StatusOK {
			if states[i] != nil {
				entry.describe(s, states[i], nil)
			}
			continue
		}
		reading, err := judge.ReadLoaded(ctx, s, states[i], shared)
		if err != nil {
			entry.refuse(err)
			continue
		}
		reading.PolicyChange = policyChange
		if entry.ID == latest {
			reading.RemarkOnLeftBehind(ctx)
		}
		entry.sumUp(s, reading)
		if c.project.Place.IsGone {
			entry.Needs = []Need{} // nothing can be fixed there
		}
		if request.WithReports {
			entry.Report, err = reportOn(ctx, s, reading, answers)
		}
		if err != nil {
			entry.refuse(err)
		}
	}
	return entries
}

func (e *BoardEntry) refuse(err error) {
	e.Listing.refuse(err)
	e.Verdict = model.Unknown
	e.Needs = []Need{needRepair}
}

func (e *BoardEntry) sumUp(s *state.Session, a *judge.Reading) {
	e.describe(s, a.Loaded, a.Evidence.Checks)
	// Another chat's result is on that chat's own row, unless it has taken the place of one of this chat's.
	own := *a.Assessment
	own.Checks = slices.DeleteFunc(slices.Clone(a.Checks), func(c judge.Check) bool {
		return c.From != "" && !c.Running && (c.Verdict == model.Failed || a.Loaded.Checks.Find(c.ID) == nil)
	})
	for i, check := range own.Checks {
		if check.From != "" {
			own.Checks[i].Remarks = []model.Remark{}
		}
	}
	e.Report = &Report{Assessment: &own}
	e.Questions = a.Questions
	var verdicts []model.Verdict
	for _, check := range own.Checks {
		if check.Counts {
			verdicts = append(verdicts, check.Verdict)
		}
		if check.Counts || check.Running {
			e.Checks = append(e.Checks, check)
		}
	}
	if len(a.Problems) > 0 {
		verdicts = append(verdicts, model.Unknown)
		e.Problem = a.Problems[0].Summary
	}
	if a.Status == fault.StatusInvalid {
		e.Status = fault.StatusInvalid
	}
	e.Verdict = rules.Worst(verdicts)
	e.Needs = needsOf(&own)
	ranLater := func(c judge.Check) bool { return c.StartedAt.After(a.Loaded.UpdatedAt) }
	if presence := a.Loaded.Presence; presence != nil && presence.HasChanged && len(a.Loaded.Checks) == 0 && !slices.ContainsFunc(a.Checks, ranLater) {
		e.Needs = append(e.Needs, needCheck)
	}
}

func needsOf(a *judge.Assessment) []Need {
	needs := []Need{}
	add := func(need Need, applies bool) {
		if applies {
			needs = append(needs, need)
		}
	}
	add(needRepair, len(a.Problems) > 0)
	add(needFix, slices.ContainsFunc(a.Checks, func(c judge.Check) bool { return c.Counts && (c.Verdict == model.Failed || c.Ruling.ShowsFailure()) }))
	add(needAnswer, len(a.Questions) > 0 || a.Counts[model.Blocked] > 0)
	add(needTests, slices.ContainsFunc(a.Checks, func(c judge.Check) bool { return c.HasRemark(model.TestsWeakened) }))
	add(needPolicy, a.PolicyChange != nil)
	add(needOverride, slices.ContainsFunc(a.Items, func(it judge.Item) bool { return it.Unverified != "" || len(it.DroppedChecks) > 0 }))
	return needs
}
