// Package inherit reads another session for adopt. That session may come from anywhere, so only files that match
// their hashes are taken, and no path that it names outside the project is read.
package inherit

import (
	"cmp"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// An Inheritance is what an adoption brings along.
type Inheritance struct {
	*model.Document
	Source  model.Origin
	History []model.Event
	Files   []format.File
	// Receipts are the checks' receipts. Their snapshots are needed to name changed files.
	Receipts []*receipt.Receipt
	Remarks  []fault.Diagnostic
	// Project is the path of the source's project, if the source stores it.
	Project string
}

// Remark adds a warning about something that was not adopted unchanged.
func (in *Inheritance) Remark(format string, args ...any) {
	in.Remarks = append(in.Remarks, fault.Warning(fault.AdoptRemark, format, args...))
}

// Validate refuses a document that devstate would not have written.
func (in *Inheritance) Validate() error {
	return cmp.Or(
		input.ValidateID("session", in.Source.SessionID),
		in.ValidateLimits(),
		in.ValidatePlan(),
		format.ValidateState(format.Encode(in.Document)),
	)
}

// Confine clears the observations and terms that would make devstate read a file outside the project.
func (in *Inheritance) Confine() {
	for _, file := range in.ObservedFiles() {
		if !place.IsLocal(file.Path) && file.SHA256 != "" {
			file.SHA256 = ""
			file.Run = nil
			in.Remark("%s lies outside the project, so it is not read until you observe it", file.Path)
		}
	}
	in.Ledger = slices.DeleteFunc(in.Ledger, func(entry model.Entry) bool { return !staysInProject(entry.Terms, nil) })
	for i, check := range in.Checks {
		if !staysInProject(check.Terms, nil) {
			in.Checks[i].Terms = receipt.Terms{}
			in.Remark("the options of %s named files outside the project, and were reset", check.Label())
		}
	}
}

// FollowRuns records the session in which each unfinished run continues. It does so only within the same project,
// because no other session can be asked for the result later.
func (in *Inheritance) FollowRuns(isSameProject bool) {
	for _, ref := range in.RunRefs() {
		if ref.Unfinished() && isSameProject {
			ref.RunsIn = cmp.Or(ref.RunsIn, in.Source.SessionID)
		} else {
			ref.RunsIn = ""
		}
	}
}

// staysInProject reports whether judging a run reads only files of the project.
func staysInProject(terms receipt.Terms, binding *receipt.Binding) bool {
	paths := slices.Concat(terms.Only, terms.Also, terms.Artifacts)
	if binding != nil {
		for _, artifact := range binding.Artifacts {
			paths = append(paths, artifact.Path)
		}
	}
	return terms.OuterRoot == "" && !slices.ContainsFunc(paths, func(path string) bool { return !place.IsLocal(path) })
}
