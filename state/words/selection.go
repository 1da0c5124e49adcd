package words

import (
	"cmp"
	"slices"
	"strings"
)

// A selection is the quotes chosen so far. Its methods take an index into Messages, and do nothing for -1.
type selection struct {
	memory     *Memory
	chosen     []message // like Messages, but with only the sentences and the path that are quoted
	room       int
	rulesAlone bool // a rule is quoted without the rest of its short message
}

func (m *Memory) newSelection(budgetBytes int) *selection {
	return &selection{memory: m, chosen: make([]message, len(m.Messages)), room: budgetBytes}
}

// cost returns the bytes that a message takes as a quote.
func (each message) cost() int {
	if len(each.Sentences) == 0 && each.Path == "" {
		return 0
	}
	return quoteOverhead + len(join(each.Sentences)) + len(each.Path)
}

// try adds sentences to a quote, if they fit the room and the quote stays within the limit.
func (s *selection) try(at, limit int, more ...sentence) bool {
	next := s.chosen[at]
	next.Sentences = slices.Concat(more, next.Sentences) // new ones first, so that a whole sentence replaces its cut form
	slices.SortStableFunc(next.Sentences, func(a, b sentence) int { return cmp.Compare(a.Place, b.Place) })
	next.Sentences = slices.CompactFunc(next.Sentences, func(a, b sentence) bool { return a.Place == b.Place })
	growth := next.cost() - s.chosen[at].cost()
	if growth > s.room || next.cost()-len(next.Path) > limit {
		return false
	}
	s.chosen[at] = next
	s.room -= growth
	return true
}

func (s *selection) takePath(at, limit int) {
	if at < 0 {
		return
	}
	if path := (message{Path: s.memory.Messages[at].Path}); path.cost() <= limit {
		s.chosen[at] = path
		s.room -= path.cost()
	}
}

// take quotes a short message whole or not at all, and as much of a long one as the limit allows.
func (s *selection) take(at, limit int) {
	if at < 0 {
		return
	}
	each := s.memory.Messages[at]
	if s.try(at, limit, each.Sentences...) || each.IsShort {
		return
	}
	if each.Kind == Plan { // steps make sense only from the first, and without holes
		for _, step := range each.Sentences {
			if !s.try(at, limit, step) {
				return
			}
		}
		return
	}
	for _, index := range byImportance(each.Sentences) {
		if !s.try(at, limit, each.Sentences[index]) && s.chosen[at].cost() == 0 {
			return // its lesser sentences alone would mislead
		}
	}
}

// insistOn quotes something of a message even if that takes more than its share, or a cut within a sentence.
func (s *selection) insistOn(at, share int) {
	s.take(at, share)
	if at < 0 || s.chosen[at].cost() > 0 || len(s.memory.Messages[at].Sentences) == 0 {
		return
	}
	each := s.memory.Messages[at]
	limit := s.room
	if plan := s.memory.plan(); plan >= 0 && s.chosen[plan].cost() == 0 && plan != at && !s.rulesAlone {
		limit = limit * 2 / 3 // the plan's turn is still to come
	}
	best := each.Sentences[byImportance(each.Sentences)[0]]
	if each.IsShort && s.try(at, limit, each.Sentences...) || limit < quoteOverhead+minCutBytes {
		return
	}
	best.Text = shorten(best.Text, limit-quoteOverhead)
	s.try(at, limit, best)
}

// takeCorrectedBy quotes the task that a correction refers to, with the corrections between the two.
func (s *selection) takeCorrectedBy(at, share int) {
	reserve := s.room - share
	for at--; at >= 0 && s.memory.isCorrected(at); at-- {
		s.takeUnlessOverruled(at, s.room-reserve)
	}
}

// takeUnlessOverruled leaves out a message whose correction is left out.
func (s *selection) takeUnlessOverruled(at, limit int) {
	if !s.memory.isCorrected(at) || s.chosen[at+1].cost() > 0 {
		s.take(at, limit)
	}
}

// takeRules quotes the rules in the given order of messages, each with the correction that follows it.
func (s *selection) takeRules(order []int, share int) {
	reserve := s.room - share
	for _, at := range order {
		each := s.memory.Messages[at]
		if each.Kind == Plan || !slices.ContainsFunc(each.Sentences, sentence.isRule) {
			continue
		}
		if s.memory.isCorrected(at) {
			s.take(at+1, s.room-reserve)
			if s.chosen[at+1].cost() == 0 {
				continue
			}
		}
		limit := min(maxTurnBytes, s.chosen[at].cost()+s.room-reserve)
		if each.IsShort && !s.rulesAlone && s.try(at, limit, each.Sentences...) {
			continue
		}
		for _, index := range byImportance(each.Sentences) {
			if each.Sentences[index].isRule() {
				s.try(at, limit, each.Sentences[index])
			}
		}
	}
}

func (s *selection) quotes() []Quote {
	var quotes []Quote
	for at, each := range s.memory.Messages {
		chosen := s.chosen[at]
		if chosen.cost() == 0 {
			continue
		}
		text := join(chosen.Sentences)
		quotes = append(quotes, Quote{
			Number: each.Number, Kind: each.Kind, Text: text, Path: chosen.Path,
			IsExcerpt: each.IsExcerpt || text != join(each.Sentences) || strings.HasSuffix(text, ellipsis),
			IsLatest:  each.Number == s.memory.Latest,
			Answered:  each.Answered, Committed: each.Committed,
		})
	}
	return quotes
}
