// Package cli is the command line: each command parses its flags, calls one operation, and hands what
// comes back to package view. It is the only place that knows cobra, exit codes and signals.
//
// A command ends in exactly one of two ways: it calls answer, or it returns an error.
package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/hook"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/work"
)

// An app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr *os.File

	// The flags that every command takes.
	json                                  bool
	session                               string
	root, taskID, environment, contextKey string
	expectedGeneration                    int

	command *cobra.Command // the command that is running
	opened  *state.Session
	// readsLatestChat means that the caller is a person without a session, and opened is the branch's latest chat.
	readsLatestChat bool
	index           *work.Index // nil unless it was read for that
	// printed is what cobra itself prints (help, completion, the version), held back for --json.
	printed  bytes.Buffer
	answered bool
	exitCode int
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr *os.File) int {
	addSpareProcessor()
	// An agent waits for these around each of its commands, so they come before the commands are built.
	switch {
	case len(args) == 2 && args[0] == capture.DefineCommand:
		postponeCollecting()
		fmt.Fprint(stdout, capture.Define(args[1]))
		return exitOK
	case len(args) > 1 && args[0] == capture.RunCommand:
		postponeCollecting()
		return capture.Run(args[1:], now)
	case isInstalledHook(args):
		a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
		options := hook.Options{IsLenient: hasFlag(args, "--"+host.LenientFlag), IsGlobal: hasFlag(args, "--"+host.GlobalFlag)}
		if err := a.serveHook(context.Background(), args[1], options); err != nil {
			fmt.Fprintf(stderr, "devstate: %s\n", view.Refusal(err, view.Style{}))
		}
		return exitOK
	}
	cobra.MousetrapHelpText = "" // its check costs Windows a walk of all processes
	cobra.EnableCommandSorting = false
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.newRoot()
	root.SetErr(stderr)
	root.SetArgs(shieldTexts(root, args))
	var err error
	a.command, err = root.ExecuteC()
	switch {
	case err != nil:
		// Parsing stops at a bad flag, so the flags that shape the answer are looked for again.
		a.json = a.json || hasFlag(args, "--json")
		if a.root == "" && hasFlag(args, "--root") {
			a.root = "DIR"
		}
		if word := firstOperand(root, args); a.command == root && word != "" && !hasCommand(root, word) {
			err = unknownCommand(root, word)
		}
		a.refuse(err)
		if firstOperand(root, args) == "hook" {
			return exitOK // a host reads 2 as a block
		}
	case !a.answered && a.printed.Len() > 0:
		a.answer(ops.Result{Data: helpData{Version: root.Version, Text: a.printed.String()}}, a.printed.String(), exitOK)
	}
	return a.exitCode
}

type helpData struct {
	Version string `json:"version"`
	Text    string `json:"text"`
}

// firstOperand returns the word in the command's place, even behind a flag that cobra does not know.
func firstOperand(root *cobra.Command, args []string) string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
		flag := root.PersistentFlags().Lookup(strings.TrimPrefix(args[i], "--"))
		if flag != nil && flag.NoOptDefVal == "" {
			i++ // the next word is its value
		}
	}
	return ""
}

func hasFlag(args []string, flag string) bool {
	if dash := slices.Index(args, "--"); dash >= 0 {
		args = args[:dash]
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		name, value, _ := strings.Cut(arg, "=")
		return name == flag && value != "false"
	})
}
