package state

import (
	"os"
	"reflect"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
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

// A checkPlan is a request, settled against the session and the config.
type checkPlan struct {
	command
	terms     receipt.Terms
	ignore    []string // the config's
	redefines bool
}

func (p checkPlan) redefinition() string {
	if p.redefines {
		return ", on new terms"
	}
	return ""
}

func (s *Session) planCommand(d *document, argv []string, cwd string) (command, error) {
	if len(argv) == 0 || argv[0] == "" || slices.ContainsFunc(argv, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return command{}, badRequest("ARGV_INVALID", "the command is empty or holds a NUL; put it after --")
	}
	if len(strings.Join(argv, " ")) > MaxText {
		return command{}, badRequest("TEXT_LIMIT", "the command is longer than the limit of 64 KiB; put it in a script")
	}
	cwd, err := s.commandFolder(d, cwd)
	return newCommand(argv, cwd), err
}

func (s *Session) planCheck(d *document, request CheckRequest) (plan checkPlan, err error) {
	if plan.command, err = s.planCommand(d, request.Argv, request.Cwd); err != nil {
		return plan, err
	}
	if plan.terms, err = s.cleanTerms(d, request.Terms, plan.Cwd); err != nil {
		return plan, err
	}
	config, err := s.loadConfig()
	if err != nil {
		return plan, err
	}
	plan.ignore = config.ignore
	known := d.checkFor(plan.command)
	if required := config.requirement(plan.command); required != nil {
		if !agrees(plan.terms, required.terms) {
			return plan, badRequest("TERMS_DIFFER",
				"%s/%s requires this check, so it runs on the terms given there; leave out the flags, or change that file", storeName, configName)
		}
		plan.terms = required.terms
	} else if known != nil && !request.Redefine {
		if !agrees(plan.terms, known.Terms) {
			return plan, badRequest("TERMS_DIFFER",
				"check %s has other terms; leave out the flags to keep them, or add --redefine to replace them all", known.ID)
		}
		plan.terms = known.Terms
	}
	plan.redefines = known != nil && !known.Terms.Equal(plan.terms)
	return plan, nil
}

// agrees reports whether every term that is given equals the fixed one.
func agrees(given, fixed receipt.Terms) bool {
	a, b := reflect.ValueOf(given), reflect.ValueOf(fixed)
	for i := range a.NumField() {
		if !a.Field(i).IsZero() && !reflect.DeepEqual(a.Field(i).Interface(), b.Field(i).Interface()) {
			return false
		}
	}
	return true
}

func (s *Session) cleanTerms(d *document, given receipt.Terms, cwd string) (terms receipt.Terms, err error) {
	terms = receipt.Terms{TrustExit: given.TrustExit, ArtifactsInScope: given.ArtifactsInScope && len(given.Artifacts) > 0}
	for _, globs := range []struct{ from, to *[]string }{{&given.Only, &terms.Only}, {&given.Also, &terms.Also}, {&given.Ignore, &terms.Ignore}} {
		if *globs.to, err = s.cleanGlobs(*globs.from); err != nil {
			return terms, err
		}
	}
	base := resolve(s.project, cwd)
	for _, path := range given.Artifacts {
		stored, err := s.artifactPath(d, base, path)
		if err != nil {
			return terms, err
		}
		if inside(resolve(s.project, stored), s.storeDir()) || stored == "." || slices.Contains(strings.Split(stored, "/"), ".git") {
			return terms, badRequest("PATH_INVALID", "%s cannot be an artifact: name a file or folder that the command makes, outside %s and .git", path, storeName)
		}
		terms.Artifacts = append(terms.Artifacts, stored)
	}
	terms.Artifacts = sortedSet(terms.Artifacts)
	if given.JUnit != "" {
		if terms.JUnit, err = s.storedPath(base, given.JUnit); err != nil {
			return terms, err
		}
		if info, err := os.Stat(resolve(s.project, terms.JUnit)); err == nil && info.IsDir() {
			return terms, badRequest("PATH_INVALID", "--junit takes one XML file, but %s is a folder", given.JUnit)
		}
	}
	terms.OKExits = exitCodes(given.OKExits)
	if root := s.rootOf(d, cwd); root != "." {
		terms.OuterRoot = root
	}
	return terms, nil
}

// exitCodes spells the default, 0 alone, as nil.
func exitCodes(given []int) []int {
	if codes := sortedSet(given); !slices.Equal(codes, []int{0}) {
		return codes
	}
	return nil
}

// declare returns the plan's check, which it creates or redefines as needed.
func (d *document) declare(plan checkPlan) *check {
	c := d.checkFor(plan.command)
	if c == nil {
		d.Checks = append(d.Checks, check{ID: nextID("c", &d.Counters.Checks), command: plan.command})
		c = &d.Checks[len(d.Checks)-1]
	}
	if !c.Terms.Equal(plan.terms) {
		c.Terms, c.Outcomes = plan.terms, nil
	}
	return c
}

func (c command) text() string { return brief(strings.Join(c.Argv, " ")) }

func (c *check) label() string { return c.ID + " (" + c.text() + ")" }
