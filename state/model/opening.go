package model

import (
	"time"

	"example.com/devstate.git/receipt"
)

// An Opening records how a session began, in a project that has opted in to capture.
type Opening struct {
	At time.Time `json:"at"`
	// Prompt is the start of the user's first request. It serves as the goal until a goal is declared.
	Prompt string `json:"prompt,omitempty"`
	receipt.Moment
	// BeforeAgent means that Moment was taken before the agent could change anything.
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

// A Variable is an environment variable that has steered a captured run.
type Variable struct {
	Name string `json:"name"`
	// Usual is the masked value that the shell began with. Only a different value steers a run.
	Usual string `json:"usual,omitempty"`
}

// Key implements Keyed.
func (v Variable) Key() string { return v.Name }
