package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

func (a *app) newInstall() *cobra.Command {
	var request install.Request
	cmd := a.editsSettings(&cobra.Command{
		Use:   "install [HOST]...",
		Short: "Set devstate up, for every project or for this one",
		Long: `Add devstate's hooks to the settings of codex, claude, gemini, qwen, droid, opencode or copilot; by default of those that it finds.
With --global it edits your own settings, and agents' checks are recorded in every project. Without, it edits
the project's settings, which a team can commit. Every other byte stays, and so do hooks from an earlier install.
It grants no permissions and writes no trust records.`,
		Example: `  devstate install --global
  devstate install codex claude --auto --gate --dry-run`,
	}, &request, install.Install, view.Installing)
	cmd.Flags().BoolVar(&request.Global, "global", false, "for every project: edit the user's settings, and record as with --auto")
	cmd.Flags().BoolVar(&request.Auto, "auto", false, "opt this project in to automatic recording of checks, requests and the todo list")
	cmd.Flags().BoolVar(&request.Gate, "gate", false, "keep the agent from stopping, once, while a check that counts is not FRESH")
	cmd.Flags().BoolVar(&request.MCP, "mcp", false, "register devstate mcp, which offers the plan as tools")
	cmd.Flags().BoolVar(&request.Subagents, "subagents", false, "show live sub-agents in the status")
	return a.withSwitch(cmd, "on", "only undo uninstall --off")
}

func (a *app) newUninstall() *cobra.Command {
	var request install.Request
	cmd := a.editsSettings(&cobra.Command{
		Use:   "uninstall [HOST]...",
		Short: "Take devstate's hooks out, or switch it off for this project",
		Long:  "Take all that install has added out of the project's settings, or with --global out of your own; by default for every host. Sessions stay.",
		Example: `  devstate uninstall --global
  devstate uninstall --off`,
	}, &request, install.Uninstall, view.Uninstalling)
	cmd.Flags().BoolVar(&request.Global, "global", false, "undo install --global")
	return a.withSwitch(cmd, "off", "edit no settings, and switch devstate off for this project and its worktrees")
}

// withSwitch adds the flag --on or --off, which switches the project instead of editing any settings.
func (a *app) withSwitch(cmd *cobra.Command, position, usage string) *cobra.Command {
	editSettings := cmd.RunE
	switchProject := a.onProject(func(w ops.Workplace, hosts []string) error {
		if len(hosts) > 0 {
			return fault.Misuse("--%s is for all hosts, so name none", position)
		}
		if err := chat.SwitchOff(w.Project, position == "off"); err != nil {
			return err
		}
		result := ops.Result{Changed: true, Data: settingsData{Project: w.Project.Dir(), Hosts: []ops.SettingsEdit{}}}
		a.answer(result, view.Switched(w.Project.Dir(), position == "off"), exitOK)
		return nil
	})
	isSwitch := cmd.Flags().Bool(position, false, usage)
	for _, other := range []string{"global", "dry-run", "auto", "gate", "mcp", "subagents"} {
		if cmd.Flags().Lookup(other) != nil {
			cmd.MarkFlagsMutuallyExclusive(position, other)
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *isSwitch {
			return switchProject(cmd, args)
		}
		return editSettings(cmd, args)
	}
	return cmd
}

// An editFunc is install.Install or install.Uninstall.
type editFunc func(context.Context, install.Request) ([]ops.SettingsEdit, error)

type settingsData struct {
	Project string             `json:"project"`
	DryRun  bool               `json:"dry_run"`
	Hosts   []ops.SettingsEdit `json:"hosts"`
}

func (a *app) editsSettings(cmd *cobra.Command, request *install.Request, edit editFunc, wording view.EditWording) *cobra.Command {
	cmd.ValidArgs = host.Names()
	cmd.Args = cobra.ArbitraryArgs
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "print the diff and write nothing")
	cmd.RunE = a.onProject(func(w ops.Workplace, names []string) error {
		request.Project = w.Project
		request.Hosts = names
		edits, err := edit(cmd.Context(), *request)
		if err != nil {
			return err
		}
		result := ops.Result{Data: settingsData{Project: w.Project.Dir(), DryRun: request.DryRun, Hosts: edits}}
		for _, e := range edits {
			result.Changed = result.Changed || (e.Diff != "" || e.Marked) && !request.DryRun
			result.Diagnostics = append(result.Diagnostics, e.Advice...)
		}
		a.answer(result, wording.Edited(edits, request.DryRun), exitOK)
		return nil
	})
	return cmd
}
