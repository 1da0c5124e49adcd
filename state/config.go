package state

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/model"
)

// A Config is the project's own rules, from DEV_STATE/config.json.
type Config struct {
	// Ignore leaves the scope of every check, and Prose that of tests, type checks and builds.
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

// Config returns an empty config for a project that has none.
func (p *Project) Config() (_ *Config, err error) {
	loaded, err := config.Load(p.place)
	if err != nil {
		return nil, err
	}
	shown := &Config{Ignore: orEmpty(loaded.Ignore), Prose: orEmpty(loaded.Prose), Required: []Requirement{}}
	for _, required := range loaded.Required {
		shown.Required = append(shown.Required, Requirement{Argv: required.Argv, Cwd: required.Cwd, Terms: required.Terms})
	}
	return shown, nil
}

// A ConfigEdit adds entries to the project's config or, with Remove, takes them out.
type ConfigEdit struct {
	Ignore, Prose []string
	Require       *CheckRequest
	Remove        bool
}

// EditConfig reports whether the config has changed.
func (p *Project) EditConfig(ctx context.Context, edit ConfigEdit) (changed bool, err error) {
	ignore, ignoreErr := p.place.CleanGlobs(edit.Ignore)
	prose, proseErr := p.place.CleanGlobs(edit.Prose)
	if err := cmp.Or(ignoreErr, proseErr); err != nil {
		return false, err
	}
	entries := config.Config{Ignore: ignore, Prose: prose}
	if edit.Require != nil {
		required, err := p.requirement(*edit.Require, edit.Remove)
		if err != nil {
			return false, err
		}
		entries.Required = append(entries.Required, required)
	}
	return config.Edit(ctx, p.place, entries, edit.Remove)
}

func (p *Project) requirement(request CheckRequest, toRemove bool) (config.Requirement, error) {
	command, err := resolveCommand(&model.Document{}, p.place, request.Argv, request.Cwd)
	if err != nil {
		return config.Requirement{}, err
	}
	if !toRemove && !slices.Equal(command.Argv, request.Argv) {
		return config.Requirement{}, fault.Request(fault.ArgvInvalid,
			"the command seems to hold a secret, and %s is meant to be committed; let it read that from a variable", config.Name)
	}
	terms, err := p.place.CleanTerms(request.Terms, command.Cwd, nil, p.place.StoreDir())
	return config.Requirement{Command: command, Terms: terms}, err
}
