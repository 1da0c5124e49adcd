package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/fault"
)

func (a *app) newInstall() *cobra.Command {
	var request install.Request
	cmd := a.editsSettings(&cobra.Command{
		Use:   "install [HOST]...",
		Short: "Add devstate's hooks to the project's host settings",
		Long: `Add devstate's hooks to the project's settings for codex, claude, gemini, qwen or droid; by default for those
that are on PATH or have a folder here. Every other byte stays, and so do hooks from an earlier install.
With --auto, the agent's checks, first request and todo list are recorded without its typing devstate.
It grants no permissions and writes no trust records.`,
		Example: `  devstate install claude --auto
  devstate install codex claude --gate --dry-run`,
	}, &request, install.Install, view.Installing)
	cmd.Flags().BoolVar(&request.Auto, "auto", false, "opt this folder in to recording checks, the first prompt and the todo list")
	cmd.Flags().BoolVar(&request.Gate, "gate", false, "keep the agent from stopping, once, while a check that counts is not FRESH")
	cmd.Flags().BoolVar(&request.MCP, "mcp", false, "register devstate mcp, which offers the plan as tools")
	cmd.Flags().BoolVar(&request.Subagents, "subagents", false, "show live sub-agents in the status")
	return cmd
}

func (a *app) newUninstall() *cobra.Command {
	return a.editsSettings(&cobra.Command{
		Use:   "uninstall [HOST]...",
		Short: "Take devstate's hooks out of the project's host settings",
		Long:  "Take devstate's hooks out of the project's settings, by default for every host, and undo --auto and --mcp. The sessions in DEV_STATE stay.",
		Example: `  devstate uninstall
  devstate uninstall claude --dry-run`,
	}, new(install.Request), install.Uninstall, view.Uninstalling)
}

// An editFunc is install.Install or install.Uninstall.
type editFunc func(context.Context, install.Request) ([]install.Edit, error)

type settingsData struct {
	Project string         `json:"project"`
	DryRun  bool           `json:"dry_run"`
	Hosts   []install.Edit `json:"hosts"`
}

func (a *app) editsSettings(cmd *cobra.Command, request *install.Request, edit editFunc, wording view.EditWording) *cobra.Command {
	cmd.ValidArgs = host.Names()
	cmd.Args = cobra.ArbitraryArgs
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "print the diff and write nothing")
	cmd.RunE = a.onProject(func(w ops.Workplace, names []string) (err error) {
		request.Project = w.Project
		request.Hosts = names
		request.Program, err = thisProgram()
		if err != nil {
			return err
		}
		edits, err := edit(cmd.Context(), *request)
		if err != nil {
			return err
		}
		result := ops.Result{Data: settingsData{Project: w.Project.Dir(), DryRun: request.DryRun, Hosts: edits}}
		var text string
		for _, e := range edits {
			result.Changed = result.Changed || (e.Diff != "" || e.Marked) && !request.DryRun
			result.Diagnostics = append(result.Diagnostics, e.Advice...)
			text += wording.Edited(view.SettingsEdit{Host: e.Title, File: e.File, Subject: e.Subject, Diff: e.Diff, Advice: e.Advice}, request.DryRun)
		}
		a.answer(result, text, exitOK)
		return nil
	})
	return cmd
}

// thisProgram is the name by which settings should call this binary.
func thisProgram() (string, error) {
	program, err := install.Program()
	if err != nil {
		return "", fault.New(fault.Unmet, fault.ProgramUnknown, "cannot find this binary: %v; run it by its absolute path", err)
	}
	return program, nil
}
