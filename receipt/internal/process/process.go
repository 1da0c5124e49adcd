// Package process runs one command in a process group or job of its own or, if it is attached, in the caller's.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// killGrace is how long a group has to end by itself after it was asked to.
const killGrace = 2 * time.Second

// A Stream is where one of the command's outputs goes.
type Stream struct {
	Live    io.Writer // may block; after its first error it gets no more
	Capture io.Writer // gets every byte, and none after Run returns
}

// A Command runs with no shell.
type Command struct {
	Argv           []string
	Dir            string
	Timeout        time.Duration // zero is none
	Stdin          *os.File      // nil is empty
	Stdout, Stderr Stream
}

// Exit says how a command that started came to its end.
type Exit struct {
	Code        int // 128+N after signal N
	TimedOut    bool
	Interrupted bool // by the context or, if it was attached, from outside
	// The rest is for a command that was attached.
	Signal     syscall.Signal // the one that it died of
	ReaderLeft bool           // some of its output could not be passed on
	WasCut     bool           // so its own pipe was closed
}

// Find returns the file that a shell in dir would run for a program's name.
func Find(program, dir string) (string, error) {
	inDir := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return dir + string(filepath.Separator) + path // Join would take ".." out before a link is followed
	}
	if strings.ContainsAny(program, `/`+string(filepath.Separator)) {
		return exec.LookPath(inDir(program))
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(inDir(filepath.Join(folder, program))); err == nil {
			return path, nil
		}
	}
	// cmd.exe would run a program of the working folder, and PowerShell would not. So the caller must say.
	if _, err := exec.LookPath(inDir(program)); err == nil && runtime.GOOS == "windows" {
		return "", &exec.Error{Name: program, Err: exec.ErrDot}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// A signalled is the cause of a context that a signal ended.
type signalled interface {
	error
	Signal() syscall.Signal
}

// Run waits for the command. An error means that it did not start. If a signal ended ctx,
// the group gets the same one.
func Run(ctx context.Context, c Command) (Exit, error) {
	program, err := Find(c.Argv[0], c.Dir)
	if err != nil {
		return Exit{}, err
	}
	stdout, err := startPump(c.Stdout)
	if err != nil {
		return Exit{}, err
	}
	defer stdout.finish(ctx)
	stderr, err := startPump(c.Stderr)
	if err != nil {
		return Exit{}, err
	}
	defer stderr.finish(ctx)

	cmd := &exec.Cmd{Path: program, Args: c.Argv, Dir: c.Dir, Stdout: stdout.in, Stderr: stderr.in}
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	group, err := startGroup(cmd)
	if err != nil {
		return Exit{}, err
	}
	defer group.release()
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()

	var timeout <-chan time.Time
	if c.Timeout > 0 {
		timeout = time.After(c.Timeout)
	}
	var exit Exit
	select {
	case <-ended:
	case <-timeout:
		exit.TimedOut = true
		group.stop(syscall.SIGTERM, ended)
	case <-ctx.Done():
		exit.Interrupted = true
		signal := syscall.SIGTERM
		if cause, ok := errors.AsType[signalled](context.Cause(ctx)); ok {
			signal = cause.Signal()
		}
		group.stop(signal, ended)
	}
	exit.Code = exitCode(cmd.ProcessState)
	return exit, nil
}
