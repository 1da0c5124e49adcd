package state

import (
	"reflect"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// A CheckRequest names a check, and the terms that the caller asks for.
type CheckRequest struct {
	Argv []string
	Cwd  string // relative to the project; the working directory by default
	// Terms are as typed: Artifacts and JUnit are relative to where the command runs. A term
	// that is not given is inherited, unless Redefine is set.
	Terms    receipt.Terms
	Redefine bool
	// DistrustExit states that Terms.TrustExit is false, so that it is not inherited.
	DistrustExit bool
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
	stated, err := where.Project().CleanTerms(r.Terms, command.Cwd, d.Roots, where.StoreDir())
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
	case required != nil && !r.agrees(stated, required.Terms):
		return wantedCheck{}, fault.Request(fault.TermsDiffer,
			"%s requires this check, so it runs on the terms given there; leave out the flags", config.Name)
	case required != nil:
		terms = required.Terms
	case known == nil || r.Redefine:
	case !r.agrees(stated, known.Terms):
		return wantedCheck{}, fault.Request(fault.TermsDiffer,
			"check %s has other terms; leave out the flags to keep them, or add --redefine to replace them all", known.ID)
	default:
		terms = known.Terms
	}
	return wantedCheck{Command: command, terms: terms, config: projectConfig, redefines: known != nil && !known.Terms.Equal(terms)}, nil
}

// agrees reports whether every term that the request states equals the fixed one. It goes by what
// was typed, since a term that asks for the default is stated too.
func (r CheckRequest) agrees(cleaned, fixed receipt.Terms) bool {
	typedFields, cleanedFields, fixedFields := reflect.ValueOf(r.Terms), reflect.ValueOf(cleaned), reflect.ValueOf(fixed)
	for i := range typedFields.NumField() {
		typed := typedFields.Field(i)
		isStated := !typed.IsZero() && (typed.Kind() != reflect.Slice || typed.Len() > 0)
		if isStated && !reflect.DeepEqual(cleanedFields.Field(i).Interface(), fixedFields.Field(i).Interface()) {
			return false
		}
	}
	return !r.DistrustExit || !fixed.TrustExit
}
