package cli

// This file has the list of commands, as --help shows it, and the answer to a mistyped one.

import (
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/state/fault"
)

// version is set by the release script; other builds report their module version.
var version string

// otherNames are the words that people try for a command, since other programs use them.
var otherNames = map[string][]string{
	"install":   {"setup"},
	"uninstall": {"remove", "disable"},
	"verify":    {"run", "test", "exec"},
	"sessions":  {"list", "ls"},
	"log":       {"history"},
}

func (a *app) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "devstate",
		Short: "Record a coding agent's checks, and say which results still hold",
		Long:  "devstate records the tests, builds and linters that your coding agent runs, and says which results still hold.",
		Example: `  devstate install --global  # once; the agent's checks are then recorded
  devstate status            # in any project: what still holds`,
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
		_ = flags.MarkHidden(name) // for callers of DEV_STATE 1.1; docs/reference/dev-state-1.1.md has them
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Start here", []*cobra.Command{a.newInstall(), a.newStatus(), a.newReport(), a.newDoctor(), a.newUninstall()}},
		{"Look up", []*cobra.Command{a.newShow(), a.newLog(), a.newNotes(), a.newSessions()}},
		{"Scripts and CI", []*cobra.Command{a.newCheck(), a.newConfig(), a.newAttest()}},
		{"Record by hand", []*cobra.Command{a.newVerify(), a.newNote(), a.newObserve(), a.newOnce()}},
		{"Plan", []*cobra.Command{a.newInit(), a.newAdd(), a.newStart(), a.newDone(), a.newBlock(), a.newUpdate(), a.newDrop()}},
		{"Hand-over and repair", []*cobra.Command{a.newAdopt(), a.newValidate(), a.newReconcile(), a.newRecover(), a.newGC()}},
		{"Called by agent hosts", []*cobra.Command{a.newHook(), a.newMCP(), a.newShellInit()}},
		{"Other", []*cobra.Command{a.newSelftest(), a.newSchema()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			cmd.SuggestFor = otherNames[cmd.Name()]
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
		if len(topic) > 0 && !hasCommand(root, topic[0]) {
			return unknownCommand(root, topic[0])
		}
		return nil
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = onlySubcommands
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}

// onlySubcommands is the validator of a command that takes no argument but the name of a subcommand.
func onlySubcommands(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return unknownCommand(cmd, args[0])
	}
	return nil
}

func hasCommand(parent *cobra.Command, name string) bool {
	return slices.ContainsFunc(parent.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name })
}

// unknownCommand refuses a word, and suggests the commands that may have been meant.
func unknownCommand(parent *cobra.Command, word string) error {
	parent.SuggestionsMinimumDistance = 2
	meant := slices.Compact(parent.SuggestionsFor(word))
	if len(meant) == 0 {
		return fault.Misuse("unknown command %.80q", word)
	}
	return fault.Misuse("unknown command %.80q; did you mean %s?", word, strings.Join(meant, " or "))
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
