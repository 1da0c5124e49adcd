package verdict

import "example.com/devstate.git/state/internal/model"

// A Standing is a check with the facts of its last run.
type Standing struct {
	CheckID  string
	Required bool
	Facts    Facts
}

// A Duty says what rests on a check. The headline and every gate go by it, and by nothing else.
type Duty struct {
	// ItemIDs are the items whose evidence it is. Each needs it to be marked done.
	ItemIDs []string
	// ClaimedBy are those of them that are said to be done on their evidence.
	ClaimedBy []string
	// Required means that every item needs it to be marked done.
	Required bool
	// Counts means that it sets the status. A debugging run does not.
	Counts bool
	// BindsCheck and BindsStop mean that those gates stay closed while it is not FRESH.
	BindsCheck, BindsStop bool
}

// Duties returns the duty of each check, in the same order.
func Duties(items []model.Item, checks []Standing) []Duty {
	duties := make([]Duty, len(checks))
	byID := map[string]*Duty{}
	someAreDeclared := false
	for i, check := range checks {
		byID[check.CheckID] = &duties[i]
		someAreDeclared = someAreDeclared || check.Required
	}
	for _, it := range items {
		for _, id := range it.CheckIDs {
			someAreDeclared = true
			byID[id].ItemIDs = append(byID[id].ItemIDs, it.ID)
			if it.Claimed() {
				byID[id].ClaimedBy = append(byID[id].ClaimedBy, it.ID)
			}
		}
	}
	for i, check := range checks {
		duty := &duties[i]
		attached, claimed := len(duty.ItemIDs) > 0, len(duty.ClaimedBy) > 0
		duty.Required = check.Required
		duty.Counts = !someAreDeclared || check.Required || attached || mayStillFail(check.Facts)
		duty.BindsCheck = check.Required || claimed || duty.Counts && !attached
		duty.BindsStop = claimed
	}
	return duties
}

// mayStillFail sets a failure aside only if the files are known to differ.
func mayStillFail(f Facts) bool {
	verdict, _ := Decide(f)
	return verdict == model.Failed && (f.Drift == nil || !f.Drift.Changed)
}
