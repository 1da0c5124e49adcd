//go:build !windows

package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/run"
)

// Run runs a command once, whatever goes wrong, and records it if it is a check. It prints nothing.
func Run(argv []string, now func() time.Time) (exitCode int) {
	start := shellStart()
	var line *run.TypedLine // the functions that release 2 has exported pass none
	_ = json.Unmarshal([]byte(os.Getenv(lineVariable)), &line)
	Withdraw()
	program := receipt.FindProgram(argv[0])
	_ = os.Setenv("_", program) // as a shell sets it
	if signal.Ignored(syscall.SIGINT) {
		signal.Ignore(syscall.SIGQUIT) // a background job ignores both signals, but Go has reset this one
	}
	attached := &receipt.Attachment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	record(run.CaptureRequest{Argv: argv, Attached: attached, ShellStart: start, Line: line}, now)
	switch {
	case !attached.Started:
		return become(program, argv)
	case attached.Signal != 0:
		// Go would print its stacks if it died of some signals, so a shell dies in its place.
		script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", attached.Signal, attached.ExitCode)
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
	}
	return attached.ExitCode
}

// record runs and records the command, if it is a check in an agent's shell. Otherwise it starts nothing.
func record(request run.CaptureRequest, now func() time.Time) {
	// A fault of ours must not cost the agent its command, nor pass for that command's success.
	request.Attached.ExitCode = 125
	defer func() { _ = recover() }()
	if dir, err := os.Getwd(); err == nil && chat.IsCheck(request.Argv, dir) {
		if s := agentsSession(dir, now); s != nil {
			run.Capture(context.Background(), s, request)
		}
	}
}

// shellStart returns the shell's first environment, one NAME=value to a line. The functions that release 2 has
// exported pass only the shell's id, by which Linux can tell it.
func shellStart() string {
	if start := os.Getenv(startVariable); start != "" {
		return start
	}
	pid, _, _ := strings.Cut(os.Getenv("DEVSTATE_SHELL"), " ")
	return firstEnvironment(pid)
}

// become replaces this process with the program. It returns only if that cannot start.
func become(program string, argv []string) (exitCode int) {
	environment := os.Environ()
	endWithParent()
	err := syscall.Exec(program, argv, environment)
	if errors.Is(err, syscall.ENOEXEC) { // a shell reads a file without #! itself
		shell := cmp.Or(receipt.FindProgram("bash"), "/bin/sh")
		err = syscall.Exec(shell, append([]string{shell, program}, argv[1:]...), environment)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", argv[0], err)
	if errors.Is(err, syscall.ENOENT) {
		return 127
	}
	return 126
}
