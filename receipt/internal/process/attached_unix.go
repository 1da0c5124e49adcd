//go:build !windows

package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// endingSignals are those by which a person or a host ends a command.
var endingSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// RunAttached runs a command as the calling shell would have: in its process group, with its stdin,
// and writing to its files. It ends with that shell. An error means that it did not start.
func RunAttached(c Command, stdout, stderr *os.File) (Exit, error) {
	program, err := Find(c.Argv[0], c.Dir)
	if err != nil {
		return Exit{}, err
	}
	pumps, err := attachOutputs(c, stdout, stderr)
	if err != nil {
		return Exit{}, err
	}
	cmd := &exec.Cmd{
		Path: program, Args: c.Argv, Stdin: c.Stdin, Stdout: pumps[0].in, Stderr: pumps[len(pumps)-1].in, SysProcAttr: endingWithUs(),
	}
	exit, err := waitAttached(cmd)
	for _, p := range pumps {
		p.finish(context.Background())
		exit.ReaderLeft = exit.ReaderLeft || p.passage.readerLeft.Load()
		exit.WasCut = exit.WasCut || p.passage.wasCut.Load()
		// The command has written to our pipe and could not see this error, as on a full disk. It fails all the same.
		if writeErr := p.passage.writeErr.Load(); writeErr != nil && (exit.Code == 0 || exit.Signal == syscall.SIGPIPE) {
			fmt.Fprintf(stderr, "%s: write error: %v\n", c.Argv[0], errors.Unwrap(*writeErr))
			exit.Code, exit.Signal, exit.WasCut = 1, 0, true
		}
	}
	return exit, err
}

// attachOutputs gives both streams one pump if they go to one place, since only that keeps their order.
func attachOutputs(c Command, stdout, stderr *os.File) (pumps []*pump, err error) {
	streams := []Stream{{Live: stdout, Capture: c.Stdout.Capture}, {Live: stderr, Capture: c.Stderr.Capture}}
	stdoutInfo, _ := stdout.Stat()
	stderrInfo, _ := stderr.Stat()
	if os.SameFile(stdoutInfo, stderrInfo) {
		streams = streams[:1]
	}
	for _, stream := range streams {
		file := stream.Live.(*os.File)
		out, in, err := channelLike(file)
		if err != nil {
			return nil, err
		}
		pumps = append(pumps, pumpBetween(in, out, stream, &passage{to: file}))
	}
	return pumps, nil
}

func waitAttached(cmd *exec.Cmd) (Exit, error) {
	// With a handler, a reader that has left causes a write error instead of our death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range endingSignals {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// Linux ties a child to the thread that started it.
	runtime.LockOSThread()
	shell := os.Getppid()
	if err := cmd.Start(); err != nil {
		signal.Stop(signals)
		return Exit{}, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	interrupted := watch(cmd.Process, shell, signals, ended)
	exit := Exit{Code: exitCode(cmd.ProcessState)}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		exit.Signal = status.Signal()
	}
	// A signal to the group may have ended the command before it reached this goroutine.
	signal.Stop(signals)
	exit.Interrupted = interrupted || len(signals) > 0 || exit.Signal == syscall.SIGKILL || slices.Contains(endingSignals, exit.Signal)
	return exit, nil
}

// watch returns when the program has ended, and reports whether something told it to.
func watch(program *os.Process, shell int, signals <-chan os.Signal, ended <-chan struct{}) (interrupted bool) {
	ticks := time.NewTicker(50 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ended:
			return interrupted
		case s := <-signals:
			// A signal nearly always goes to the whole group, and a second one could cut the program's
			// cleaning up short. So it is passed on late, and never if the keyboard sends it.
			if !interrupted && (s == syscall.SIGTERM || s == syscall.SIGHUP) {
				time.AfterFunc(killGrace, func() { _ = program.Signal(s) })
			}
			interrupted = true
		case <-ticks.C:
			if !interrupted && len(signals) == 0 && os.Getppid() != shell {
				interrupted = true
				_ = program.Signal(syscall.SIGTERM)
				time.AfterFunc(killGrace, func() { _ = program.Kill() })
			}
		}
	}
}
