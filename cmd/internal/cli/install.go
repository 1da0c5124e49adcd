package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// A settingsEdit is install or uninstall.
type settingsEdit struct {
	dryRun bool
	// unnamed picks the hosts when the command line names none.
	unnamed func(project string) []host.Host
	plan    func(h host.Host, project, program string) (host.Change, error)

	done, wouldDo, needless string
}

type editedSettings struct {
	Host string `json:"host"`
	File string `json:"file"`
	Diff string `json:"diff"` // empty if the file is already as it should be
}

type settingsData struct {
	Project string           `json:"project"`
	DryRun  bool             `json:"dry_run"`
	Hosts   []editedSettings `json:"hosts"`
}

func (a *app) newInstall() *cobra.Command {
	var features host.Features
	cmd := a.editsSettings(&cobra.Command{
		Use:   "install [HOST]...",
		Short: "Add devstate's hooks to the project's host settings",
		Long: `Add devstate's hooks to the project's settings for codex, claude, gemini, qwen or droid; by default for those
that are on PATH or have a folder here. Every other byte stays, and so do hooks from an earlier install.
It grants no permissions and writes no trust records.`,
		Example: `  devstate install
  devstate install codex claude --gate --dry-run`,
	}, settingsEdit{
		unnamed: host.Detect,
		plan: func(h host.Host, project, program string) (host.Change, error) {
			return h.PlanInstall(project, program, features)
		},
		done: "hooks written to", wouldDo: "hooks would be written to", needless: "hooks are already in",
	})
	cmd.Flags().BoolVar(&features.Gate, "gate", false, "keep the agent from stopping, once, while a done item's evidence is not FRESH")
	cmd.Flags().BoolVar(&features.Subagents, "subagents", false, "show live sub-agents in the status")
	return cmd
}

func (a *app) newUninstall() *cobra.Command {
	return a.editsSettings(&cobra.Command{
		Use:   "uninstall [HOST]...",
		Short: "Take devstate's hooks out of the project's host settings",
		Long:  "Take devstate's hooks out of the project's settings, by default for every host. The sessions in DEV_STATE stay.",
		Example: `  devstate uninstall
  devstate uninstall claude --dry-run`,
	}, settingsEdit{
		unnamed: func(string) []host.Host { return host.All() },
		plan:    host.Host.PlanUninstall,
		done:    "hooks taken out of", wouldDo: "hooks would be taken out of", needless: "no hooks of ours in",
	})
}

func (a *app) editsSettings(cmd *cobra.Command, edit settingsEdit) *cobra.Command {
	cmd.ValidArgs, cmd.Args = host.Names(), cobra.ArbitraryArgs
	cmd.Flags().BoolVar(&edit.dryRun, "dry-run", false, "print the diff and write nothing")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		s, program, err := a.openWithProgram()
		if err != nil {
			return err
		}
		hosts, err := edit.hosts(names, s.Project())
		if err != nil {
			return err
		}
		r, err := edit.run(hosts, s.Project(), program)
		if err == nil {
			a.answer(r)
		}
		return err
	}
	return cmd
}

// openWithProgram finds the project, and the name by which its settings should call this binary.
func (a *app) openWithProgram() (*state.Session, string, error) {
	s, err := a.openProject()
	if err != nil {
		return nil, "", err
	}
	program, err := host.Program()
	if err != nil {
		return nil, "", &state.Refusal{Class: state.Unmet, Code: "PROGRAM_UNKNOWN", Message: fmt.Sprintf("cannot find this binary: %v; run it by its absolute path", err)}
	}
	return s, program, nil
}

func (e settingsEdit) hosts(names []string, project string) ([]host.Host, error) {
	var hosts []host.Host
	for _, name := range names {
		h, err := host.Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	if len(names) == 0 {
		hosts = e.unnamed(project)
	}
	if len(hosts) == 0 {
		return nil, &state.Refusal{
			Class: state.BadRequest, Code: "NO_HOST", Remedy: []string{"install", "HOST"},
			Message: "no agent host is on PATH or has a folder in " + project + "; name one of " + strings.Join(host.Names(), ", "),
		}
	}
	return hosts, nil
}

func (e settingsEdit) run(hosts []host.Host, project, program string) (reply, error) {
	// Refuse before any file is written. Each is planned again below, since two may be links to one file.
	for _, h := range hosts {
		if _, err := e.plan(h, project, program); err != nil {
			return reply{}, unusableSettings(err)
		}
	}
	var r reply
	data := settingsData{Project: project, DryRun: e.dryRun}
	for _, h := range hosts {
		change, err := e.plan(h, project, program)
		if err != nil {
			return reply{}, unusableSettings(err)
		}
		outcome, shownDiff := e.needless, ""
		if change.Needed() && e.dryRun {
			outcome, shownDiff = e.wouldDo, printable(change.Diff())
		} else if change.Needed() {
			if err := change.Apply(); err != nil {
				return reply{}, &state.Refusal{Class: state.WriteFault, Code: "WRITE_FAILED", Message: fmt.Sprintf(
					"cannot write %s: %v; make it writable, or run this outside the agent's sandbox", h.SettingsFile, err)}
			}
			outcome, r.changed = e.done, true
		}
		r.text += fmt.Sprintf("%s: %s %s\n%s", h.Title, outcome, h.SettingsFile, shownDiff)
		for _, advice := range change.Advice {
			r.text += "  " + view.OneLine(advice.Summary) + "\n"
		}
		r.diagnostics = append(r.diagnostics, change.Advice...)
		data.Hosts = append(data.Hosts, editedSettings{h.Name, h.SettingsFile, change.Diff()})
	}
	r.data = data
	return r, nil
}

func unusableSettings(cause error) error {
	return &state.Refusal{Class: state.BadRequest, Code: "SETTINGS_INVALID", Message: fmt.Sprintf(
		"%v; the file is untouched: correct it and run this again, or name only other hosts", cause)}
}

// printable keeps the settings' own text from steering the terminal.
func printable(diff string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && r != '\r' && view.OneLine(string(r)) != string(r) {
			return '\ufffd'
		}
		return r
	}, diff)
}
