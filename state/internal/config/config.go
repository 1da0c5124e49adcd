// Package config reads DEV_STATE/config.json, the project's own rules, which people write.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/place"
)

// Name is the file's path in the project.
const Name = place.StoreName + "/" + place.ConfigName

// A Config is the file with its paths and globs in their stored spelling.
type Config struct {
	Ignore   []string
	Required []Requirement
}

// A Requirement is a check that every session of the project must pass.
type Requirement struct {
	model.Command
	Terms receipt.Terms
}

// RequirementFor returns the requirement to run this command, or nil.
func (c Config) RequirementFor(command model.Command) *Requirement {
	i := slices.IndexFunc(c.Required, func(r Requirement) bool { return r.Hash == command.Hash })
	if i < 0 {
		return nil
	}
	return &c.Required[i]
}

// written is the file as config.schema.json describes it.
type written struct {
	Ignore   []string             `json:"ignore"`
	Required []writtenRequirement `json:"required"`
}

type writtenRequirement struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	Only []string `json:"only"`
	Also []string `json:"also"`
}

// Load returns an empty config for a project that has none.
func Load(project place.Project) (Config, error) {
	path := filepath.Join(project.Root, Name)
	if _, err := os.Lstat(path); place.IsMissing(err) {
		return Config{}, nil
	}
	config, err := read(project, path)
	if err != nil {
		return Config{}, fault.New(fault.Damaged, code.ConfigInvalid, "%s cannot be used: %v; correct it", Name, err).Try("schema", "config")
	}
	return config, nil
}

func read(project place.Project, path string) (Config, error) {
	file, err := place.OpenRegular(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	var w written
	if err := schemas.Decode("config", file, &w); err != nil {
		return Config{}, err
	}
	return w.clean(project)
}

func (w written) clean(project place.Project) (Config, error) {
	ignore, err := project.CleanGlobs(w.Ignore)
	if err != nil {
		return Config{}, err
	}
	config := Config{Ignore: ignore}
	for _, entry := range w.Required {
		required, err := entry.clean(project)
		if err != nil {
			return Config{}, err
		}
		known := config.RequirementFor(required.Command)
		if known == nil {
			config.Required = append(config.Required, required)
		} else if !known.Terms.Equal(required.Terms) {
			return Config{}, fmt.Errorf("%q is required twice, on different files", required.Argv)
		}
	}
	return config, nil
}

func (w writtenRequirement) clean(project place.Project) (Requirement, error) {
	cwd := project.Relative(place.RealPath(project.Abs(strings.TrimSpace(w.Cwd))))
	if !place.IsLocal(cwd) {
		return Requirement{}, fmt.Errorf("the cwd %q lies outside the project", w.Cwd)
	}
	only, err := project.CleanGlobs(w.Only)
	if err != nil {
		return Requirement{}, err
	}
	also, err := project.CleanGlobs(w.Also)
	if err != nil {
		return Requirement{}, err
	}
	return Requirement{Command: input.Command(w.Argv, cwd), Terms: receipt.Terms{Only: only, Also: also}}, nil
}
