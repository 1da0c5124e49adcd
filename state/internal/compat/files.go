package compat

import (
	"time"

	"example.com/devstate.git/state/model"
)

// These types hold the parts of DEV_STATE 1.1's files that an import trusts. They leave out the state's bases and
// artifact hashes, which 1.1 keeps even after edits and failures.

type oldState struct {
	TaskID      string           `json:"task_id"`
	Generation  int              `json:"generation"`
	Phase       string           `json:"phase"`
	ActiveItem  string           `json:"active_item_id"`
	NextAction  string           `json:"next_action"`
	Roots       []string         `json:"artifact_roots"`
	Items       []oldItem        `json:"items"`
	Questions   []model.Question `json:"unresolved"`
	Authorities []oldAuthority   `json:"authority_refs"`
}

type oldItem struct {
	ID       string         `json:"item_id"`
	Summary  string         `json:"summary"`
	Progress model.Progress `json:"progress"`
	Receipts []oldFile      `json:"receipt_refs"`
}

type oldAuthority struct {
	authoritySpec
	SHA256 string `json:"sha256"`
}

type oldFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

type oldArtifact struct {
	Artifact
	SHA256 string `json:"sha256"`
}

type oldReceipt struct {
	ID         string        `json:"receipt_id"`
	ItemID     string        `json:"item_id"`
	Argv       []string      `json:"argv"`
	Cwd        string        `json:"cwd"`
	StartedAt  time.Time     `json:"started_at"`
	FinishedAt time.Time     `json:"finished_at"`
	Result     string        `json:"result"`
	ExitCode   *int          `json:"exit_code"`
	Stdout     oldFile       `json:"stdout"`
	Stderr     oldFile       `json:"stderr"`
	Artifacts  []oldArtifact `json:"artifact_fingerprints"`
	Acceptance struct {
		OKExits []int `json:"success_exit_codes"`
	} `json:"acceptance"`

	// edited means that the file differs from the hash that the state has for it.
	edited bool
}
