package judge

import (
	"encoding/json"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// An Assessment is a session's claims, each beside its evidence, at one moment. Its JSON form is the data of status.
type Assessment struct {
	SessionID  string       `json:"-"`
	Generation int          `json:"-"`
	Status     fault.Status `json:"-"`
	At         time.Time    `json:"-"`
	// Problems are the findings about the session itself, as opposed to a check or a file.
	Problems []fault.Diagnostic `json:"-"`
	// Renewal makes every check that counts FRESH, provided that the code is healthy. Only Status fills it in.
	Renewal []rules.Step `json:"-"`
	// Gate is the gate that was asked for, if any.
	Gate *Gate `json:"-"`

	Summary
	Guidance
	Goal string `json:"goal"`
	// GoalIsPrompt means that no goal is declared, and Goal is the user's latest request.
	GoalIsPrompt bool `json:"goal_is_prompt,omitempty"`
	// FirstRequest is all that release 2 has kept of the user's words.
	FirstRequest string `json:"-"`
	// Words are the user's, or nil. Only Status fills them in.
	Words *chat.Words `json:"-"`
	// Earlier are other chats of the same work. Only Status fills them in.
	Earlier []EarlierChat `json:"-"`
	// SinceNext is nil if it is not known when the next action was set.
	SinceNext *Since `json:"-"`
	// Changes is nil unless the session is a hands-free one.
	Changes *chat.Changes `json:"since_start,omitempty"`
	// Unrecorded are the captured runs that the session could not store. Those that did not pass are among Problems too.
	Unrecorded []fault.Diagnostic `json:"unrecorded,omitempty"`
	Notes      []Note             `json:"notes"`
	Items      []Item             `json:"items"`
	Checks     []Check            `json:"checks"`
	Questions  []model.Question   `json:"unresolved"`
	Files      []File             `json:"files"`
	Effects    []Effect           `json:"once"`
	Subagents  []chat.Subagent    `json:"subagents"`
	// Elsewhere are the chat's sessions in other projects.
	Elsewhere []Elsewhere   `json:"elsewhere,omitempty"`
	Origin    *model.Origin `json:"origin,omitempty"`
	// State is current.json as it is stored. Only status --full has it.
	State json.RawMessage `json:"state,omitempty"`
}

// Since says what has happened since some time.
type Since struct {
	At            time.Time
	Commits, Runs int
}

// An Item is a step of the plan.
type Item struct {
	ID             string         `json:"item_id"`
	Summary        string         `json:"summary"`
	Progress       model.Progress `json:"progress"`
	EffectiveBasis model.Basis    `json:"effective_basis"`
	Evidence       model.Verdict  `json:"evidence"` // the worst verdict of its checks
	CheckIDs       []string       `json:"check_ids"`
	After          []string       `json:"after"`
	// Ready means that the item is not started, and that all the items before it are done.
	Ready bool `json:"-"`
	// IsTodo means that the item mirrors an entry of the host's todo list.
	IsTodo        bool                 `json:"is_todo,omitempty"`
	DelegatedTo   string               `json:"delegated_to,omitempty"`
	StartedAt     time.Time            `json:"started_at,omitzero"`
	Unverified    string               `json:"unverified,omitempty"` // why done was forced
	DroppedChecks []model.DroppedCheck `json:"dropped_checks,omitempty"`
}

// A File is an observed file. Its verdict is FRESH while it is unchanged.
type File struct {
	Path    string        `json:"path"`
	ItemID  string        `json:"item_id,omitempty"` // empty for an authority
	Verdict model.Verdict `json:"verdict"`
	// Cause is why the file has that verdict, and Reason says so in words.
	Cause  rules.Cause `json:"-"`
	Reason string      `json:"reason"`
}

// An Effect is a command that devstate once has started. Result is empty until it has ended.
type Effect struct {
	Key       string         `json:"key"`
	Argv      []string       `json:"argv"`
	ReceiptID string         `json:"receipt_id"`
	Result    receipt.Result `json:"result,omitempty"`
	Running   bool           `json:"running"`
	StartedAt time.Time      `json:"started_at"`
}
