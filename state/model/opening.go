package model

import (
	"time"

	"example.com/devstate.git/receipt"
)

// An Opening is how a session began, in a project that has opted in to capture.
type Opening struct {
	At time.Time `json:"at"`
	// Prompt is the start of the user's first request. It is the goal until one is declared.
	Prompt string `json:"prompt,omitempty"`
	receipt.Moment
	// BeforeAgent means that the moment is from before the agent could change anything.
	BeforeAgent bool `json:"before_agent,omitempty"`
	// Unasked means that a check or a todo list created the session, and init has not been run.
	Unasked bool `json:"unasked,omitempty"`
}

// ShownGoal returns the declared goal, or else the prompt.
func (d *Document) ShownGoal() (goal string, isPrompt bool) {
	if d.Goal != "" || d.Opening == nil || d.Opening.Prompt == "" {
		return d.Goal, false
	}
	return d.Opening.Prompt, true
}

// A Variable is one that a captured run was seen to be steered by.
type Variable struct {
	Name string `json:"name"`
	// Usual is the masked value that the shell began with. Only another steers.
	Usual string `json:"usual,omitempty"`
}

// Key implements Keyed.
func (v Variable) Key() string { return v.Name }
