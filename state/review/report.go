// Package review reads sessions for people: the report, the board, the list of sessions, the log, single
// runs, the search for notes, and attestations. It writes nothing.
package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// The limits on what a report holds of a long session.
const (
	reportEvents       = 100
	reportRuns         = 2000 // shared among the checks
	reportRunsPerCheck = 40
	reportOutputs      = 40
	reportOutputBytes  = 8 << 10 // of each stream
)

// A Report is an assessment with the history that led to it, both read at the same generation.
type Report struct {
	*judge.Assessment
	// Timelines has one entry for each of the assessment's checks, by its id.
	Timelines map[string]*Timeline `json:"timelines"`
	// Events are the latest events, oldest first, and EventCount counts them all. Drops and DropCount are the same for drops.
	Events     []model.Event `json:"events"`
	EventCount int           `json:"event_count"`
	Drops      []model.Event `json:"drops"`
	DropCount  int           `json:"drop_count"`
	// Unreadable counts the history's damaged entries.
	Unreadable int `json:"unreadable"`
	// Commits are those of each item that has any, by its id and oldest first.
	Commits map[string][]Commit `json:"commits"`
	// Uncommitted are the first files that were tested as they are now, and differ from HEAD. UncommittedCount
	// counts them all. UncommittedProblem says why Git could not tell.
	Uncommitted        []string `json:"uncommitted_paths"`
	UncommittedCount   int      `json:"uncommitted_count"`
	UncommittedProblem string   `json:"uncommitted_problem,omitempty"`
	// Proofs are the session's own, oldest first.
	Proofs []model.Proof `json:"-"`
	// The rest is of the whole work. UncommittedProofs are those that belong to none of its commits.
	WorkCommits       []WorkCommit  `json:"work_commits,omitempty"`
	UncommittedProofs []model.Proof `json:"-"`
	OtherChats        []string      `json:"other_chats,omitempty"`
	ChatNotes         []ChatNote    `json:"other_chats_notes,omitempty"`
}

// A Timeline is a check's latest runs, oldest first. The counts are of all its runs.
type Timeline struct {
	Runs        []PastRun `json:"runs"`
	RunCount    int       `json:"run_count"`
	FailedCount int       `json:"failed_count"`
}

// A PastRun is one run of a check. Result is empty if it has none.
type PastRun struct {
	ReceiptID string         `json:"receipt_id"`
	StartedAt time.Time      `json:"started_at"`
	Result    receipt.Result `json:"result,omitempty"`
	// Session has the receipt, if that is another.
	Session string `json:"from_session,omitempty"`
	// Remark says how it failed, or why its pass proved nothing. A plain pass has none.
	Remark string `json:"remark,omitempty"`
	// Stdout and Stderr are the ends of the output, for some of the runs with a remark.
	Stdout string `json:"stdout,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	// OutputProblem says why a log is not there, as after gc.
	OutputProblem string `json:"output_problem,omitempty"`
	// Receipt is nil if it is gone or was edited.
	Receipt *receipt.Receipt `json:"-"`

	sha256 string
}

// ReadReport gathers all that a hand-over needs. What it takes from the history is limited, however long the history is.
func ReadReport(ctx context.Context, s *state.Session) (*Report, error) {
	reading, err := judge.ReadWhole(ctx, s, judge.Options{})
	if err != nil {
		return nil, err
	}
	reading.Elsewhere = nil // it names folders of this machine
	reading.RemarkOnLeftBehind(ctx)
	r, err := reportOn(ctx, s, reading, askGitWhenNeeded(ctx, reading.Loaded.Place.Project().Root))
	if err == nil {
		r.addWork(ctx, reading)
	}
	return r, err
}

func reportOn(ctx context.Context, s *state.Session, reading *judge.Reading, answers gitAnswers) (*Report, error) {
	a := reading.Assessment
	if a.GoalIsPrompt { // a report is for others, and the user did not write the prompt for them
		a.Goal = ""
		a.GoalIsPrompt = false
	}
	r := &Report{Assessment: a, Timelines: map[string]*Timeline{}, Events: []model.Event{}, Drops: []model.Event{}}
	for _, check := range a.Checks {
		r.Timelines[check.ID] = &Timeline{Runs: []PastRun{}}
	}
	if err := s.Store.ReadHistory(reading.Loaded.Document, r.add); err != nil && reading.Generation > 0 {
		return nil, err
	}
	r.describeRuns(s.Store)
	for _, check := range a.Checks {
		if check.From != "" && check.Receipt != nil {
			past := PastRun{ReceiptID: check.Receipt.ID, StartedAt: check.StartedAt, Result: check.Receipt.Result, Session: check.From}
			past.sha256 = check.Ruling.Facts[check.Ruling.Deciding].Run.SHA256
			theirs := s.Project().Session(check.From).Store
			past.readReceipt(theirs)
			if past.Remark != "" {
				past.readOutput(theirs)
			}
			timeline := r.Timelines[check.ID]
			timeline.Runs = append(timeline.Runs, past)
			timeline.RunCount++
			if past.Result.Failed() {
				timeline.FailedCount++
			}
		}
	}
	r.addCommits(ctx, reading, answers)
	return r, nil
}

func (r *Report) add(line format.Line) {
	if line.Record == nil {
		r.Unreadable++
		return
	}
	e := line.Event
	if t := r.Timelines[e.CheckID]; t != nil && e.ReceiptID != "" {
		t.add(e, min(reportRunsPerCheck, max(1, reportRuns/len(r.Checks))))
	}
	if e.ReceiptID != "" && e.Result == "" {
		return // the start of a run is not listed: its end, or the status, says more
	}
	r.Events = model.Last(append(r.Events, e), reportEvents)
	r.EventCount++
	if e.Operation == "drop" {
		r.Drops = model.Last(append(r.Drops, e), reportEvents)
		r.DropCount++
	}
}

// add records the start or the end of a run.
func (t *Timeline) add(e model.Event, limit int) {
	i := slices.IndexFunc(t.Runs, func(past PastRun) bool { return past.ReceiptID == e.ReceiptID })
	if i < 0 {
		t.Runs = model.Last(append(t.Runs, PastRun{ReceiptID: e.ReceiptID, StartedAt: e.At}), limit)
		t.RunCount++
		i = len(t.Runs) - 1
	}
	t.Runs[i].Result = e.Result
	t.Runs[i].sha256 = e.ReceiptSHA256
	if e.Result.Failed() {
		t.FailedCount++
	}
}

// describeRuns reads the receipts, and then the logs that matter most: those behind a present
// verdict first, and among equals the newest.
func (r *Report) describeRuns(s store.Store) {
	var deciding, earlier []*PastRun
	for _, t := range r.Timelines {
		for i := range t.Runs {
			past := &t.Runs[i]
			past.readReceipt(s)
			switch {
			case past.Receipt == nil || past.Remark == "":
			case i == len(t.Runs)-1:
				deciding = append(deciding, past)
			default:
				earlier = append(earlier, past)
			}
		}
	}
	newestFirst := func(a, b *PastRun) int { return model.ReceiptNumber(b.ReceiptID) - model.ReceiptNumber(a.ReceiptID) }
	slices.SortFunc(deciding, newestFirst)
	slices.SortFunc(earlier, newestFirst)
	for _, past := range model.First(slices.Concat(deciding, earlier), reportOutputs) {
		past.readOutput(s)
	}
}

func (past *PastRun) readReceipt(s store.Store) {
	if past.sha256 == "" || model.ReceiptNumber(past.ReceiptID) == 0 {
		return
	}
	r, err := s.ReadReceipt(past.ReceiptID, past.sha256)
	past.Receipt = r
	switch {
	case err != nil:
		past.OutputProblem = err.Error()
	case r.Result != receipt.Pass:
		past.Remark = cmp.Or(model.DescribeFailure(r), "no result")
	case r.Binding != nil && r.Binding.Before != r.Binding.After:
		past.Remark = "files changed during the run"
	case len(r.Doubts) > 0 && !r.Terms.TrustExit:
		past.Remark = "in doubt: " + r.Doubts[0].Reason
	}
}

func (past *PastRun) readOutput(s store.Store) {
	output, err := s.ReadOutput(past.Receipt)
	past.Stdout = endOf(output.Stdout)
	past.Stderr = endOf(output.Stderr)
	if err != nil {
		past.OutputProblem = err.Error()
	}
}

// endOf returns the end of a log, from the start of a line if possible.
func endOf(log []byte) string {
	if len(log) <= reportOutputBytes {
		return string(log)
	}
	end := log[len(log)-reportOutputBytes:]
	return "[devstate: earlier output left out]\n" + string(end[slices.Index(end[:len(end)/2], '\n')+1:])
}
