package state

import (
	"encoding/json"
	"fmt"
	"time"

	"example.com/devstate.git/receipt"
)

// A Verdict says whether a check's last run still speaks for the files.
type Verdict string

// The verdicts, worst first. NoEvidence is an item's when it has no check.
const (
	Failed     Verdict = "FAILED"
	Stale      Verdict = "STALE"
	Unknown    Verdict = "UNKNOWN"
	Pending    Verdict = "PENDING"
	Fresh      Verdict = "FRESH"
	NoEvidence Verdict = "NONE"
)

// Verdicts lists a check's verdicts, worst first.
func Verdicts() []Verdict { return []Verdict{Failed, Stale, Unknown, Pending, Fresh} }

// A Status sums up a session or an operation.
type Status string

// The statuses.
const (
	StatusOK       Status = "OK"
	StatusStale    Status = "STALE"
	StatusFailed   Status = "FAILED"
	StatusMismatch Status = "MISMATCH"
	StatusInvalid  Status = "INVALID"
	StatusAbsent   Status = "ABSENT"
	StatusBlocked  Status = "BLOCKED"
)

// A Diagnostic is one finding. Severity is INFO, WARNING or ERROR.
type Diagnostic struct {
	Code     string `json:"code"`
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	ItemID   string `json:"item_id,omitempty"`
	CheckID  string `json:"check_id,omitempty"`
}

func info(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: "INFO", Summary: fmt.Sprintf(format, args...)}
}

func warning(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: "WARNING", Summary: fmt.Sprintf(format, args...)}
}

func fault(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: "ERROR", Summary: fmt.Sprintf(format, args...)}
}

// An Assessment is a session's claims, each beside its evidence, at one moment.
type Assessment struct {
	SessionID  string    `json:"-"`
	Generation int       `json:"-"`
	Status     Status    `json:"-"`
	At         time.Time `json:"-"`
	// Problems are the findings that concern the session itself, not a check or a file.
	Problems []Diagnostic `json:"-"`

	Summary
	Goal      string     `json:"goal"`
	Notes     []Note     `json:"notes"`
	Items     []Item     `json:"items"`
	Checks    []Check    `json:"checks"`
	Questions []Question `json:"unresolved"`
	Files     []File     `json:"files"`
	Effects   []Effect   `json:"once"`
	Subagents []Subagent `json:"subagents"`
	Origin    *Origin    `json:"origin,omitempty"`
	// State is current.json as it is stored.
	State json.RawMessage `json:"state,omitempty"`
}

// A Summary has the keys of DEV_STATE 1.1's status. Progress and the bases are the active item's.
type Summary struct {
	Reconciliation  string           `json:"reconciliation"` // HASH_MATCH, STALE or INVALID
	Phase           string           `json:"phase"`
	ActiveItemID    *string          `json:"active_item_id"`
	Progress        *Progress        `json:"progress"`
	PersistedBasis  *Basis           `json:"persisted_basis"`
	EffectiveBasis  *Basis           `json:"effective_basis"`
	NextAction      string           `json:"next_action"`
	Counts          map[Progress]int `json:"counts"`
	UnresolvedCount int              `json:"unresolved_count"`
	AuthorityPaths  []string         `json:"authority_paths"`
	PathsToRecheck  []string         `json:"paths_requiring_recheck"`
	Findings        []Diagnostic     `json:"findings"`
	Truncated       bool             `json:"truncated"`
	OmittedCount    int              `json:"omitted_count"`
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
	Ready         bool           `json:"ready"`
	DelegatedTo   string         `json:"delegated_to,omitempty"`
	StartedAt     time.Time      `json:"started_at,omitzero"`
	Unverified    string         `json:"unverified,omitempty"` // why done was forced
	DroppedChecks []DroppedCheck `json:"dropped_checks,omitempty"`
}

// A Check is a command with the verdict on its last run.
type Check struct {
	ID           string          `json:"check_id"`
	Argv         []string        `json:"argv"`
	Cwd          string          `json:"cwd"`
	Verdict      Verdict         `json:"verdict"`
	Reason       string          `json:"reason"`
	Running      bool            `json:"running"`
	ReceiptID    *string         `json:"receipt_id"`
	Result       *receipt.Result `json:"result"`
	ExitCode     *int            `json:"exit_code"`
	ChangedPaths []string        `json:"changed_paths"` // the first 100
	ChangedCount int             `json:"changed_count"`
	Tests        *receipt.Tests  `json:"tests"`

	ItemIDs  []string `json:"item_ids"`
	Required bool     `json:"required"`
	// Counts is false for a debugging run, which affects neither the status nor a gate.
	Counts bool          `json:"counts"`
	Terms  receipt.Terms `json:"terms"`
	// Flaky means that it has both passed and failed on the bytes of its last run.
	Flaky            bool      `json:"flaky"`
	ChangedDuringRun bool      `json:"changed_during_run"`
	StartedAt        time.Time `json:"started_at,omitzero"`
	// Receipt is nil if there is none to rely on.
	Receipt *receipt.Receipt `json:"-"`
}

// A File is an observed file. Its verdict is FRESH while it is unchanged.
type File struct {
	Path    string  `json:"path"`
	ItemID  string  `json:"item_id,omitempty"` // empty for an authority
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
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
	// Unconfirmed means that it has more likely ended unseen than not.
	Unconfirmed bool `json:"unconfirmed"`
}
