package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/run"
)

// The exit codes of verify and once that are not the command's own, as timeout(1) has them.
const (
	exitTimeout = 124
	exitRefused = 125
	exitSignal  = 128
)

func (a *app) runsCommand() bool { return a.command.Name() == "verify" || a.command.Name() == "once" }

// runFlags are the flags that verify and once share.
type runFlags struct {
	timeout timeoutValue
	quiet   bool
}

func (f *runFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.timeout, "timeout", "end the command and its children after this long, such as 90s or 10m")
	cmd.Flags().BoolVar(&f.quiet, "quiet", false, "show output only on failure, and then its tail")
}

// A timeoutValue is a duration in which a bare number means seconds.
type timeoutValue time.Duration

func (t *timeoutValue) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("give a duration, such as 90s or 10m")
	}
	*t = timeoutValue(d)
	return nil
}

func (t *timeoutValue) String() string { return "" }

func (t *timeoutValue) Type() string { return "DURATION" }

// An interruption is the signal that ended a run.
type interruption syscall.Signal

func (i interruption) Error() string { return fmt.Sprintf("interrupted by signal %d", int(i)) }

func (i interruption) Signal() syscall.Signal { return syscall.Signal(i) }

// A runner connects one run to this process's signals and streams.
type runner struct {
	*app
	ctx            context.Context
	launch         run.Launch
	quiet          bool
	stdout, stderr io.Writer
	midLine        atomic.Bool // stderr's last byte was not a line end
}

func (a *app) newRunner(flags runFlags) *runner {
	postponeCollecting()
	capture.Withdraw()
	r := &runner{app: a, ctx: untilSignal(), quiet: flags.quiet}
	r.stdout, r.stderr = a.stdout, lineTracker{a.stderr, &r.midLine}
	stdoutFile, _ := a.stdout.Stat()
	stderrFile, _ := a.stderr.Stat()
	if a.wantsJSON() {
		r.stdout = r.stderr
	} else if os.SameFile(stdoutFile, stderrFile) {
		r.stdout = lineTracker{a.stdout, &r.midLine}
	}
	r.launch = run.Launch{Timeout: time.Duration(flags.timeout), Waiting: func(receiptID string, since time.Time) {
		fmt.Fprint(r.stderr, view.Waiting(receiptID, now().Sub(since)))
	}}
	if spec := a.given("spec"); !a.legacy() && (spec == nil || *spec != "-") {
		r.launch.Stdin, _ = a.stdin.(*os.File)
	}
	// DEV_STATE 1.1 passed no output on, so its callers may never read stderr.
	if !flags.quiet && !a.legacy() {
		r.launch.Stdout, r.launch.Stderr = r.stdout, r.stderr
	}
	return r
}

type lineTracker struct {
	io.Writer
	midLine *atomic.Bool
}

func (t lineTracker) Write(p []byte) (int, error) {
	if len(p) > 0 {
		t.midLine.Store(p[len(p)-1] != '\n')
	}
	return t.Writer.Write(p)
}

// untilSignal returns a context that a signal ends, with an interruption as its cause.
func untilSignal() context.Context {
	// Handle SIGPIPE, so that a reader that closes early causes a write error instead of killing devstate.
	// Ignoring the signal would also work, but the command would inherit that setting.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		cancel(interruption((<-signals).(syscall.Signal)))
		// After the sleep the command is dead. If recording it hangs on the lock, a second signal kills devstate.
		time.Sleep(5 * time.Second)
		signal.Stop(signals)
	}()
	return ctx
}

func (r *runner) signalCode() (exitCode int, interrupted bool) {
	cause, interrupted := errors.AsType[interruption](context.Cause(r.ctx))
	return exitSignal + int(cause), interrupted
}

func (r *runner) endLine() {
	if r.midLine.Load() {
		fmt.Fprintln(r.stderr)
	}
}

// failed ends the output's last line, takes the exit code from a signal if one came, and returns err.
func (r *runner) failed(err error) error {
	r.endLine()
	if exitCode, interrupted := r.signalCode(); interrupted {
		r.exitCode = exitCode
	}
	return err
}

// conclude prints any output that was held back, then the verdict, and sets the exit code.
func (r *runner) conclude(e *run.Execution, verdict string) {
	if r.legacy() {
		r.answer(ops.Ran(e, true), "", exitOK)
		return
	}
	believed := e.Receipt.Result == receipt.Pass && (e.Check == nil || len(e.Receipt.Doubts) == 0 || e.Check.Verdict == model.Fresh)
	switch {
	case r.quiet && !believed:
		_, _ = r.stdout.Write(view.Tail(e.Output.Stdout))
		_, _ = r.stderr.Write(view.Tail(e.Output.Stderr))
	case !r.quiet && e.Source != run.Ran:
		_, _ = r.stdout.Write(e.Output.Stdout)
		_, _ = r.stderr.Write(e.Output.Stderr)
	}
	r.endLine()
	fmt.Fprint(r.stderr, verdict)
	r.answer(ops.Ran(e, false), "", r.exitCodeOf(e.Receipt))
}

func (r *runner) exitCodeOf(ended *receipt.Receipt) int {
	exitCode, interrupted := r.signalCode()
	switch {
	case interrupted:
		return exitCode
	case ended.Result == receipt.Pass:
		return exitOK
	case ended.Result == receipt.Timeout:
		return exitTimeout
	case ended.ExitCode == nil || *ended.ExitCode == 0 || ended.Result == receipt.Fail && ended.Cause != "":
		return exitUnmet // the command's own code was acceptable, but an artifact is missing
	}
	return *ended.ExitCode
}
