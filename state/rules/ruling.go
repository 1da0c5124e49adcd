package rules

import (
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A Ruling is a check with its duty and its verdict.
type Ruling struct {
	Standing
	Duty Duty
	// Deciding is the position of the track that gives the check its verdict: the worst of the open
	// tracks, and among equals the newest. For a covered check it is the newest.
	Deciding int
	Verdict  model.Verdict
	Cause    Cause
}

// Rule gives each check its duty and its verdict.
func Rule(items []model.Item, checks []Standing) []*Ruling {
	rulings := make([]*Ruling, len(checks))
	for i, duty := range Duties(items, checks) {
		c := &Ruling{Standing: checks[i], Duty: duty}
		rank := func(position int) int {
			verdict, _ := Decide(c.Facts[position])
			return slices.Index(Order(), verdict)
		}
		if len(duty.OpenTracks) > 0 {
			c.Deciding = slices.MinFunc(duty.OpenTracks, func(a, b int) int { return rank(a) - rank(b) })
		}
		c.Verdict, c.Cause = Decide(c.Facts[c.Deciding])
		rulings[i] = c
	}
	return rulings
}

// Kind is test, lint, types, build or format. It is empty for any other command.
func (c *Ruling) Kind() string {
	if c.Purpose.Kind() == "" && c.RunnerSeen && c.IsProjectCheck {
		return "test"
	}
	return c.Purpose.Kind()
}

// Running reports whether the run that decides the verdict is still under way.
func (c *Ruling) Running() bool { return c.Facts[c.Deciding].Live }

// ShowsFailure reports whether the last run of an open track failed, by its exit code or its output.
func (c *Ruling) ShowsFailure() bool {
	return slices.ContainsFunc(c.Duty.OpenTracks, func(position int) bool {
		track := c.Tracks()[position]
		return track.Run != nil && track.LastFailure == track.Run.ReceiptID
	})
}

// StillFails reports whether an open track has had a failure that no later run has put an end to.
func (c *Ruling) StillFails() bool {
	return slices.ContainsFunc(c.Duty.OpenTracks, func(position int) bool {
		return c.Tracks()[position].LastFailure != "" && !c.Facts[position].Receipt.EndsFailure()
	})
}

// FailsOnlyAsBefore reports whether the check fails, and only in ways in which it failed before the agent began.
func (c *Ruling) FailsOnlyAsBefore() bool {
	isNewTrouble := func(position int) bool {
		track := c.Tracks()[position]
		return !c.Facts[position].IsFresh() && (!track.Preexisting || !track.Run.Pinned())
	}
	return c.Verdict != model.Fresh && len(c.Duty.OpenTracks) > 0 && !slices.ContainsFunc(c.Duty.OpenTracks, isNewTrouble)
}

// A Gate chooses the checks that have to be FRESH for something to go ahead.
type Gate func(*Ruling) bool

// ForCheck is the gate of devstate check.
func ForCheck(c *Ruling) bool { return c.Duty.Binds }

// ForStop is the gate of an agent's stop. It leaves out what is running, and what failed before the agent began.
func ForStop(c *Ruling) bool { return c.Duty.Binds && !c.Running() && !c.FailsOnlyAsBefore() }

// ForItem returns the gate of devstate done.
func ForItem(id string) Gate {
	return func(c *Ruling) bool { return c.Required || slices.Contains(c.Duty.ItemIDs, id) }
}

// ForStatus chooses the checks that the status offers to renew. It leaves out running checks,
// and those of unfinished items that have never run.
func ForStatus(c *Ruling) bool {
	return !c.Running() && (c.Duty.Binds || c.Duty.Counts && c.Cause != NeverRun)
}

// Evidence is all that is known of a session's checks at one moment.
type Evidence struct {
	Set    Set
	Checks []*Ruling
	// Steering are the variables that have steered the session's runs.
	Steering model.List[model.Variable]
	// Comparisons are the last runs on stashed files.
	Comparisons []model.Comparison
	// Environment has the steering variables that are set in this process, as NAME=value.
	Environment []string
	Reader      Reader
}

// A Reader fetches the facts that cost too much to gather unless a rule asks for them.
type Reader interface {
	// Purpose says what a command is for. cwd is relative to the project.
	Purpose(argv []string, cwd string) receipt.Purpose
	// Output returns the undamaged logs of a run, and whether they are all of its output.
	Output(r *receipt.Receipt) (output receipt.Output, whole bool)
}
