package receipt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/process"
	"example.com/devstate.git/receipt/internal/stamp"
	"example.com/devstate.git/receipt/internal/stdin"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
)

// A Command is what to run and where its output goes as it comes.
type Command struct {
	Argv           []string
	Cwd            string        // relative to the project, or absolute
	Timeout        time.Duration // zero is none
	Stdout, Stderr io.Writer     // nil discards
	// Stdin is passed on if it has input. Otherwise the command reads nothing.
	Stdin *os.File

	// Attached, if set, takes the place of the timeout and the streams above.
	Attached *Attachment
	// Steering are the command's steering variables, already masked.
	Steering []string
	// MaskedVariables means that the values of some of those are not shown.
	MaskedVariables bool
	// Prose are globs that leave the scope, besides those that the project ignores. With SkipsAgentFiles, so do the AgentFiles.
	Prose           []string
	SkipsAgentFiles bool
	// LogFiles are the absolute paths to which the agent's line sends the command's output.
	LogFiles []string
	// Builds means that the untracked files which it writes are its artifacts.
	Builds bool
	// Previous is the receipt of the command's last run, or nil. It helps to recognise a build's artifacts.
	Previous *Receipt
	// Earlier are the last receipts of all the project's checks. They show what a cache may have missed.
	Earlier []*Receipt
}

// Startable reports whether the command's program exists and may be run.
func (p *Project) Startable(c Command) bool {
	_, err := process.Find(c.Argv[0], p.tree.Abs(c.Cwd))
	return err == nil
}

// HasInput reports whether something waits on the command's Stdin.
func (c Command) HasInput() bool { return stdin.Waiting(c.Stdin) }

// Run runs a check and binds the result to the files that its terms select. When ctx ends
// the command's whole group is ended; a cause with a method Signal() syscall.Signal says
// by which signal.
func (p *Project) Run(ctx context.Context, c Command, terms Terms, projectIgnore []string) (*Receipt, Output) {
	head := make(chan string, 1)
	go func() { head <- git.Head(ctx, p.tree.Root) }()
	p.tree.Rescan()
	rec := p.startRecording(ctx, c, terms, projectIgnore)
	r := rec.receipt
	before, scanErr := p.tree.Snapshot(ctx, rec.scope)
	if scanErr == nil {
		before.Freeze()
	}
	rec.reports.noteExisting()
	rec.takeStamps(ctx, stamp.Run{Started: p.pathsOf(r.Programs, c.Argv[0]), Getenv: os.Getenv})

	tests := testrun.NewReader(rec.line.Runner())
	rec.output = p.execute(ctx, c, r, tests)

	r.EnvironmentSHA256 = Variables(os.Environ()).SHA256()
	r.GitHead = <-head
	rec.readOutput(r, tests)
	rec.judgeCutRun(r)
	rec.reports.since = r.StartedAt.Add(-tree.SettleTime) // a file system's clock may be coarse
	rec.readProducts()
	if scanErr == nil {
		scanErr = rec.bindRun(ctx, before)
	}
	if scanErr == nil {
		rec.stamps.allowOwnWrites(ctx)
	}
	rec.finish(ctx, before, scanErr)
	return r, rec.output
}

// RunUnbound runs a command without fingerprinting any file, so its receipt is no evidence.
func (p *Project) RunUnbound(ctx context.Context, c Command) (*Receipt, Output) {
	r := p.newReceipt(c, Terms{})
	return r, p.execute(ctx, c, r, testrun.NewReader(""))
}

// execute runs the command, and notes in r how it ended.
func (p *Project) execute(ctx context.Context, c Command, r *Receipt, tests *testrun.Reader) (output Output) {
	r.StartedAt = p.tree.Now().UTC()
	var stdout, stderr logBuffer
	exit, startErr := process.Exit{Interrupted: true}, error(nil)
	if ctx.Err() == nil {
		exit, r.ReadInput, startErr = c.start(ctx, p.tree.Abs(c.Cwd), io.MultiWriter(&stdout, tests.Stdout()), io.MultiWriter(&stderr, tests.Stderr()))
		r.ExitCode = &exit.Code
	}
	r.FinishedAt = p.tree.Now().UTC()
	switch {
	case startErr != nil:
		recordFailedStart(r, startErr)
	case exit.Interrupted && c.Attached != nil:
		r.Result, r.Cause = Interrupted, "it was ended from outside"
	case exit.ReaderLeft && (exit.WasCut || r.Terms.accepts(exit.Code)):
		r.Result, r.Cause, r.CauseCode = Interrupted, "its reader left before the end", CauseReaderLeft
	case exit.Interrupted:
		r.Result, r.Cause = Interrupted, context.Cause(ctx).Error()
	case exit.TimedOut:
		r.Result, r.Cause = Timeout, fmt.Sprintf("timed out after %s", c.Timeout)
	case r.Terms.accepts(exit.Code):
		r.Result = Pass
	default:
		r.Result = Fail
	}
	output.Stdout, r.Stdout = stdout.masked()
	output.Stderr, r.Stderr = stderr.masked()
	return output
}

func (p *Project) newReceipt(c Command, terms Terms) *Receipt {
	return &Receipt{
		Format: Format, Argv: MaskArgs(c.Argv), Cwd: c.Cwd, Terms: terms, Environment: c.Steering, Captured: c.Attached != nil,
		MaskedVariables: c.MaskedVariables, Prose: c.Prose, SkipsAgentFiles: c.SkipsAgentFiles,
		HiddenVariables: command.Read(c.Argv, "").LoadsVariables, TimeoutMS: c.Timeout.Milliseconds(), StartedAt: p.tree.Now().UTC(),
	}
}

// start runs the command to its end, and copies its two streams to the writers.
func (c Command) start(ctx context.Context, dir string, stdout, stderr io.Writer) (_ process.Exit, readInput bool, _ error) {
	if c.Attached != nil {
		return c.Attached.run(c.Argv, dir, stdout, stderr)
	}
	input := stdin.From(c.Stdin)
	exit, err := process.Run(ctx, process.Command{
		Argv: c.Argv, Dir: dir, Timeout: c.Timeout, Stdin: input.File,
		Stdout: process.Stream{Live: c.Stdout, Capture: stdout}, Stderr: process.Stream{Live: c.Stderr, Capture: stderr},
	})
	return exit, input.End(), err
}

// recordFailedStart notes in r why the command could not start, with the exit code that a shell would give.
func recordFailedStart(r *Receipt, err error) {
	r.Result = ExecError
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		r.ExitCode = new(127)
		r.Cause = fmt.Sprintf("could not start %s: no such program", r.Argv[0])
		r.CauseCode = CauseNoSuchProgram
		return
	}
	// The cause names the program itself, so the errors that only add its name are taken off.
	if execErr, ok := errors.AsType[*exec.Error](err); ok {
		err = execErr.Err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	r.ExitCode = new(126)
	r.Cause = fmt.Sprintf("could not start %s: %s", r.Argv[0], Mask(err.Error()))
	if errors.Is(err, syscall.ENOEXEC) {
		r.CauseCode = CauseNoInterpreter
	}
	if errors.Is(err, exec.ErrDot) {
		r.Cause += "; give its path, as in ." + string(os.PathSeparator) + r.Argv[0]
	}
}
