package words

import (
	"regexp"
	"strings"
)

const (
	maxSteps     = 20
	maxStepBytes = 160
)

// planLeads are how the prompts begin in which hosts hand over an approved plan.
var planLeads = []string{"Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:"}

var (
	numberedHeading = lazily(`(?i)^#+ +\**(?:(?:step|phase|task|part|stage) +\w|\d+[.):])`)
	numberedItem    = lazily(`(?i)^ ?\**(?:\d+[.)]|step \d+[.:])\** `)
	headingOrItem   = lazily(`^(?:#+|[-*]) `)
	// asideHeading starts a section that explains or checks the work, and so holds none of its steps.
	asideHeading = lazily(`(?i)^#+ +(?:context|background|problem|summary|overview|verification|test plan|testing|assumptions|risks|notes|out of scope|non-goals)\b`)
)

// planIn returns the plan that a prompt hands over.
func planIn(prompt string) (plan string, found bool) {
	for _, lead := range planLeads {
		if len(prompt) > len(lead) && strings.EqualFold(prompt[:len(lead)], lead) {
			return strings.TrimSpace(prompt[len(lead):]), true
		}
	}
	return "", false
}

// readPlan keeps a plan's title and steps.
func readPlan(text, path string) message {
	plan := message{Kind: Plan, IsExcerpt: true}
	if len(path) <= maxPathBytes {
		plan.Path = strings.ReplaceAll(printable(path), "\n", " ")
	}
	lines := withoutFences(strings.Split(text, "\n"))
	steps := stepsIn(lines)
	if len(steps) == 0 {
		plan.Sentences = worthKeeping(sentencesIn(lines))
		return plan
	}
	var all []sentence
	for at, step := range steps[:min(len(steps), maxSteps)] {
		step = splitLine(oneLine(strings.TrimLeft(step, "#")) + " ")[0]
		// Every other place is skipped, since a step's details are left out.
		all = append(all, sentence{Text: shorten(strings.TrimSpace(step), maxStepBytes), Place: 2 * at, Force: instruction})
	}
	plan.Sentences = worthKeeping(all)
	return plan
}

// stepsIn returns the title and the steps, in the most telling of the ways in which the plan lists any.
func stepsIn(lines []string) []string {
	var title []string
	if strings.HasPrefix(lines[0], "# ") {
		title, lines = []string{lines[0]}, lines[1:]
	}
	for _, pattern := range []*regexp.Regexp{numberedHeading(), numberedItem(), headingOrItem()} {
		if steps := linesLike(pattern, lines); len(steps) > 0 {
			return append(title, steps...)
		}
	}
	return nil
}

// linesLike returns the lines that match, outside the sections that hold no steps.
func linesLike(pattern *regexp.Regexp, lines []string) []string {
	var found []string
	isInAside := false
	for _, line := range lines {
		if strings.HasPrefix(line, "#") {
			isInAside = asideHeading().MatchString(line)
		}
		if !isInAside && pattern.MatchString(line) {
			found = append(found, line)
		}
	}
	return found
}
