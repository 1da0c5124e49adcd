// Package config reads and edits DEV_STATE/config.json, the project's own rules.
package config

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Name is the file's path in the project.
const Name = place.StoreName + "/" + place.ConfigName

// A Config is the file with its paths and globs in their stored spelling.
type Config struct {
	Ignore []string
	// Prose lists the files that are left out of the scope of tests, type checks and builds only.
	Prose    []string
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
	Schema   string               `json:"$schema,omitempty"`
	Ignore   []string             `json:"ignore,omitempty"`
	Prose    []string             `json:"prose,omitempty"`
	Required []writtenRequirement `json:"required,omitempty"`
}

// A writtenRequirement is a requirement as the file has it. All its paths are relative to the project.
type writtenRequirement struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd,omitempty"`
	receipt.Terms
}

// Load reads the project's config, which is empty if there is no file.
func Load(project place.Project) (Config, error) {
	_, config, err := load(project)
	return config, err
}

func load(project place.Project) (written, Config, error) {
	path := filepath.Join(project.Root, Name)
	if _, err := os.Lstat(path); place.IsMissing(err) {
		return written{}, Config{}, nil
	}
	w, config, err := read(project, path)
	if err != nil {
		return w, Config{}, fault.New(fault.Damaged, fault.ConfigInvalid, "%s cannot be used: %v; correct it", Name, err).Try("schema", "config")
	}
	return w, config, nil
}

func read(project place.Project, path string) (written, Config, error) {
	file, err := place.OpenRegular(path)
	if err != nil {
		return written{}, Config{}, err
	}
	defer file.Close()
	return parse(project, file)
}

func parse(project place.Project, text io.Reader) (w written, config Config, err error) {
	if err := schemas.Decode("config", text, &w); err != nil {
		return w, Config{}, err
	}
	config, err = w.clean(project)
	return w, config, err
}

func (w written) clean(project place.Project) (Config, error) {
	ignore, ignoreErr := project.CleanGlobs(w.Ignore)
	prose, proseErr := project.CleanGlobs(w.Prose)
	if err := cmp.Or(ignoreErr, proseErr); err != nil {
		return Config{}, err
	}
	config := Config{Ignore: ignore, Prose: prose}
	for _, entry := range w.Required {
		required, err := entry.clean(project)
		if err != nil {
			return Config{}, err
		}
		known := config.RequirementFor(required.Command)
		if known == nil {
			config.Required = append(config.Required, required)
		} else if !known.Terms.Equal(required.Terms) {
			return Config{}, fmt.Errorf("%q is required twice, with different options", required.Argv)
		}
	}
	return config, nil
}

func (w writtenRequirement) clean(project place.Project) (Requirement, error) {
	cwd := project.Relative(place.RealPath(project.Abs(strings.TrimSpace(w.Cwd))))
	if !place.IsLocal(cwd) {
		return Requirement{}, fmt.Errorf("the cwd %q lies outside the project", w.Cwd)
	}
	terms, err := project.CleanTerms(w.Terms, ".", nil, project.StoreDir())
	if err != nil {
		return Requirement{}, err
	}
	if terms.JUnit != "" && !place.IsLocal(terms.JUnit) {
		return Requirement{}, fmt.Errorf("the JUnit file %q lies outside the project", w.JUnit)
	}
	return Requirement{Command: input.Command(w.Argv, cwd), Terms: terms}, nil
}
