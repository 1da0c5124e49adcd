package run

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// captureWait is how long a captured run waits for the lock, at its start and its end together.
const captureWait = 2 * time.Second

// A CaptureRequest is a command that an agent has typed into its shell.
type CaptureRequest struct {
	Argv     []string
	Attached *receipt.Attachment
	// ShellStart is the shell's first environment, one NAME=value to a line. It is empty if that is not known.
	ShellStart string
	// Line is nil if nothing is known of the agent's line.
	Line *TypedLine
}

// A TypedLine is what a captured run needs to know of the line that has started it.
type TypedLine struct {
	// Variables are the names that the line assigns to. Only their values are shown.
	Variables []string
	// LogFiles take the output of its checks.
	LogFiles []string
}

// Capture runs a project check as the shell would have, and records it as Verify would. A run that cannot be
// recorded is listed as unrecorded. If the attachment has not Started afterwards, the caller must run the command.
func Capture(ctx context.Context, s *state.Session, request CaptureRequest) {
	project := s.Store.Place.Project()
	command, err := state.ResolveCommand(nil, project, request.Argv, "")
	if err != nil || !chat.OptedIn(s) || !chat.MayFingerprint(s) {
		return
	}
	// An option such as -C may lead to another project. The witness records the run there.
	if checked, err := place.FindProject(receipt.PurposeOf(request.Argv, project.WorkDir).Folder(), false); err != nil || checked.Root != project.Root {
		return
	}
	c := &capture{CaptureRequest: request}
	c.session = s
	c.request.Argv = request.Argv
	err = place.RefuseLinks(s.Store.Place)
	if err == nil {
		_, err = record(ctx, s, store.Write{Operation: "verify", Wait: captureWait}, c)
	}
	if err == nil {
		return
	}
	run := chat.NewUnrecordedRun(s, command, err)
	if c.result == nil {
		// The command has yet to run. It is listed first, so that a kill cannot hide it.
		if run.List(s) != nil {
			return
		}
		c.result, _ = s.Files(s.Store.Place, false).RunUnbound(ctx, receipt.Command{Argv: request.Argv, Cwd: command.Cwd, Attached: request.Attached})
	}
	if !request.Attached.Started {
		run.Unlist(s)
		return
	}
	run.At = s.Store.Now().UTC()
	run.Outcome = model.DescribeFailure(c.result)
	run.Harmless = !c.result.ShowsFailure() && (c.result.Result != receipt.Interrupted || c.result.CauseCode == receipt.CauseReaderLeft)
	_ = run.List(s) // the command has run, and nothing may be printed
}

// A capture is the job of Capture.
type capture struct {
	checkRun
	CaptureRequest
	// result is nil until the command has run.
	result *receipt.Receipt
}

func (c *capture) prepare(t *store.Transaction) error {
	noteSteering(t.Document, os.Environ(), c.ShellStart)
	if c.Line == nil {
		c.Line = &TypedLine{Variables: receipt.Variables(os.Environ()).ChangedSince(c.ShellStart)}
	}
	c.typed = c.Line.Variables
	if err := c.checkRun.prepare(t); err != nil {
		return err
	}
	c.command.Attached = c.Attached
	c.command.LogFiles = c.Line.LogFiles
	return nil
}

func (c *capture) execute(ctx context.Context) (*receipt.Receipt, receipt.Output, error) {
	c.stash = c.stashBehind(ctx, c.command.LogFiles)
	r, output := c.runCommand(ctx)
	r.HiddenVariables = r.HiddenVariables || c.ShellStart == "" // then the line may have set any of them
	c.withholdBlindPass(r, output)
	c.result = r
	return r, output, place.RefuseLinks(c.where) // the command may have put links into the session
}

func (c *capture) noteResult(ctx context.Context, t *store.Transaction, ended ending) {
	r := ended.receipt
	switch {
	case r.Result == receipt.ExecError || r.Result == receipt.Interrupted && r.CauseCode == receipt.CauseReaderLeft:
		c.takeBack(t, r)
		t.Did("no result for " + c.wanted.Text() + ": " + r.Cause)
	case c.stash != "":
		c.noteComparison(t, ended)
	default:
		c.checkRun.noteResult(ctx, t, ended)
	}
}

// takeBack undoes the start of a run. The check keeps its previous result.
func (c *checkRun) takeBack(t *store.Transaction, r *receipt.Receipt) {
	check, track := c.trackOf(t.Document, r.ID)
	if track == nil {
		return
	}
	check.TakeBack(r.ID, c.displaced)
	switch it := t.Items.Find(c.activeItem); {
	case len(check.Others) > 0 && check.Run.Unfinished():
		// Another run of the check has begun meanwhile, so the check stays as it is.
	case c.isNew && check.Run == nil:
		t.RemoveCheck(check.ID)
	case it != nil && !c.isNew && !c.wasOfActiveItem && slices.Contains(it.Joined, check.ID):
		it.Release(check.ID)
		check.GaveWay = c.gaveWay
	default:
		check.GaveWay = c.gaveWay
	}
}
