package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/plan"
)

func (a *app) newObserve() *cobra.Command {
	var request plan.ObserveRequest
	cmd := &cobra.Command{
		Use:   "observe PATH...",
		Short: "Record the hashes of files, to notice when they change",
		Long: `Record the hashes of files, for the active item by default. With --authority they belong
to the whole session instead, as a file of requirements does.`,
		Example: `  devstate observe --item readme README.md
  devstate observe --authority docs/SPEC.md`,
		RunE: a.onSession(func(s *state.Session, args []string) (err error) {
			request.Paths = args
			request.Spec, err = a.input("spec")
			if err != nil {
				return err
			}
			return a.wrote(plan.Observe(a.command.Context(), s, request))
		}),
	}
	cmd.Flags().StringVar(&request.ItemID, "item", "", "the files belong to the item `ID`")
	cmd.Flags().BoolVar(&request.Authority, "authority", false, "the files belong to the session")
	cmd.Flags().String("spec", "", "take the files from the JSON spec in `FILE`, or - for stdin")
	cmd.MarkFlagsMutuallyExclusive("item", "authority", "spec")
	return a.writes(cmd)
}
