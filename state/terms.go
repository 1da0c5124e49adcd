package state

import (
	"reflect"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/place"
)

// A CheckRequest names a check, and the terms that the caller asks for.
type CheckRequest struct {
	Argv []string
	Cwd  string // relative to the project; the working directory by default
	// Terms are as typed: Artifacts and JUnit are relative to where the command runs. A term
	// that is not given is inherited, unless Redefine is set.
	Terms    receipt.Terms
	Redefine bool
}

// A wantedCheck is what a request comes to, given the session and the project's config.
type wantedCheck struct {
	model.Command
	terms  receipt.Terms
	config config.Config
	// redefines means that the session knows the check on other terms.
	redefines bool
}

func (w wantedCheck) label(check *model.Check) string {
	if w.redefines {
		return check.Label() + ", on new terms"
	}
	return check.Label()
}

func resolveCommand(d *model.Document, project place.Project, argv []string, cwd string) (model.Command, error) {
	if err := input.ValidateArgv(argv); err != nil {
		return model.Command{}, err
	}
	folder, err := project.CommandFolder(d.Roots, cwd)
	return input.Command(argv, folder), err
}

func (r CheckRequest) resolve(d *model.Document, where place.Place) (wantedCheck, error) {
	command, err := resolveCommand(d, where.Project(), r.Argv, r.Cwd)
	if err != nil {
		return wantedCheck{}, err
	}
	stated, err := cleanTerms(r.Terms, where, d.Roots, command.Cwd)
	if err != nil {
		return wantedCheck{}, err
	}
	projectConfig, err := config.Load(where.Project())
	if err != nil {
		return wantedCheck{}, err
	}
	known, required := d.CheckFor(command), projectConfig.RequirementFor(command)
	terms := stated
	switch {
	case required != nil && !agrees(stated, required.Terms):
		return wantedCheck{}, fault.Request(code.TermsDiffer,
			"%s requires this check, so it runs on the terms given there; leave out the flags, or change that file", config.Name)
	case required != nil:
		terms = required.Terms
	case known == nil || r.Redefine:
	case !agrees(stated, known.Terms):
		return wantedCheck{}, fault.Request(code.TermsDiffer,
			"check %s has other terms; leave out the flags to keep them, or add --redefine to replace them all", known.ID)
	default:
		terms = known.Terms
	}
	return wantedCheck{Command: command, terms: terms, config: projectConfig, redefines: known != nil && !known.Terms.Equal(terms)}, nil
}

// agrees reports whether every term that is stated equals the fixed one.
func agrees(stated, fixed receipt.Terms) bool {
	statedFields, fixedFields := reflect.ValueOf(stated), reflect.ValueOf(fixed)
	for i := range statedFields.NumField() {
		term := statedFields.Field(i)
		if !term.IsZero() && !reflect.DeepEqual(term.Interface(), fixedFields.Field(i).Interface()) {
			return false
		}
	}
	return true
}

// cleanTerms gives the terms of a command that runs in cwd their stored spelling.
func cleanTerms(typed receipt.Terms, where place.Place, outerRoots []string, cwd string) (receipt.Terms, error) {
	project := where.Project()
	terms := typed
	terms.ArtifactsInScope = typed.ArtifactsInScope && len(typed.Artifacts) > 0
	terms.OKExits = input.ExitCodes(typed.OKExits)
	terms.OuterRoot = ""
	if root := project.RootOf(outerRoots, cwd); root != "." {
		terms.OuterRoot = root
	}
	var err error
	for _, globs := range []*[]string{&terms.Only, &terms.Also, &terms.Ignore} {
		*globs, err = project.CleanGlobs(*globs)
		if err != nil {
			return terms, err
		}
	}
	terms.Artifacts, err = cleanArtifacts(typed.Artifacts, where, outerRoots, project.Abs(cwd))
	if err != nil || typed.JUnit == "" {
		return terms, err
	}
	terms.JUnit, err = project.StoredPath(project.Abs(cwd), typed.JUnit)
	if err == nil && place.IsFolder(project.Abs(terms.JUnit)) {
		err = fault.Request(code.PathInvalid, "--junit takes one XML file, but %s is a folder", typed.JUnit)
	}
	return terms, err
}

func cleanArtifacts(typed []string, where place.Place, outerRoots []string, base string) ([]string, error) {
	project := where.Project()
	var artifacts []string
	for _, path := range typed {
		stored, err := project.ArtifactPath(outerRoots, base, path)
		if err != nil {
			return nil, err
		}
		if stored == "." || place.Inside(project.Abs(stored), where.StoreDir()) || slices.Contains(strings.Split(stored, "/"), ".git") {
			return nil, fault.Request(code.PathInvalid,
				"%s cannot be an artifact: name a file or folder that the command makes, outside %s and .git", path, place.StoreName)
		}
		artifacts = append(artifacts, stored)
	}
	return model.SortedSet(artifacts), nil
}
