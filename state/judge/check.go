package judge

import (
	"path"
	"path/filepath"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A Check is a command with the verdict on its last run. If it has run with several sets of steering
// variables, it shows the last run of the set that has the worst verdict.
type Check struct {
	ID      string        `json:"check_id"`
	Argv    []string      `json:"argv"`
	Cwd     string        `json:"cwd"`
	Verdict model.Verdict `json:"verdict"`
	// Cause is why the check has that verdict, and Reason says so in words.
	Cause   rules.Cause `json:"-"`
	Reason  string      `json:"reason"`
	Running bool        `json:"running"`
	// From is the session that has the receipt, if that is another.
	From         string          `json:"from_session,omitempty"`
	ReceiptID    *string         `json:"receipt_id"`
	Result       *receipt.Result `json:"result"`
	ExitCode     *int            `json:"exit_code"`
	ChangedPaths []string        `json:"changed_paths"` // the first 100
	ChangedCount int             `json:"changed_count"`
	Tests        *receipt.Tests  `json:"tests"`

	// Messages are the lines of a failure's output that say what went wrong, and where. Only Status fills them in.
	Messages []string `json:"messages,omitempty"`

	ItemIDs  []string `json:"item_ids"`
	Required bool     `json:"required"`
	// Kind is test, lint, types, build or format. It is empty for any other command.
	Kind string `json:"kind"`
	// CoveredBy is the check that has since passed, and ran all that this one ran.
	CoveredBy *string `json:"covered_by"`
	// Counts is false for a debugging run and for a covered check. Neither affects the status or a gate.
	Counts bool          `json:"counts"`
	Terms  receipt.Terms `json:"terms"`
	// Prose are the config's prose globs that were left out of the check's scope.
	Prose   []string       `json:"prose,omitempty"`
	Remarks []model.Remark `json:"remarks"`
	// Preexisting means that the check fails, and only in the way in which it did before the agent began.
	Preexisting bool `json:"preexisting"`
	// Replayed means that the tool took some of the result from its own cache.
	Replayed  bool      `json:"replayed"`
	StartedAt time.Time `json:"started_at,omitzero"`

	// Receipt is nil if there is none to rely on.
	Receipt *receipt.Receipt `json:"-"`
	// Rerun is how to make that run again.
	Rerun rules.Step `json:"-"`
	// Ruling is what all of the above was made from.
	Ruling *rules.Ruling `json:"-"`
}

// HasRemark reports whether the check has a remark with one of these codes.
func (c Check) HasRemark(codes ...model.RemarkCode) bool {
	return slices.ContainsFunc(c.Remarks, func(r model.Remark) bool { return slices.Contains(codes, r.Code) })
}

func (j *Judge) describeAll(evidence rules.Evidence) []Check {
	checks := make([]Check, len(evidence.Checks))
	for i, ruling := range evidence.Checks {
		checks[i] = j.describe(evidence, ruling)
	}
	remarkOnNarrowed(checks)
	return checks
}

func (j *Judge) describe(evidence rules.Evidence, ruling *rules.Ruling) Check {
	track, facts := ruling.Tracks()[ruling.Deciding], ruling.Facts[ruling.Deciding]
	c := Check{
		ID: ruling.ID, Argv: ruling.Argv, Cwd: ruling.Cwd, Terms: ruling.Terms, Kind: ruling.Kind(), Required: ruling.Required,
		Verdict: ruling.Verdict, Cause: ruling.Cause, Running: ruling.Running(), Preexisting: ruling.FailsOnlyAsBefore(),
		ItemIDs: model.OrEmpty(ruling.Duty.ItemIDs), Counts: ruling.Duty.Counts, ChangedPaths: []string{},
		Receipt: facts.Receipt, Rerun: evidence.Rerun(ruling, ruling.Deciding), Ruling: ruling,
	}
	if len(ruling.Duty.OpenTracks) == 0 {
		c.CoveredBy = &track.CoveredBy
	}
	if run := facts.Run; run != nil {
		c.ReceiptID = &run.ReceiptID
		c.StartedAt = run.StartedAt
		c.From = run.RunsIn
	}
	if r := facts.Receipt; r != nil {
		c.Result = &r.Result
		c.ExitCode = r.ExitCode
		c.Tests = r.Tests
		c.Prose = r.Prose
		c.Replayed = r.Cache.ReplayedBy != ""
	}
	switch {
	case c.Cause == rules.Distrusted:
		c.Result = &facts.Run.Result
	case c.Cause == rules.ChangedDuringRun:
		c.ChangedPaths = model.OrEmpty(facts.Receipt.Binding.ChangedPaths)
		c.ChangedCount = facts.Receipt.Binding.ChangedCount
	case c.Cause == rules.ChangedSince, c.Cause == rules.RunFailed && facts.Drift != nil:
		c.ChangedPaths = model.OrEmpty(receipt.MaskedPaths(facts.Drift.Paths))
		c.ChangedCount = len(facts.Drift.Paths)
	}
	c.Remarks = remarksOn(c, j.Files)
	remarkOnComparison(&c, evidence.Comparisons)
	c.Reason = checkReason(c, facts)
	return c
}

// remarksOn collects a check's remarks. files is nil if no file is looked at.
func remarksOn(c Check, files *receipt.Project) []model.Remark {
	remarks := []model.Remark{}
	// Only open tracks have turns of their own. A covered track has handed them to its cover.
	for _, position := range c.Ruling.Duty.OpenTracks {
		for _, turn := range c.Ruling.Tracks()[position].Turns {
			if !turn.IsProof() || c.Verdict == model.Fresh { // a proof holds only for the bytes that passed
				remarks = append(remarks, model.Remark{
					Code: model.RemarkCode(turn.Code), Seen: turn.Seen, Tests: turn.Tests, FailedIn: turn.Failure.ReceiptID, Files: turn.Files,
				})
			}
		}
	}
	if r := c.Receipt; r != nil && r.Binding != nil && c.Ruling.Tracks()[c.Ruling.Deciding].FlakyOn(r.Conditions()) {
		remarks = append(remarks, model.Remark{Code: model.Flaky})
	}
	if c.Replayed {
		remarks = append(remarks, model.Remark{Code: model.ResultReplayed, Program: c.Receipt.Cache.ReplayedBy})
	}
	if c.Receipt == nil || files == nil {
		return remarks
	}
	for _, program := range files.ChangedPrograms(c.Receipt) {
		if !slices.Contains(c.ChangedPaths, program) { // otherwise the verdict has said so already
			remarks = append(remarks, model.Remark{Code: model.ToolchainChanged, Program: path.Base(filepath.ToSlash(program))})
		}
	}
	return remarks
}

// addMessages reads the output of the first few failures that count.
func (r *Reading) addMessages() {
	left := 5
	for i, check := range r.Checks {
		if left > 0 && check.Counts && check.Receipt != nil && check.Receipt.ShowsFailure() {
			output, _ := r.Judge.Receipts.Output(check.Receipt)
			r.Checks[i].Messages = output.Messages(r.Loaded.Place.Project().Root)
			left--
		}
	}
}
