package run

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/place"
)

// This file has the two ends of a host's shell call. The address names the chat, and the line says which
// projects it checks.

// Expect fingerprints each project that a call is about to check, so that Witness can tell whether files changed.
func Expect(ctx context.Context, address state.Address, calls chat.Calls, call chat.Call) error {
	call.StartedAt = address.Clock()()
	call.Before = map[string]receipt.Moment{}
	for _, check := range call.Read().Checks() {
		s, _ := locate(address, check)
		if s == nil || chat.RefuseLinks(s) != nil {
			continue
		}
		root := s.Project().Dir()
		if _, isSeen := call.Before[root]; isSeen {
			continue
		}
		// The line may check another project than the one that the agent is in.
		_ = chat.Tend(ctx, s, false)
		call.Before[root] = receipt.Moment{}
		if chat.MayFingerprint(s) {
			call.Before[root] = chat.MomentNow(ctx, s)
		}
	}
	if len(call.Before) == 0 {
		return nil
	}
	return calls.Begin(call)
}

// Witness records each check of a call that has ended, unless a shell function has recorded it already.
func Witness(ctx context.Context, address state.Address, calls chat.Calls, call chat.Call, report receipt.Report) (err error) {
	line := call.Read()
	isRecorded := func(check *receipt.Step) bool {
		s, _ := locate(address, check)
		return s != nil
	}
	hasFailed := report.ExitCode == nil || *report.ExitCode != 0
	if call.Before == nil && !slices.ContainsFunc(line.Checks(), isRecorded) || !calls.End(call.ID, hasFailed) {
		return nil
	}
	for dir := range call.Before {
		address.WorkDir = dir
		if s, err := state.Open(address); err == nil {
			_ = chat.Tend(ctx, s, false) // a sandboxed function may have borrowed the session there
		}
	}
	report.StartedAt = call.StartedAt
	outcomes := line.Outcomes(report, func(check *receipt.Step) *receipt.Capture {
		return captureOf(address, check, call, slices.Contains(line.Functions(), check.Program()))
	})
	// The failures come first, in case the hook runs out of time.
	for _, isFailure := range []bool{true, false} {
		for _, outcome := range outcomes {
			s, request := locate(address, outcome.Step)
			if s == nil || outcome.IsFailure() != isFailure || !place.IsFolder(outcome.Dir) {
				continue
			}
			w := &witness{seen: receipt.Sighting{Outcome: outcome, StartedAt: call.StartedAt, Before: call.Before[s.Project().Dir()]}}
			w.session = s
			w.isOnStash = line.IsOnStash(outcome.Step)
			w.request.CheckRequest = request
			err = errors.Join(err, w.record(ctx))
		}
	}
	return err
}

// locate returns the chat's session in the project that a check works on, and the check as that project knows
// it. The session is nil unless the project has opted in.
func locate(address state.Address, check *receipt.Step) (*state.Session, state.CheckRequest) {
	folder := receipt.PurposeOf(check.Argv, check.Dir).Folder()
	address.WorkDir = folder
	s, err := state.Open(address)
	if err != nil || !chat.OptedIn(s) {
		return nil, state.CheckRequest{}
	}
	if typedIn, err := place.FindProject(check.Dir, false); err == nil && typedIn.Root == s.Project().Dir() {
		return s, state.CheckRequest{Argv: check.Argv, Cwd: typedIn.WorkDir}
	}
	// An option such as -C has led there from outside. The same command runs in that folder with "." in its place.
	argv := slices.Clone(check.Argv)
	for i, word := range argv {
		option, path := "", word
		if before, after, hasValue := strings.Cut(word, "="); hasValue {
			option, path = before+"=", after
		}
		if place.Resolve(check.Dir, path) == filepath.Clean(folder) {
			argv[i] = option + "."
			return s, state.CheckRequest{Argv: argv, Cwd: folder}
		}
	}
	return s, state.CheckRequest{Argv: argv, Cwd: s.Project().Place.Relative(check.Dir)}
}

// captureOf returns what a shell function has recorded of a check during a call, or nil. If only the shell knew
// the check's words, any run of its program will do.
func captureOf(address state.Address, check *receipt.Step, call chat.Call, hadFunction bool) *receipt.Capture {
	s, request := locate(address, check)
	if s == nil {
		return nil
	}
	loaded, err := s.Store.Load()
	if err != nil {
		return nil
	}
	argv, cwd := receipt.MaskArgs(request.Argv), s.Project().Place.Relative(request.Cwd)
	var similar *receipt.Capture
	for _, r := range s.Store.RecentReceipts(loaded.Document) {
		isSame := slices.Equal(r.Argv, argv) && r.Cwd == cwd
		capture := &receipt.Capture{Passed: r.Result == receipt.Pass, Failed: r.Result.Failed()}
		switch {
		case r.StartedAt.Before(call.StartedAt):
		case isSame && r.Captured:
			return capture
		case isSame && call.StartedAt.IsZero():
			return nil // without the time of the call, only the check's last run can be the call's
		case r.Captured && hadFunction && r.Argv[0] == check.Program() && similar == nil && !check.IsExact():
			similar = capture
		}
	}
	return similar
}
