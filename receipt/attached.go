package receipt

import (
	"io"
	"os"
	"strings"
	"syscall"

	"example.com/devstate.git/receipt/internal/process"
	"example.com/devstate.git/receipt/internal/stdin"
)

// An Attachment makes a command run as if the calling shell had started it: in this process's folder
// and group, on these streams, and with no timeout.
type Attachment struct {
	Stdin, Stdout, Stderr *os.File

	// Started is set before the command can have any effect. ExitCode and Signal are set when it has ended.
	Started  bool
	ExitCode int
	// Signal is the one that the command died of, or 0.
	Signal syscall.Signal
}

// FindProgram returns the file that a shell in the working directory would run for a name, or "".
func FindProgram(name string) string {
	path, _ := process.Find(name, ".")
	if path != "" && strings.Contains(name, "/") {
		return name
	}
	return path
}

func (a *Attachment) run(argv []string, dir string, stdout, stderr io.Writer) (_ process.Exit, readInput bool, _ error) {
	input := stdin.Watch(a.Stdin)
	a.Started = true
	exit, err := process.RunAttached(process.Command{
		Argv: argv, Dir: dir, Stdin: input.File, Stdout: process.Stream{Capture: stdout}, Stderr: process.Stream{Capture: stderr},
	}, a.Stdout, a.Stderr)
	a.Started = err == nil
	a.ExitCode = exit.Code
	a.Signal = exit.Signal
	return exit, input.End(), err
}

// judgeCutRun marks a run as failed if its output showed a failure before the reader closed the pipe.
func (f *findings) judgeCutRun(r *Receipt) {
	listsFaults := f.line.ListedFaults(string(f.output.Stdout)) != nil
	if r.CauseCode == CauseReaderLeft && (f.summary != nil && f.summary.Failures || listsFaults) {
		r.Result = Fail
		r.Cause = "its output showed a failure before its reader left"
	}
}
