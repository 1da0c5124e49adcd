package rules

import (
	"testing"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

func TestDuties(t *testing.T) {
	// Each case changes a plan in which c1 is loose and c2 belongs to a done item. Both have passed.
	type session struct {
		one, two *Standing
		item     *model.Item
	}
	fail := func(s session) {
		s.one.LastFailure = "r1"
		s.one.Facts[0].Receipt.Result = receipt.Fail
	}
	edit := func(s session) { s.one.Facts[0].Drift.Changed = true }
	join := func(s session) {
		s.item.CheckIDs = []string{"c1"}
		s.item.Joined = []string{"c1"}
	}
	reopen := func(s session) { s.item.Progress = model.InProgress }
	override := func(s session) {
		s.item.Unverified = "why"
		s.item.Waived = []string{"r1"}
	}
	failAgain := func(s session) { s.one.LastFailure = "r3" }
	anyCommand := func(s session) { s.one.IsProjectCheck = false }
	cover := func(s session) { s.one.CoveredBy = "c2" }
	coverBack := func(s session) { s.two.CoveredBy = "c1" }
	declare := func(s session) { s.item.Joined = nil }
	require := func(s session) { s.one.Required = true }
	noPlan := func(s session) { s.item.CheckIDs = nil }
	whole := func(s session) {
		s.one.IsWhole = true
		s.one.Run = &model.RunRef{}
	}
	giveWay := func(s session) { s.one.GaveWay = true }

	const none, counts, binds = "none", "counts", "binds"
	for name, c := range map[string]struct {
		steps    []func(session)
		one, two string
	}{
		"a loose pass":                           {nil, none, binds},
		"a loose pass where nothing is chosen":   {[]func(session){noPlan}, binds, binds},
		"a debugging run that gave way":          {[]func(session){noPlan, giveWay}, none, binds},
		"a loose pass that is not narrowed":      {[]func(session){whole}, binds, binds},
		"an unfinished item's whole pass":        {[]func(session){whole, join, reopen}, binds, none},
		"an overridden item's whole pass":        {[]func(session){whole, join, override}, counts, none},
		"a failure outlives an edit":             {[]func(session){fail, edit}, binds, binds},
		"that of another command does not":       {[]func(session){anyCommand, fail, edit}, none, binds},
		"it binds on the present bytes":          {[]func(session){anyCommand, fail}, binds, binds},
		"an unfinished item's pass":              {[]func(session){join, reopen}, counts, none},
		"an unfinished item's failure":           {[]func(session){join, reopen, fail}, binds, none},
		"a waived failure":                       {[]func(session){join, fail, override}, counts, none},
		"a failure after the waiver":             {[]func(session){join, fail, override, failAgain}, binds, none},
		"a waiver does not touch a requirement":  {[]func(session){join, fail, override, require}, binds, none},
		"a cover takes the failure":              {[]func(session){join, reopen, fail, cover}, none, binds},
		"a cover takes the item":                 {[]func(session){join, reopen, cover}, none, counts},
		"a declared check has no cover":          {[]func(session){join, declare, cover}, binds, none},
		"a required check has no cover":          {[]func(session){join, require, cover}, binds, none},
		"covers in a circle do not hide a check": {[]func(session){join, fail, cover, coverBack}, binds, none},
	} {
		checks := []Standing{
			{Check: model.Check{ID: "c1"}, IsProjectCheck: true, Facts: []Facts{passed()}},
			{Check: model.Check{ID: "c2"}, IsProjectCheck: true, Facts: []Facts{passed()}},
		}
		items := []model.Item{{ID: "a", Progress: model.Done, CheckIDs: []string{"c2"}}}
		for _, step := range c.steps {
			step(session{&checks[0], &checks[1], &items[0]})
		}
		var got []string
		for _, duty := range Duties(items, checks) {
			got = append(got, map[[2]bool]string{{}: none, {true, false}: counts, {true, true}: binds}[[2]bool{duty.Counts, duty.Binds}])
		}
		if got[0] != c.one || got[1] != c.two {
			t.Errorf("%s: %q, want %s and %s", name, got, c.one, c.two)
		}
	}
}
