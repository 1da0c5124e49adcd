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
	// Terms are as typed: Artifacts and JUnit are relative to where the command runs. A term that
	// is not given keeps the value that the check has, unless Redefine is set.
	Terms    receipt.Terms
	Redefine bool
	// DistrustExit means that --trust-exit=false was typed, which the zero value of Terms cannot show.
	DistrustExit bool
}

// A WantedCheck is a CheckRequest, resolved against the session and the project's config.
type WantedCheck struct {
	model.Command
	Terms  receipt.Terms
	Config config.Config
	// Redefines means that the session knows the check on other terms.
	Redefines bool
}

// Label names the check in the history.
func (w WantedCheck) Label(check *model.Check) string {
	if w.Redefines {
		return check.Label() + ", with new options"
	}
	return check.Label()
}

// ResolveCommand returns a typed command as it is stored. outerRoots are the session's, if there is a session.
func ResolveCommand(outerRoots []string, project place.Project, argv []string, cwd string) (model.Command, error) {
	if err := input.ValidateArgv(argv); err != nil {
		return model.Command{}, err
	}
	folder, err := project.CommandFolder(outerRoots, cwd)
	return input.Command(argv, folder), err
}

// Resolve works out which check is meant, and on which terms it runs. It refuses terms that contradict the known ones.
func (r CheckRequest) Resolve(d *model.Document, where place.Place) (WantedCheck, error) {
	command, err := ResolveCommand(d.Roots, where.Project(), r.Argv, r.Cwd)
	if err != nil {
		return WantedCheck{}, err
	}
	stated, err := where.Project().CleanTerms(r.Terms, command.Cwd, d.Roots, where.StoreDir())
	if err != nil {
		return WantedCheck{}, err
	}
	projectConfig, err := config.Load(where.Project())
	if err != nil {
		return WantedCheck{}, err
	}
	known, required := d.CheckFor(command), projectConfig.RequirementFor(command)
	terms := stated
	switch {
	case required != nil && !r.agrees(stated, required.Terms):
		return WantedCheck{}, fault.Request(fault.TermsDiffer,
			"%s requires this check, so it runs with the options given there; leave out the flags", config.Name)
	case required != nil:
		terms = required.Terms
	case known == nil || r.Redefine:
	case !r.agrees(stated, known.Terms):
		return WantedCheck{}, fault.Request(fault.TermsDiffer,
			"check %s has other options; leave out the flags to keep them, or add --redefine to replace them all", known.ID)
	default:
		terms = known.Terms
	}
	return WantedCheck{Command: command, Terms: terms, Config: projectConfig, Redefines: known != nil && !known.Terms.Equal(terms)}, nil
}

// agrees reports whether every term that the request states equals the fixed one. It looks at the typed
// terms to see which are stated, because cleaning erases a term that asks for the default.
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
