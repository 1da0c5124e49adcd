package cli

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
)

func (a *app) newHook() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook event, read from stdin",
		Args:  words(1, 1),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var event struct {
				Session string `json:"session_id"`
				Cwd     string `json:"cwd"`
			}
			if err := json.NewDecoder(schemas.Text(a.stdin)).Decode(&event); err != nil {
				return err
			}
			s, err := state.Open(state.Address{WorkDir: event.Cwd, ID: event.Session})
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
			defer cancel()
			assessment, err := s.Assess(ctx)
			if err != nil {
				return err
			}
			type output struct {
				Event   string `json:"hookEventName"`
				Context string `json:"additionalContext"`
			}
			return json.NewEncoder(a.stdout).Encode(struct {
				Output output `json:"hookSpecificOutput"`
			}{output{"SessionStart", view.Compact(assessment, view.Style{WorkDir: s.WorkDir()}, view.CompactLimit)}})
		},
	}
}
