package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
)

// A Command is an argument vector in a folder.
type Command struct {
	Argv []string `json:"argv"` // with its secrets masked
	Cwd  string   `json:"cwd"`
	// Hash identifies the command. It is computed from the folder and the unmasked arguments.
	Hash string `json:"command_sha256"`
}

// Text returns the command line, shortened for a message.
func (c Command) Text() string { return Brief(strings.Join(c.Argv, " ")) }

// A RunRef is the document's reference to a run. Once the run has ended, it pins the receipt
// by its hash.
type RunRef struct {
	ReceiptID string         `json:"receipt_id"`
	StartedAt time.Time      `json:"started_at"`
	SHA256    string         `json:"receipt_sha256,omitempty"`
	Result    receipt.Result `json:"result,omitempty"`
	// RunsIn names the session that holds the run's lock and receipt, if that is another: a related chat, or
	// the one that the run was adopted from while unfinished.
	RunsIn string `json:"runs_in,omitempty"`
	// Distrusted says why the receipt is no longer relied on: a repair, an adoption or an unrecorded run.
	Distrusted string `json:"distrusted,omitempty"`
}

// Unfinished reports whether the run has started and has no result. A nil run has not started.
func (r *RunRef) Unfinished() bool { return r != nil && r.Result == "" }

// IsOwn reports whether the run's receipt is in this session. A nil run is nobody else's.
func (r *RunRef) IsOwn() bool { return r == nil || r.RunsIn == "" }

// Pinned reports whether the run has a receipt that may be relied on. A nil run has none.
func (r *RunRef) Pinned() bool { return r != nil && r.SHA256 != "" && r.Distrusted == "" }

// Awaits reports whether the document holds this run's start and no result yet. It compares the start time as well
// as the id, because every session numbers its runs from r1.
func (d *Document) Awaits(start *RunRef) bool {
	return slices.ContainsFunc(d.RunRefs(), func(ref *RunRef) bool {
		return ref.Unfinished() && ref.ReceiptID == start.ReceiptID && ref.StartedAt.Equal(start.StartedAt)
	})
}

// DistrustPasses marks every pass as distrusted, for a document that may have lost a later failure. It returns a
// line about each such pass.
func (d *Document) DistrustPasses() (lost []string) {
	const why = "it passed before a repair, which may have lost a later run"
	for _, c := range d.Checks {
		for _, track := range c.Tracks() {
			if track.Run.Pinned() && track.Run.Result == receipt.Pass {
				track.Run.Distrusted = why
				lost = append(lost, fmt.Sprintf("the pass of %s, which is UNKNOWN until it is run again", c.Label()))
			}
		}
	}
	d.Comparisons = slices.DeleteFunc(d.Comparisons, func(c Comparison) bool { return c.Track.LastFailure == "" })
	for _, entry := range d.Ledger {
		if entry.Track != nil && entry.Track.Run.Result == receipt.Pass {
			entry.Track.Run.Distrusted = why
		}
	}
	return slices.Compact(lost)
}

// ReceiptNumber returns 7 for r7, and 0 for an invalid receipt id.
func ReceiptNumber(id string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(id, "r"))
	if number < 1 || id != "r"+strconv.Itoa(number) {
		return 0
	}
	return number
}

// An Effect is a command started by devstate once.
type Effect struct {
	Name string `json:"key"`
	Command
	Run *RunRef `json:"run"`
}

// Key implements Keyed.
func (e Effect) Key() string { return e.Name }

// Hash returns the SHA-256 of data in lower-case hex.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// DescribeFailure says how a run failed: its exit code or cause, and which tests failed.
func DescribeFailure(r *receipt.Receipt) string {
	text := r.Cause
	if text == "" && r.ExitCode != nil {
		text = fmt.Sprintf("exit %d", *r.ExitCode)
	}
	tests := r.Tests
	if tests == nil {
		return text
	}
	failed := *cmp.Or(tests.Failed, new(0))
	switch {
	case tests.Passed != nil && tests.Failed != nil && *tests.Passed+failed == 0:
		return text + ", no test ran"
	case failed > 0 && tests.Passed != nil:
		text += fmt.Sprintf(", %d of %d failed", failed, failed+*tests.Passed)
	case failed > 0:
		text += fmt.Sprintf(", %d failed", failed)
	}
	if len(tests.FirstFailures) > 0 {
		text += " (" + NameSome(tests.FirstFailures, max(len(tests.FirstFailures), failed)) + ")"
	}
	return text
}
