package state

import (
	"encoding/json"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
)

// An Assessment is a session's claims, each beside its evidence, at one moment.
type Assessment struct {
	SessionID  string       `json:"-"`
	Generation int          `json:"-"`
	Status     fault.Status `json:"-"`
	At         time.Time    `json:"-"`
	// Problems are the findings that concern the session itself, not a check or a file.
	Problems []fault.Diagnostic `json:"-"`

	Summary
	Guidance
	Goal string `json:"goal"`
	// GoalIsPrompt means that no goal is declared, and Goal is the start of the user's first request.
	GoalIsPrompt bool `json:"goal_is_prompt,omitempty"`
	// Changes is nil unless the session began in a project that had opted in to capture.
	Changes *Changes `json:"since_start,omitempty"`
	// Unrecorded are captured runs that the session could not take. Those that did not pass are among Problems too.
	Unrecorded []fault.Diagnostic `json:"unrecorded,omitempty"`
	Notes      []Note             `json:"notes"`
	Items      []Item             `json:"items"`
	Checks     []Check            `json:"checks"`
	Questions  []Question         `json:"unresolved"`
	Files      []File             `json:"files"`
	Effects    []Effect           `json:"once"`
	Subagents  []Subagent         `json:"subagents"`
	Origin     *Origin            `json:"origin,omitempty"`
	// State is current.json as it is stored.
	State json.RawMessage `json:"state,omitempty"`

	judge *judge
}

// An Item is a step of the plan.
type Item struct {
	ID             string   `json:"item_id"`
	Summary        string   `json:"summary"`
	Progress       Progress `json:"progress"`
	EffectiveBasis Basis    `json:"effective_basis"`
	Evidence       Verdict  `json:"evidence"` // the worst verdict of its checks
	CheckIDs       []string `json:"check_ids"`
	After          []string `json:"after"`
	// Ready means not started, with all that it comes after done.
	Ready bool `json:"ready"`
	// IsTodo means that it mirrors an entry of the host's todo list.
	IsTodo        bool           `json:"is_todo,omitempty"`
	DelegatedTo   string         `json:"delegated_to,omitempty"`
	StartedAt     time.Time      `json:"started_at,omitzero"`
	Unverified    string         `json:"unverified,omitempty"` // why done was forced
	DroppedChecks []DroppedCheck `json:"dropped_checks,omitempty"`
}

// A File is an observed file. Its verdict is FRESH while it is unchanged.
type File struct {
	Path    string  `json:"path"`
	ItemID  string  `json:"item_id,omitempty"` // empty for an authority
	Verdict Verdict `json:"verdict"`
	// Cause is why it has that verdict, and Reason says so in words.
	Cause  Cause  `json:"-"`
	Reason string `json:"reason"`
}

// An Effect is a command that once has started. Result is empty if it has none.
type Effect struct {
	Key       string         `json:"key"`
	Argv      []string       `json:"argv"`
	ReceiptID string         `json:"receipt_id"`
	Result    receipt.Result `json:"result,omitempty"`
	Running   bool           `json:"running"`
	StartedAt time.Time      `json:"started_at"`
}

// A Subagent is one whose start a hook has seen, but not its end.
type Subagent struct {
	ID        string    `json:"agent_id"`
	Type      string    `json:"agent_type"`
	StartedAt time.Time `json:"started_at"`
	// Task is the start of what it was asked to do, if its host has told that.
	Task string `json:"task,omitempty"`
	// Unconfirmed means that it has more likely ended unseen than not.
	Unconfirmed bool `json:"unconfirmed"`
}
