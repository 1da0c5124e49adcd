package state

import (
	"path"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt"
)

// A Remark is something that a reviewer should know of a check. It changes no verdict and no exit code.
type Remark struct {
	Code RemarkCode `json:"code"`
	// Seen is skipped, gone or only_tests_changed, for tests that were weakened or changed.
	Seen string `json:"seen,omitempty"`
	// Tests are those that had failed, in the run that has the receipt FailedIn.
	Tests    []string `json:"tests,omitempty"`
	FailedIn string   `json:"failed_in,omitempty"`
	// Files are the tests and settings that had changed since or, for a proven fix, the tests' own that had not.
	Files []string `json:"files,omitempty"`
	// Program names what has replayed a result, or has been replaced.
	Program string `json:"program,omitempty"`
}

// A RemarkCode is the kind of a Remark.
type RemarkCode string

// The codes, which docs/remarks.md explains.
const (
	TestsWeakened    RemarkCode = receipt.TestsWeakened
	TestsChanged     RemarkCode = receipt.TestsChanged
	FixProven        RemarkCode = receipt.FixProven
	ToolchainChanged RemarkCode = "TOOLCHAIN_CHANGED"
	Flaky            RemarkCode = "FLAKY"
	ResultReplayed   RemarkCode = "REPLAYED"
)

func (c *Check) hasRemark(codes ...RemarkCode) bool {
	return slices.ContainsFunc(c.Remarks, func(r Remark) bool { return slices.Contains(codes, r.Code) })
}

func (j *judge) remarksOn(c *Check) []Remark {
	remarks := []Remark{}
	// A covered track has handed its turns to its cover.
	for _, position := range c.duty.OpenTracks {
		for _, turn := range c.standing.Tracks()[position].Turns {
			if !turn.IsProof() || c.Verdict == Fresh { // a proof is of certain bytes
				remarks = append(remarks, Remark{Code: RemarkCode(turn.Code), Seen: turn.Seen, Tests: turn.Tests, FailedIn: turn.Failure.ReceiptID, Files: turn.Files})
			}
		}
	}
	if c.Flaky {
		remarks = append(remarks, Remark{Code: Flaky})
	}
	if c.Replayed {
		remarks = append(remarks, Remark{Code: ResultReplayed, Program: c.Receipt.Cache.ReplayedBy})
	}
	if c.Receipt == nil || j.files == nil {
		return remarks
	}
	for _, program := range j.files.ChangedPrograms(c.Receipt) {
		if !slices.Contains(c.ChangedPaths, program) { // the verdict has said so already
			remarks = append(remarks, Remark{Code: ToolchainChanged, Program: path.Base(filepath.ToSlash(program))})
		}
	}
	return remarks
}
