package plan

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/model"
)

// A Config is the project's own rules, from DEV_STATE/config.json.
type Config struct {
	// Ignore has globs that leave every check's scope. Those in Prose leave only that of tests, type checks and builds.
	Ignore   []string      `json:"ignore"`
	Prose    []string      `json:"prose"`
	Required []Requirement `json:"required"`
}

// A Requirement is a check that every session of the project must pass.
type Requirement struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	receipt.Terms
}

// ReadConfig returns the project's config, which is empty if there is none.
func ReadConfig(p *state.Project) (*Config, error) {
	loaded, err := config.Load(p.Place)
	if err != nil {
		return nil, err
	}
	shown := &Config{Ignore: model.OrEmpty(loaded.Ignore), Prose: model.OrEmpty(loaded.Prose), Required: []Requirement{}}
	for _, required := range loaded.Required {
		shown.Required = append(shown.Required, Requirement{Argv: required.Argv, Cwd: required.Cwd, Terms: required.Terms})
	}
	return shown, nil
}

// A ConfigEdit adds entries to the project's config or, with Remove, takes them out.
type ConfigEdit struct {
	Ignore, Prose []string
	Require       *state.CheckRequest
	Remove        bool
}

// EditConfig applies an edit, and reports whether the config has changed.
func EditConfig(ctx context.Context, p *state.Project, edit ConfigEdit) (changed bool, err error) {
	ignore, ignoreErr := p.Place.CleanGlobs(edit.Ignore)
	prose, proseErr := p.Place.CleanGlobs(edit.Prose)
	if err := cmp.Or(ignoreErr, proseErr); err != nil {
		return false, err
	}
	entries := config.Config{Ignore: ignore, Prose: prose}
	if edit.Require != nil {
		required, err := requirement(p, *edit.Require, edit.Remove)
		if err != nil {
			return false, err
		}
		entries.Required = append(entries.Required, required)
	}
	return config.Edit(ctx, p.Place, entries, edit.Remove)
}

func requirement(p *state.Project, request state.CheckRequest, toRemove bool) (config.Requirement, error) {
	command, err := state.ResolveCommand(nil, p.Place, request.Argv, request.Cwd)
	if err != nil {
		return config.Requirement{}, err
	}
	if !toRemove && !slices.Equal(command.Argv, request.Argv) {
		return config.Requirement{}, fault.Request(fault.ArgvInvalid,
			"the command seems to hold a secret, and %s is meant to be committed; let it read that from a variable", config.Name)
	}
	terms, err := p.Place.CleanTerms(request.Terms, command.Cwd, nil, p.Place.StoreDir())
	return config.Requirement{Command: command, Terms: terms}, err
}
