package rules

import (
	"slices"

	"example.com/devstate.git/state/model"
)

// Order lists a check's verdicts, worst first.
func Order() []model.Verdict {
	return []model.Verdict{model.Failed, model.Stale, model.Unknown, model.Pending, model.Fresh}
}

// Worst returns the worst of some verdicts, and NoEvidence if there are none.
func Worst(verdicts []model.Verdict) model.Verdict {
	for _, candidate := range Order() {
		if slices.Contains(verdicts, candidate) {
			return candidate
		}
	}
	return model.NoEvidence
}

// EffectiveBasis says what an item's claim rests on now. It takes the worst verdict among the item's
// checks, and the worst among its observed files.
func EffectiveBasis(declared model.Basis, checks, files model.Verdict) model.Basis {
	switch {
	case checks == model.Fresh:
		return model.MachineVerified
	case checks != model.NoEvidence:
		return model.Unverified
	case files == model.Fresh:
		return model.MachineObserved
	case files != model.NoEvidence:
		return model.Unverified
	}
	return declared
}
