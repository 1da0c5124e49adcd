package words

import (
	"cmp"
	"math"
	"slices"
)

// A new instruction is worth 1, and fades as more messages follow. A rule keeps its worth.
const (
	halfLife       = 4    // messages after which a request is worth half
	plainShare     = 0.6  // what is left of the worth if nothing in the message instructs
	finishedShare  = 0.7  // and if an answer or a commit has followed
	correctedShare = 0.9  // of its correction's worth, which a task has at least
	ruleWorth      = 0.4  // as much as an open request of six messages ago
	lastingWorth   = 0.5  // for "never" and "always"
	openingBonus   = 0.06 // for a rule among the first messages, where users lay down how to work
	openingNumbers = 3
	tieBreak       = 0.001
)

// worths returns what each message is worth, by its best sentence. The latest request and the plan are beyond price.
func (m *Memory) worths() []float64 {
	worths := make([]float64, len(m.Messages))
	for at, each := range m.Messages {
		for _, s := range each.Sentences {
			worths[at] = max(worths[at], m.worthOf(at, s.Force))
		}
	}
	for at := len(worths) - 1; at >= 0; at-- {
		if m.isCorrected(at) {
			worths[at+1] = max(worths[at+1], worths[at]+tieBreak) // what was overruled must not outlive its correction
			worths[at] = max(worths[at], worths[at+1]*correctedShare)
		}
	}
	for _, at := range []int{m.latestRequest(), m.plan()} {
		if at >= 0 {
			worths[at] = math.Inf(1)
		}
	}
	return worths
}

// worthOf returns what a sentence of that force is worth in the message at that index.
func (m *Memory) worthOf(at int, f force) float64 {
	each := m.Messages[at]
	worth := halfLife / float64(halfLife+len(m.Messages)-1-at)
	if f == plain && each.Kind == Request {
		worth *= plainShare
	}
	if each.Answered || each.Committed {
		worth *= finishedShare
	}
	if f < rule {
		return worth
	}
	floor := ruleWorth + worth/10 // of two old rules, the later one wins
	if f == lastingRule {
		floor += lastingWorth - ruleWorth
	}
	if each.Number <= openingNumbers {
		floor += openingBonus
	}
	return max(worth, floor)
}

// isCorrected reports whether the next message amends the one at that index.
func (m *Memory) isCorrected(at int) bool {
	return at+1 < len(m.Messages) && m.Messages[at+1].Corrects == m.Messages[at].Number
}

// byImportance returns the indexes of a message's sentences: the first that instructs, then the others by force.
// Among equals the first and the last lead, since a request tends to stand at one end.
func byImportance(sentences []sentence) []int {
	scores := make([]float64, len(sentences))
	for at, each := range sentences {
		scores[at] = float64(each.Force)
		if at == len(sentences)-1 {
			scores[at] += 0.5
		}
	}
	if len(sentences) > 0 {
		opening := max(0, slices.IndexFunc(sentences, sentence.instructs))
		scores[0] += 0.75
		scores[opening] = math.Inf(1)
	}
	return highestFirst(scores)
}

// highestFirst returns the indexes of the scores. Equal ones stay in order.
func highestFirst(scores []float64) []int {
	order := make([]int, len(scores))
	for at := range order {
		order[at] = at
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}
