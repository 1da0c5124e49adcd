// Package words remembers what the user has said in a chat, and picks what to quote when there is little room.
// It selects, and never rewords. It is pure: the caller masks the text, and stores the [Memory].
//
// Start at [Memory.Add], which splits a message into sentences, and [Memory.Quotes], which chooses among them.
package words

import (
	"encoding/json"
	"slices"
)

// Kind says how the user's words arrived.
type Kind string

// The kinds of message.
const (
	Request Kind = "request" // a prompt
	Answer  Kind = "answer"  // the user's answer to the agent's question
	Plan    Kind = "plan"    // a plan that the user has approved
)

const (
	maxMemoryBytes  = 24 << 10 // as JSON
	maxMessageBytes = 2200     // of the sentences that are kept of one message
	maxPathBytes    = 512
)

// Memory holds the messages of a chat that are most worth quoting. The zero value is empty.
// Its size is bounded, because a hook reads and rewrites it at each prompt.
type Memory struct {
	Total    int       `json:"total"`
	Latest   int       `json:"latest,omitempty"`    // the number of the latest real request
	HasAside bool      `json:"has_aside,omitempty"` // a "go on" or a bare paste has followed that request
	Messages []message `json:"messages,omitempty"`  // oldest first
}

// A message is what is kept of one prompt, answer or plan.
type message struct {
	Number    int        `json:"number"`
	Kind      Kind       `json:"kind"`
	Sentences []sentence `json:"sentences,omitempty"`
	Path      string     `json:"path,omitempty"`
	IsShort   bool       `json:"short,omitempty"`
	IsExcerpt bool       `json:"excerpt,omitempty"`
	Corrects  int        `json:"corrects,omitempty"` // the number of the message that it amends or points at
	Answered  bool       `json:"answered,omitempty"`
	Committed bool       `json:"committed,omitempty"`
}

// Add takes the next message, which the caller has masked. The path is that of a plan's file, if there is one.
func (m *Memory) Add(kind Kind, text, planPath string) {
	m.Total++
	next := read(kind, text, planPath)
	next.Number = m.Total
	if kind == Request && isPleasantry(text) {
		m.HasAside = true
		return
	}
	if next.cost() == 0 || kind == Request && isGoAhead(text) {
		m.HasAside = true
		m.reopenLatest()
		return
	}
	if kind == Request {
		m.Latest, m.HasAside = next.Number, false
	} else {
		m.reopenLatest()
	}
	m.Messages = slices.DeleteFunc(m.Messages, next.replaces)
	if len(m.Messages) > 0 && next.IsShort && isCorrection(text) {
		next.Corrects = m.Messages[len(m.Messages)-1].Number
	}
	m.Messages = append(m.Messages, next)
	m.forgetWhatDoesNotFit()
}

// NoteAnswered records that a turn has ended after the latest request, and no file has changed.
// The reply to a later "thanks" or "go on" is no answer to that request, and no reply puts an end to a rule.
func (m *Memory) NoteAnswered() {
	if at := m.latestRequest(); at >= 0 && !m.HasAside && !slices.ContainsFunc(m.Messages[at].Sentences, sentence.isRule) {
		m.Messages[at].Answered = !m.Messages[at].Committed
	}
}

// NoteCommitted records that a commit has followed the latest request.
func (m *Memory) NoteCommitted() {
	if at := m.latestRequest(); at >= 0 {
		m.Messages[at].Committed, m.Messages[at].Answered = true, false
	}
}

// LatestRequest returns the latest real request, or as much of it as fits the budget. It is "" if there is none.
func (m *Memory) LatestRequest(budgetBytes int) string {
	s := m.newSelection(budgetBytes)
	s.rulesAlone = true
	s.insistOn(m.latestRequest(), budgetBytes)
	for _, quote := range s.quotes() {
		return quote.Text
	}
	return ""
}

// reopenLatest is for a go-ahead: the agent's answer was a proposal, and the work starts now.
func (m *Memory) reopenLatest() {
	if at := m.latestRequest(); at >= 0 {
		m.Messages[at].Answered = false
	}
}

// latestRequest returns an index into Messages, or -1.
func (m *Memory) latestRequest() int {
	return slices.IndexFunc(m.Messages, func(each message) bool { return each.Number == m.Latest })
}

// plan returns an index into Messages, or -1. Only the latest plan is kept.
func (m *Memory) plan() int {
	return slices.IndexFunc(m.Messages, func(each message) bool { return each.Kind == Plan })
}

// replaces reports whether an older message says nothing any more: it is an earlier plan, or has been repeated.
func (next message) replaces(older message) bool {
	if next.Kind != older.Kind {
		return false
	}
	return next.Kind == Plan || older.Corrects == 0 && slices.Equal(next.Sentences, older.Sentences)
}

// forgetWhatDoesNotFit drops the messages that are least worth quoting.
func (m *Memory) forgetWhatDoesNotFit() {
	for excess := jsonBytes(m) - maxMemoryBytes; excess > 0 && len(m.Messages) > 0; {
		worths := m.worths()
		least := slices.Index(worths, slices.Min(worths))
		excess -= jsonBytes(m.Messages[least])
		m.Messages = slices.Delete(m.Messages, least, least+1)
	}
}

func jsonBytes[T any](value T) int {
	data, _ := json.Marshal(value) // strings, numbers and booleans cannot fail
	return len(data)
}
