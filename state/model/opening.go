package model

import (
	"time"

	"example.com/devstate.git/receipt"
)

// An Opening records how a session began, in a project that has opted in to automatic recording.
type Opening struct {
	At time.Time `json:"at"`
	// Prompt is the start of the user's first request, in a session of release 2. Package chat now keeps the user's words.
	Prompt string `json:"prompt,omitempty"`
	receipt.Moment
	// BeforeAgent means that Moment was taken before the agent could change anything.
	BeforeAgent bool `json:"before_agent,omitempty"`
	// Follows is the chat from which this one was cleared or forked.
	Follows string `json:"follows,omitempty"`
	// Unasked means that a check or a todo list created the session, and init has not been run.
	Unasked bool `json:"unasked,omitempty"`
}

// FirstRequest returns the Prompt of an opening that may be nil.
func (o *Opening) FirstRequest() string {
	if o == nil {
		return ""
	}
	return o.Prompt
}

// A Milestone is how far a session and its project had come at some time.
type Milestone struct {
	At      time.Time `json:"at"`
	GitHead string    `json:"git_head,omitempty"`
	Runs    int       `json:"runs,omitempty"`
}

// A Variable is an environment variable that has steered a captured run.
type Variable struct {
	Name string `json:"name"`
	// Usual is the masked value that the shell began with. Only a different value steers a run.
	Usual string `json:"usual,omitempty"`
	// IsPrivate means that a value is masked, whatever its name, unless an agent's line has set it.
	IsPrivate bool `json:"private,omitempty"`
}

// Key implements Keyed.
func (v Variable) Key() string { return v.Name }
