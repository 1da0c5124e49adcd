package view

import (
	"fmt"
	"slices"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// This file words the parts of a report that a reviewer of the whole work reads first.

// A ProvenCommit is a commit of the work, with what is known of its tests. Its ID is empty for changes that are not committed.
type ProvenCommit struct {
	ID, Subject string
	Proofs      []string
}

func provenCommits(r *review.Report) (commits []ProvenCommit) {
	texts := func(proofs []model.Proof) (lines []string) {
		for _, proof := range proofs {
			lines = append(lines, proofText(proof))
		}
		return model.Distinct(lines)
	}
	for _, commit := range r.WorkCommits {
		commits = append(commits, ProvenCommit{ID: fmt.Sprintf("%.7s", commit.ID), Subject: plain.OneLine(commit.Subject), Proofs: texts(commit.Proofs)})
	}
	if r.UncommittedProofs != nil {
		commits = append(commits, ProvenCommit{Subject: "In no commit yet", Proofs: texts(r.UncommittedProofs)})
	}
	return commits
}

func proofText(proof model.Proof) string {
	if proof.Code == receipt.FixProven {
		return "Red, then green with the test unchanged: " + listed(proof.Tests, plainText)
	}
	return remarkText(model.Remark{Code: model.RemarkCode(proof.Code), Seen: proof.Seen, Tests: proof.Tests, FailedIn: proof.FailedIn, Files: proof.Files})
}

// weakenedTests lists the tests that any chat of the work has weakened, and that no later proof has restored.
func weakenedTests(r *review.Report) (lines []string) {
	var proofs []model.Proof
	for _, commit := range r.WorkCommits {
		proofs = append(proofs, commit.Proofs...)
	}
	proofs = append(proofs, r.UncommittedProofs...)
	for i, proof := range proofs {
		restores := func(later model.Proof) bool {
			return later.Code == receipt.FixProven && slices.Equal(later.Tests, proof.Tests)
		}
		if proof.Code == receipt.TestsWeakened && !slices.ContainsFunc(proofs[i:], restores) {
			lines = append(lines, proofText(proof))
		}
	}
	return lines
}

func (v sessionView) notesOfWork(r *review.Report, kind model.NoteKind) (texts []string) {
	for _, note := range r.ChatNotes {
		if note.Kind == kind {
			texts = append(texts, plain.Block(note.Text, ""))
		}
	}
	return append(model.Distinct(texts), v.noteTexts(kind)...)
}

// unverified lists what a reviewer might take for checked, and is not. It is for work that has commits.
func (v sessionView) unverified(r *review.Report) (lines []string) {
	if r.WorkCommits == nil {
		return nil
	}
	if !slices.ContainsFunc(v.Checks, func(check judge.Check) bool { return check.Counts && check.Kind == "test" }) {
		lines = append(lines, "No test was run")
	}
	for _, check := range v.worstFirst() {
		command := commandOf(check.Argv, check.Cwd, plainText)
		switch {
		case !check.Counts:
		case check.Verdict != model.Fresh:
			lines = append(lines, fmt.Sprintf("%s is %s", command, shownVerdict(check)))
		case check.HasRemark(model.OnlyNarrowed):
			lines = append(lines, plain.Joined(", ", "Of the tests, only "+command+" has run", testCounts(check.Tests)))
		}
	}
	var unproven []string
	for _, commit := range r.WorkCommits {
		if !slices.ContainsFunc(commit.Proofs, func(proof model.Proof) bool { return proof.Code == receipt.FixProven }) {
			unproven = append(unproven, fmt.Sprintf("%.7s", commit.ID))
		}
	}
	if unproven != nil {
		lines = append(lines, "No test was seen to fail before, and pass with: "+listed(unproven, plainText))
	}
	return lines
}
