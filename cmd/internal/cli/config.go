package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/plan"
)

func (a *app) newConfig() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or edit the project's required checks and globs",
		Long: `Show DEV_STATE/config.json, which holds for every session and is meant to be committed.
Its subcommands edit it. They are for the people who own the project.`,
		Example: `  devstate config
  devstate config require -- go vet ./...
  devstate config prose '**/*.md'`,
		Args: onlySubcommands,
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			config, err := plan.ReadConfig(w.Project)
			if err != nil {
				return err
			}
			a.answer(ops.Result{Data: config}, view.Config(config), exitOK)
			return nil
		}),
	}
	cmd.AddCommand(a.newConfigRequire(), a.newConfigIgnore(), a.newConfigProse())
	return cmd
}

func (a *app) newConfigRequire() *cobra.Command {
	var check checkFlags
	cmd := &cobra.Command{
		Use:   "require [flags] -- CMD...",
		Short: "Require a check of every session",
		Long:  "Make done and check always ask for this check, with the options given here. A repeat replaces its options.",
		Example: `  devstate config require -- go test ./...
  devstate config require --cwd web --only web -- npm test
  devstate config require --remove -- go test ./...`,
		Args: commandAfter(0),
	}
	check.registerTerms(cmd)
	return a.editsConfig(cmd, func(argv []string) plan.ConfigEdit {
		return plan.ConfigEdit{Require: new(check.request(cmd, argv))}
	})
}

func (a *app) newConfigIgnore() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ignore GLOB",
		Short:   "Leave files out of every check's scope",
		Example: "  devstate config ignore coverage.out",
		Args:    oneGlob,
	}
	return a.editsConfig(cmd, func(globs []string) plan.ConfigEdit { return plan.ConfigEdit{Ignore: globs} })
}

func (a *app) newConfigProse() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prose GLOB",
		Short: "Declare that no test, type check or build reads these files",
		Long: `Leave files out of the scope of tests, type checks and builds. They stay in that of linters,
formatters and all other commands. Do not declare a file that is embedded, or whose examples are run.`,
		Example: "  devstate config prose '**/*.md'",
		Args:    oneGlob,
	}
	return a.editsConfig(cmd, func(globs []string) plan.ConfigEdit { return plan.ConfigEdit{Prose: globs} })
}

func oneGlob(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fault.Misuse("give one glob, in quotes, so that the shell does not expand it")
	}
	return words(1, 1)(cmd, args)
}

// editsConfig makes cmd apply the edit that editOf builds from its operands, or undo the edit with --remove.
func (a *app) editsConfig(cmd *cobra.Command, editOf func(operands []string) plan.ConfigEdit) *cobra.Command {
	remove := cmd.Flags().Bool("remove", false, "take it out of the config")
	cmd.RunE = a.onProject(func(w ops.Workplace, operands []string) error {
		edit := editOf(operands)
		edit.Remove = *remove
		changed, err := plan.EditConfig(cmd.Context(), w.Project, edit)
		if err != nil {
			return err
		}
		config, err := plan.ReadConfig(w.Project)
		if err != nil {
			return err
		}
		a.answer(ops.Result{Changed: changed, Data: config}, view.ConfigEdited(config, changed), exitOK)
		return nil
	})
	return cmd
}
