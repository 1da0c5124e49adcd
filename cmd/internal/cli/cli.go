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
	"runtime/debug"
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

// version is set by the release script; other builds report their module version.
var version string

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
	// speaksOfWork means that the caller is a person without a session, and opened is the branch's latest chat.
	speaksOfWork bool
	index        *work.Index // nil unless it was read for that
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

func (a *app) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "devstate",
		Short: "Keep a coding session's plan apart from its evidence",
		Long: `devstate keeps a session's plan apart from the evidence for it, and says on resume
which claims the files on disk still support.`,
		Example: `  devstate install --global         # once; the agent's checks are then recorded
  devstate verify -- go test ./...  # or record one by hand
  devstate status                   # what still holds
  devstate check                    # exits 0 only if all of it does`,
		Version:          buildVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { a.command = cmd },
	}
	root.SetOut(&a.printed)
	flags := root.PersistentFlags()
	flags.StringVar(&a.session, "session", "", "the session's `ID` (default: $DEVSTATE_SESSION, the host's id, or local)")
	flags.BoolVar(&a.json, "json", false, "print one line of JSON on stdout, for errors too")
	flags.StringVar(&a.root, "root", "", "the session's own folder")
	flags.StringVar(&a.taskID, "task-id", "", "the session's id")
	flags.StringVar(&a.environment, "environment", "", "CODEX, BIONIC or OTHER")
	flags.StringVar(&a.contextKey, "context-key", "", "the owner's key")
	for _, name := range []string{"root", "task-id", "environment", "context-key"} {
		_ = flags.MarkHidden(name) // for callers of DEV_STATE 1.1; docs/migration.md has them
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Start here", []*cobra.Command{a.newInstall(), a.newStatus(), a.newVerify(), a.newNote(), a.newCheck(), a.newReport()}},
		{"Plan", []*cobra.Command{a.newInit(), a.newAdd(), a.newStart(), a.newDone(), a.newBlock(), a.newUpdate(), a.newDrop()}},
		{"Evidence", []*cobra.Command{a.newObserve(), a.newOnce(), a.newConfig(), a.newAttest()}},
		{"Read", []*cobra.Command{a.newShow(), a.newLog(), a.newNotes(), a.newSessions()}},
		{"Hand-over and repair", []*cobra.Command{a.newAdopt(), a.newValidate(), a.newReconcile(), a.newRecover(), a.newGC()}},
		{"Agent hosts", []*cobra.Command{a.newUninstall(), a.newDoctor(), a.newHook(), a.newMCP(), a.newShellInit()}},
		{"Other", []*cobra.Command{a.newSelftest(), a.newSchema()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommandGroupID("Other")
	root.SetCompletionCommandGroupID("Other")
	refuseMistypedTopics(root)
	return root
}

// refuseMistypedTopics makes help and completion fail on an unknown word. By default cobra prints help and exits 0.
func refuseMistypedTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
