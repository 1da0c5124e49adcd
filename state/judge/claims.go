package judge

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/devstate.git/state/claim"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// This file holds an agent's final message to the receipts. A claim is refuted only if it is certainly unsupported.

// A Refutation is a claim that the receipts contradict.
type Refutation struct {
	claim.Claim
	// Gate has the checks that contradict it. It has none if nothing has run since the edits, or if Narrowed is set.
	Gate *Gate
	// Narrowed is the pass that the agent has taken for all tests.
	Narrowed *Check
}

// Refute returns the first claim that the receipts contradict, or nil. isInDoubt means that they do not support some
// other claim either.
func (s *Stop) Refute(message claim.Message) (_ *Refutation, isInDoubt bool) {
	for _, c := range message.Claims {
		refutation, isSupported := s.examine(c)
		if refutation != nil && !message.AdmitsFailure {
			return refutation, false
		}
		isInDoubt = isInDoubt || !isSupported && !message.AdmitsFailure
	}
	return nil, isInDoubt
}

func (s *Stop) examine(c claim.Claim) (_ *Refutation, isSupported bool) {
	checks := slices.DeleteFunc(s.everyCheck(), func(check Check) bool { return !check.hasCheckedSomething() || !isMeant(check, c) })
	slices.SortFunc(checks, func(a, b Check) int { return b.StartedAt.Compare(a.StartedAt) })
	passes := slices.DeleteFunc(slices.Clone(checks), func(check Check) bool { return !check.passes() })
	against := slices.DeleteFunc(slices.Clone(checks), func(check Check) bool { return !check.Counts || !check.fails() && !check.isStale() })

	// A claim about some tests needs some pass. One about all needs a whole one, and no failure beside it.
	isAboutAll := c.IsAboutAll && !slices.ContainsFunc(passes, func(pass Check) bool { return mayCount(c.Sentence, pass) })
	hasWholePass := slices.ContainsFunc(passes, func(pass Check) bool { return c.Kind == claim.AnyKind || !pass.Ruling.Purpose.Narrowed() })
	if isAboutAll && hasWholePass {
		against = slices.DeleteFunc(against, func(check Check) bool { return !check.fails() })
	}
	if len(passes) > 0 && (!isAboutAll || hasWholePass && len(against) == 0) {
		return nil, true
	}

	switch {
	case s.cannotJudge(c, checks):
		return nil, false
	case len(against) > 0:
		return &Refutation{Claim: c, Gate: s.gateOf(against)}, false
	case len(passes) > 0:
		return &Refutation{Claim: c, Gate: &Gate{}, Narrowed: &passes[0]}, false
	case s.HasUncheckedEdits():
		return &Refutation{Claim: c, Gate: &Gate{}}, false
	}
	return nil, false
}

// cannotJudge reports whether a run that a claim may rest on has left no verdict. checks are newest first.
func (s *Stop) cannotJudge(c claim.Claim, checks []Check) bool {
	isUnclear := len(checks) > 0 && !checks[0].passes() && !checks[0].fails() && !checks[0].isOutdated()
	ranLater := s.ranUnjudgedSince(s.Edits()) && (len(checks) == 0 || s.Turn.UnjudgedAt.After(checks[0].StartedAt))
	// A wrapper such as make check may have run any kind of check, and so may a Git hook.
	isWrapped := slices.ContainsFunc(s.everyCheck(), func(other Check) bool {
		return other.passes() && other.Ruling.Purpose.Wraps() && !isMeant(other, c) && (len(checks) == 0 || other.StartedAt.After(checks[0].StartedAt))
	})
	return isUnclear || ranLater || isWrapped || len(s.Unrecorded) > 0 || strings.Contains(c.Sentence, "hook")
}

// isMeant reports whether a claim is about a check: by its command if the claim names any, or else by its kind.
func isMeant(check Check, c claim.Claim) bool {
	if c.Commands == nil {
		return check.Kind == c.Kind || c.Kind == claim.AnyKind || c.Kind == "lint" && check.Kind == "format"
	}
	return slices.ContainsFunc(c.Commands, func(named string) bool {
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(named))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, "=") && !slices.Contains(check.Argv, word) })
	})
}

// mayCount reports whether a sentence such as "all 12 tests pass" may be about just the tests of a narrowed pass.
func mayCount(sentence string, pass Check) bool {
	numbers := strings.FieldsFunc(strings.ReplaceAll(sentence, ",", ""), func(r rune) bool { return !unicode.IsDigit(r) })
	isUncounted := pass.Tests == nil || pass.Tests.Passed == nil
	return pass.Ruling.Purpose.Narrowed() && len(numbers) > 0 && (isUncounted || slices.Contains(numbers, strconv.Itoa(*pass.Tests.Passed)))
}

// passes reports whether the check is FRESH, or would be but for an edit of prose.
func (c Check) passes() bool {
	return c.Verdict == model.Fresh || c.Cause == rules.ChangedSince && c.ChangedCount > 0 && !c.isOutdated()
}

// hasCheckedSomething is false for a check that has never run, or whose last run selected nothing and exited 0.
// No claim can rest on such a run.
func (c Check) hasCheckedSomething() bool {
	return !c.StartedAt.IsZero() && (c.Receipt == nil || !c.Receipt.SelectedNothing || c.fails())
}

func (c Check) fails() bool   { return c.Receipt != nil && c.Receipt.ShowsFailure() }
func (c Check) isStale() bool { return c.Cause == rules.ChangedSince && c.isOutdated() }

// gateOf returns the gate that these checks close, here and elsewhere.
func (s *Stop) gateOf(checks []Check) *Gate {
	isAmong := func(c *rules.Ruling) bool {
		return slices.ContainsFunc(checks, func(check Check) bool { return check.Ruling == c })
	}
	gate := newGate(s.At, s.Evidence, s.Checks, isAmong)
	gate.Elsewhere = closingElsewhere(s.Elsewhere, func(c Check) bool { return isAmong(c.Ruling) })
	return gate
}
