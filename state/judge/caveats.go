package judge

import (
	"context"
	"os"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/model"
)

// This file has the remarks that say what a green answer rests on.

// remarkOnNarrowed marks the passing tests if all that count are narrowed.
func remarkOnNarrowed(checks []Check) {
	isTest := func(c Check) bool { return c.Counts && c.Kind == "test" }
	if slices.ContainsFunc(checks, func(c Check) bool { return isTest(c) && (!c.Ruling.Purpose.Narrowed() || c.Required) }) {
		return
	}
	for i, c := range checks {
		if isTest(c) && c.Verdict == model.Fresh {
			checks[i].Remarks = append(checks[i].Remarks, model.Remark{Code: model.OnlyNarrowed})
		}
	}
}

// RemarkOnLeftBehind marks the passes that rest on a file which the work had changed before its last commit, and
// which that commit lacks.
func (r *Reading) RemarkOnLeftBehind(ctx context.Context) {
	w := r.Judge.Work(ctx, r.Loaded.Document)
	isPass := func(c Check) bool { return c.Counts && c.Verdict == model.Fresh }
	if w == nil || !slices.ContainsFunc(r.Checks, isPass) {
		return
	}
	project, opening := r.Loaded.Place.Project(), w.Opening()
	changes := chat.ChangesSince(ctx, r.Judge.Look, project.Root, opening)
	if changes == nil || changes.CommitCount == 0 || len(changes.Uncommitted) == 0 {
		return
	}
	moves := git.Reflog(ctx, project.Root)
	last := slices.IndexFunc(moves, git.Move.MadeCommit)
	left := slices.DeleteFunc(changes.Uncommitted, func(path string) bool {
		info, err := os.Lstat(project.Abs(path))
		return last < 0 || err != nil || info.ModTime().Unix() > moves[last].At.Unix()
	})
	for i, c := range r.Checks {
		if !isPass(c) {
			continue
		}
		if files := slices.DeleteFunc(slices.Clone(left), func(path string) bool { return !c.Receipt.HasInScope(path) }); len(files) > 0 {
			r.Checks[i].Remarks = append(r.Checks[i].Remarks, model.Remark{Code: model.LeftUncommitted, Files: files})
		}
	}
}
