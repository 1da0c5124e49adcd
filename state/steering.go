package state

import (
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// environment says which of a check's tracks a run by this process is on. Under --root there is one.
func (j *judge) environment(steering []model.Variable) []string {
	if !j.store.Place.Native() {
		return nil
	}
	return slices.Concat(receipt.SteeringVariables(), steeredBy(steering))
}

// steeredBy returns, as NAME=value, those of a session's own steering variables that do not have their
// usual values in this process.
func steeredBy(steering []model.Variable) (set []string) {
	for _, variable := range steering {
		present := receipt.MaskArgs([]string{variable.Name + "=" + os.Getenv(variable.Name)})[0]
		if present != variable.Name+"="+variable.Usual {
			set = append(set, present)
		}
	}
	slices.Sort(set)
	return set
}

// learnSteering adds the variables that have been set since a shell's start.
func learnSteering(d *model.Document, shellStart string) {
	for _, usual := range receipt.VariablesSetSince(shellStart) {
		name, value, _ := strings.Cut(usual, "=")
		if d.Steering.Find(name) == nil {
			d.Steering.Put(model.Variable{Name: name, Usual: value})
		}
	}
}

// variablesFor returns what a command must set and clear to be on a track.
func (j *judge) variablesFor(c Check, track *model.Track) (set, cleared []string) {
	// The reader may be a hook, whose variables are not those of the shell. The other tracks hint at those.
	mayBeSet := j.environment(c.steering)
	for _, other := range c.standing.Tracks() {
		mayBeSet = append(mayBeSet, other.Environment...)
	}
	set = slices.Clone(track.Environment)
	kept := variableNames(track.Environment)
	for _, name := range variableNames(mayBeSet) {
		switch variable := c.steering.Find(name); {
		case slices.Contains(kept, name):
		case variable != nil && variable.Usual != "":
			set = append(set, name+"="+variable.Usual)
		default:
			cleared = append(cleared, name)
		}
	}
	return set, cleared
}

func variableNames(environment []string) (names []string) {
	for _, variable := range environment {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	return model.SortedSet(names)
}
