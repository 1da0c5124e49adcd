package intoto

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/model"
)

// A Demand is what a statement must show.
type Demand struct {
	Tree, Project string
	// Policies are the configs that the statement must all satisfy.
	Policies []config.Config
	// Strict also requires that every item is done, and none unverified.
	Strict bool
}

// Unmet returns every reason why a statement does not meet a demand. It is pure.
func (s *Statement) Unmet(demand Demand) (unmet []fault.Diagnostic) {
	object := func(code, format string, args ...any) {
		if objection := fault.Problem(code, format, args...); !slices.Contains(unmet, objection) {
			unmet = append(unmet, objection)
		}
	}
	p := s.Predicate
	if s.Tree() != demand.Tree {
		object(fault.OtherTree, "it is for the tree %.12s, but HEAD has the tree %.12s", s.Tree(), demand.Tree)
	}
	if p.Work.Project != demand.Project {
		object(fault.OtherTree, "it is for the project in %.200q, but this is the one in %.200q", p.Work.Project, demand.Project)
	}
	if p.Result != passed && p.Result != warned || len(p.FailedTests) > 0 {
		object(fault.NotAttested, "it reports a failure")
	}
	if len(p.Configuration) == 0 {
		object(fault.NotAttested, "it holds no check")
	}
	for _, described := range p.Configuration {
		if !slices.Contains(p.PassedTests, described.Name) && !slices.Contains(p.WarnedTests, described.Name) {
			object(fault.NotAttested, "it does not say that %s passed", model.Brief(described.Name))
		}
	}
	for _, policy := range demand.Policies {
		for _, objection := range s.breaches(policy) {
			object(fault.NotAttested, "%s", objection)
		}
	}
	if demand.Strict && p.Work.UnfinishedItems > 0 {
		object(fault.NotAttested, "items that were not done: %d", p.Work.UnfinishedItems)
	}
	for _, override := range p.Work.Overrides {
		if demand.Strict && override.Kind == Unverified {
			object(fault.NotAttested, "%s was done unverified", model.Brief(override.ItemID))
		}
	}
	return unmet
}

func (s *Statement) breaches(policy config.Config) (objections []string) {
	checks := s.Checks()
	for _, required := range policy.Required {
		position := slices.IndexFunc(checks, func(c Check) bool { return c.Cwd == required.Cwd && slices.Equal(c.Argv, required.Argv) })
		switch {
		case position < 0:
			objections = append(objections, "it lacks the required check "+required.Text()+folderOf(required.Cwd))
		case !checks[position].Terms.Equal(required.Terms):
			objections = append(objections, "the required check "+required.Text()+folderOf(required.Cwd)+" passed with other options than the config's")
		}
	}
	for _, check := range checks {
		hidden := slices.Concat(config.Lacking(policy.Ignore, check.ProjectIgnore), config.Lacking(slices.Concat(policy.Prose, policy.Ignore, receipt.AgentFiles()), check.Prose))
		if len(hidden) > 0 {
			objections = append(objections, check.command().Text()+" passed without a look at "+model.Brief(strings.Join(hidden, ", "))+", which the config does not leave out")
		}
	}
	return objections
}

func folderOf(cwd string) string {
	if cwd == "." {
		return ""
	}
	return " (in " + cwd + ")"
}
