//go:build !windows

package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/run"
)

// A call is one command that a function has handed over.
type call struct {
	argv                []string
	shellPID, parentPID string
	shellStart          string
	now                 func() time.Time
}

// Run runs a command once, whatever goes wrong, and records it if it is a check. It prints nothing.
func Run(argv []string, now func() time.Time) (exitCode int) {
	c := call{argv: argv, shellStart: os.Getenv(startVariable), now: now}
	c.shellPID, c.parentPID, _ = strings.Cut(os.Getenv(shellVariable), " ")
	Withdraw()
	program := receipt.FindProgram(argv[0])
	_ = os.Setenv("_", program) // as a shell sets it
	if signal.Ignored(syscall.SIGINT) {
		signal.Ignore(syscall.SIGQUIT) // a background job ignores both signals, but Go has reset this one
	}
	attached := &receipt.Attachment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	c.record(attached)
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
func (c call) record(attached *receipt.Attachment) {
	// A fault of ours must not cost the agent its command, nor pass for that command's success.
	attached.ExitCode = 125
	defer func() { _ = recover() }()
	identity, err := host.Identify("", os.Getenv)
	if err == nil && identity.Source == host.DefaultSource {
		return // a person's own shell
	}
	address := state.Address{WorkDir: ".", ID: identity.Session, Host: identity.Host, Now: c.now}
	project, err := state.OpenProject(address)
	if err != nil || !chat.Captures(project, c.argv) {
		return
	}
	for _, h := range host.All() {
		if address.ID == "" { // the variables name no session, but a hook may have noted one for the host's process
			address.ID = chat.SessionIn(project, h.Process(c.parentPID))
			address.Host = h.Name
		}
	}
	session, err := state.Open(address)
	if err != nil {
		return
	}
	if c.shellStart == "" {
		c.shellStart = firstVariablesOf(c.shellPID)
	}
	run.Capture(context.Background(), session, run.CaptureRequest{Argv: c.argv, Attached: attached, ShellStart: c.shellStart})
}

// firstVariablesOf returns a process's first environment, one NAME=value to a line. A shell that has inherited the
// functions has not saved its own. The result is empty except on Linux.
func firstVariablesOf(pid string) string {
	variables, _ := os.ReadFile("/proc/" + pid + "/environ")
	return strings.ReplaceAll(string(variables), "\x00", "\n")
}

// become replaces this process with the program. It returns only if that cannot start.
func become(program string, argv []string) (exitCode int) {
	environment := os.Environ()
	if h, err := host.Named(argv[0]); err == nil && h.NeedsProfile {
		self, _ := os.Executable()
		for _, export := range Exports(self) {
			environment = append(environment, export.Variable+"="+export.Value)
		}
	}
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
