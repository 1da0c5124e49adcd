package model

import "example.com/devstate.git/receipt"

// A Remark is something that a reviewer should know about a check. It changes no verdict and no exit code.
type Remark struct {
	Code RemarkCode `json:"code"`
	// Seen says how tests were weakened or changed: skipped, gone or only_tests_changed. For a comparison, it says what that showed.
	Seen string `json:"seen,omitempty"`
	// Tests are the tests that had failed, and FailedIn is the receipt of that failure.
	Tests    []string `json:"tests,omitempty"`
	FailedIn string   `json:"failed_in,omitempty"`
	// Files are the test and settings files changed since that failure. For a proven fix, they are the unchanged test files.
	Files []string `json:"files,omitempty"`
	// Program is the tool that replayed a result, or the program that was replaced.
	Program string `json:"program,omitempty"`
}

// A RemarkCode is the kind of a Remark.
type RemarkCode string

// The codes of remarks, which docs/reference/verdicts.md explains.
const (
	TestsWeakened    RemarkCode = receipt.TestsWeakened
	TestsChanged     RemarkCode = receipt.TestsChanged
	FixProven        RemarkCode = receipt.FixProven
	ToolchainChanged RemarkCode = "TOOLCHAIN_CHANGED"
	Flaky            RemarkCode = "FLAKY"
	ResultReplayed   RemarkCode = "REPLAYED"
	OnlyNarrowed     RemarkCode = "ONLY_NARROWED"
	LeftUncommitted  RemarkCode = "LEFT_UNCOMMITTED"
	ComparedOnStash  RemarkCode = "COMPARED_ON_STASH"
)
