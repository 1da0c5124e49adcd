// Package intoto builds and checks attestations: an in-toto Statement v1 with the test-result v0.1 predicate.
// schemas/attestation.schema.json describes it. devstate's own data lies under keys named "devstate".
package intoto

import (
	"io"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/model"
)

// A Statement says that checks have passed on one Git tree.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     predicate `json:"predicate"`
}

type subject struct {
	Digest struct {
		GitTree string `json:"gitTree"`
	} `json:"digest"`
}

type predicate struct {
	Result        string       `json:"result"`
	Configuration []descriptor `json:"configuration"`
	PassedTests   []string     `json:"passedTests"`
	WarnedTests   []string     `json:"warnedTests"`
	FailedTests   []string     `json:"failedTests"`
	Work          Work         `json:"devstate"`
}

const (
	passed = "PASSED"
	warned = "WARNED"
)

// A descriptor is in-toto's ResourceDescriptor for one check.
type descriptor struct {
	Name   string `json:"name"`
	Digest struct {
		SHA256 string `json:"sha256"`
	} `json:"digest"`
	Annotations struct {
		Check Check `json:"devstate"`
	} `json:"annotations"`
}

// Work is what a statement says of the session as a whole.
type Work struct {
	// Project is the project's folder in the repository.
	Project         string     `json:"project"`
	Overrides       []Override `json:"overrides"`
	UnfinishedItems int        `json:"unfinished_items"`
}

// An Override is evidence that someone has set aside.
type Override struct {
	Kind    string `json:"kind"`
	ItemID  string `json:"item_id,omitempty"`
	Summary string `json:"summary"`
}

// The kinds of override.
const (
	Unverified   = "unverified"
	DroppedCheck = "dropped_check"
)

// A Check is a passed check, with the terms and circumstances of its run.
type Check struct {
	Argv     []string      `json:"argv"`
	Cwd      string        `json:"cwd"`
	Required bool          `json:"required"`
	Terms    receipt.Terms `json:"terms"`
	// ProjectIgnore and Prose are the config's globs that were left out of the check's scope.
	ProjectIgnore  []string       `json:"project_ignore,omitempty"`
	Prose          []string       `json:"prose,omitempty"`
	Environment    []string       `json:"environment,omitempty"`
	FinishedAt     time.Time      `json:"finished_at"`
	Tests          *receipt.Tests `json:"tests"`
	DoubtsSetAside []string       `json:"doubts_set_aside,omitempty"`
	Remarks        []model.Remark `json:"remarks"`
}

// New returns a statement that has no check yet.
func New(tree string, work Work) *Statement {
	s := &Statement{
		Type: "https://in-toto.io/Statement/v1", Subject: make([]subject, 1), PredicateType: "https://in-toto.io/attestation/test-result/v0.1",
		Predicate: predicate{Result: passed, PassedTests: []string{}, WarnedTests: []string{}, FailedTests: []string{}, Work: work},
	}
	s.Subject[0].Digest.GitTree = tree
	if len(work.Overrides) > 0 {
		s.Predicate.Result = warned
	}
	return s
}

// Add adds a check under a name, which must be unique. The digest is of the masked command, because a digest of
// the real command would let anyone test guesses at a secret.
func (s *Statement) Add(name string, check Check, withWarning bool) {
	described := descriptor{Name: name}
	described.Digest.SHA256 = check.command().Hash
	described.Annotations.Check = check
	p := &s.Predicate
	p.Configuration = append(p.Configuration, described)
	if withWarning {
		p.WarnedTests = append(p.WarnedTests, name)
		p.Result = warned
	} else {
		p.PassedTests = append(p.PassedTests, name)
	}
}

func (c Check) command() model.Command { return input.Command(c.Argv, c.Cwd) }

// Tree returns the hash of the statement's subject.
func (s *Statement) Tree() string { return s.Subject[0].Digest.GitTree }

// Checks returns the statement's checks, in their order.
func (s *Statement) Checks() []Check {
	checks := []Check{}
	for _, described := range s.Predicate.Configuration {
		checks = append(checks, described.Annotations.Check)
	}
	return checks
}

// Read decodes a statement from a file, and checks it against its schema.
func Read(file io.Reader) (*Statement, error) {
	var s Statement
	if err := schemas.Decode("attestation", file, &s); err != nil {
		return nil, fault.Request(fault.AttestationInvalid, "this is not what devstate attest prints: %v", err).Try("schema", "attestation")
	}
	return &s, nil
}
