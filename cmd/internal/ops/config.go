package ops

import (
	"context"

	"example.com/devstate.git/state"
)

// Config returns the project's config.
func Config(w Workplace) (Answer[*state.Config], error) {
	config, err := w.Project.Config()
	if err != nil {
		return Answer[*state.Config]{}, err
	}
	return answer(config, Result{Data: config}), nil
}

// EditConfig changes the project's config, and returns it as it then is.
func EditConfig(ctx context.Context, w Workplace, edit state.ConfigEdit) (Answer[*state.Config], error) {
	changed, err := w.Project.EditConfig(ctx, edit)
	if err != nil {
		return Answer[*state.Config]{}, err
	}
	config, err := Config(w)
	config.Changed = changed
	return config, err
}
