package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/run"
)

// witness records the checks of the shell calls that an event tells of. It comes before the event's handler,
// so that the status and the gate know of them.
func (c call) witness(ctx context.Context) error {
	calls, err := chat.CallsOf(c.address)
	if err != nil {
		return err
	}
	shell := c.event.Shell
	if shell != nil && shell.IsGuessed {
		shell.Dialect = chat.DialectOf(c.address, shell.Dialect) // an agent mostly keeps to one shell
	}
	if shell != nil && shell.Dialect != c.dialect() {
		_ = calls.NoteDialect(shell.Dialect) // without it, commands may be spelled for another shell
	}
	if shell != nil && shell.End != nil {
		err = c.witnessEnd(ctx, calls, *shell)
	}
	if shell != nil && c.event.Kind == host.AfterTool && receipt.MayHideCheck(shell.Read()) {
		chat.NoteUnjudged(c.session)
	}
	if c.event.LateCall != nil {
		for _, open := range calls.Open() {
			late := c.event.LateCall(host.ShellCall{Call: open})
			switch {
			case late == nil:
			case late.End == nil: // it was denied
				calls.End(open.ID, false)
			default:
				err = errors.Join(err, c.witnessEnd(ctx, calls, *late))
			}
		}
	}
	if shell != nil && c.event.Kind == host.BeforeTool {
		err = errors.Join(err, run.Expect(ctx, c.address, calls, shell.Call))
	}
	return err
}

// dialect returns the shell for which to spell the agent's commands.
func (c call) dialect() receipt.Dialect { return chat.DialectOf(c.address, host.LikelyDialect()) }

func (c call) witnessEnd(ctx context.Context, calls chat.Calls, shell host.ShellCall) error {
	ended := shell.Call
	if open := calls.Open(shell.ID); open != nil {
		ended = open[0]
	} else if shell.HasMoved {
		ended.Dir = likelyStart(ended)
	}
	ended.Line = shell.Line // another hook may have rewritten it
	ended.Dialect = shell.Dialect
	return run.Witness(ctx, c.address, calls, ended, *shell.End)
}

// likelyStart returns the folder in which a line began, given only the folder in which it may have ended. That is
// the nearest folder, at or above that one, from which the line's own cd leads to a folder that exists.
func likelyStart(ended chat.Call) string {
	isLost := func(check *receipt.Step) bool {
		_, err := os.Stat(check.Dir)
		return err != nil
	}
	for tried := ended; tried.Dir != filepath.Dir(tried.Dir); tried.Dir = filepath.Dir(tried.Dir) {
		if !slices.ContainsFunc(tried.Read().Checks(), isLost) {
			return tried.Dir
		}
	}
	return ended.Dir
}
