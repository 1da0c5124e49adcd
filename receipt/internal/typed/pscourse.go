package typed

import (
	"maps"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file follows every way that a line of PowerShell may take.
//
// In bash one status runs through a line. PowerShell has two: each command sets $?, and only a program sets
// $LASTEXITCODE. Agents test either, and copy them into variables. So the walk keeps a course for each
// combination of their values, and a step is proven if it has succeeded on all courses that exit with 0.

// A value is what a status holds.
type value string

// The values, as PowerShell spells them. An empty one is not known.
const (
	null    value = "$null"
	zero    value = "0"
	nonZero value = "1"
	yes     value = "$true"
	no      value = "$false"
)

// The names of the two statuses.
const (
	succeeded = "$?"
	lastCode  = "$lastexitcode"
)

// A status is a value, and the steps whose failure may have given it.
type status struct {
	value    value
	suspects []*Step
}

// A course stands for all the ways to a point of the line that end in the same values.
type course struct {
	statuses map[string]status
	// proven have succeeded on each of those ways, and failed have failed on some.
	proven, failed []*Step
	// hadError means that PowerShell has left a statement out, as for a program that it cannot find. It then prints why.
	hadError bool
}

func (c course) with(name string, v value, suspects ...*Step) course {
	c.statuses = maps.Clone(c.statuses)
	c.statuses[name] = status{v, suspects}
	return c
}

func (c course) passing(step *Step) course {
	c.proven = union(c.proven, []*Step{step})
	return c
}

func (c course) failing(step *Step) course {
	c.failed = union(c.failed, []*Step{step})
	return c.with(succeeded, no, union(c.statuses[succeeded].suspects, []*Step{step})...)
}

func (c course) afterError() course {
	c.hadError = true
	return c.with(succeeded, no)
}

// statusOf returns the value of a literal, or of a variable that holds a status.
func (c course) statusOf(text string) status {
	text = strings.ToLower(strings.Trim(text, "() "))
	switch {
	case kit.Among("$null 0 $true $false", text):
		return status{value(text), c.failed}
	case kit.Matches(`\A([1-9]\d?|1\d\d)\z`, text):
		return status{nonZero, c.failed}
	case isVariable(text):
		return c.statuses[variableName(text)]
	}
	return status{}
}

// decides returns whether a condition holds on the course. isKnown is false unless it is a plain test of a status.
func (c course) decides(condition string) (holds, isKnown bool) {
	form := kit.Regexp(`\A\((!|-not)?(\$[\w:?]+)(?:-(eq|ne)(0|\$true|\$false))?\)\z`)
	match := form.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(condition), "")))
	if match == nil {
		return false, false
	}
	isNegated, left, operator, right := match[1] != "", c.statusOf(match[2]).value, match[3], value(match[4])
	if operator == "" {
		return (left == yes || left == nonZero) != isNegated, left != ""
	}
	isComparable := left != "" && (left == yes || left == no) == (right != zero)
	return (left == right) == (operator == "eq"), isComparable && !isNegated
}

// courses are all the ways that reach a point of the line.
type courses []course

// then replaces each course by those that may follow from it.
func (all courses) then(next func(course) courses) (result courses) {
	for _, c := range all {
		result = result.plus(next(c))
	}
	return result
}

// setting gives $? a value on each course.
func (all courses) setting(v value) courses {
	return all.then(func(c course) courses { return courses{c.with(succeeded, v)} })
}

// where returns the courses on which a condition has, or may have, this result.
func (all courses) where(condition string, wanted bool) courses {
	return slices.DeleteFunc(slices.Clone(all), func(c course) bool {
		holds, isKnown := c.decides(condition)
		return isKnown && holds != wanted
	})
}

// plus adds more courses, and joins those that have the same values.
func (all courses) plus(more courses) courses {
	all = slices.Clone(all)
	for _, c := range more {
		at := slices.IndexFunc(all, func(other course) bool {
			return other.hadError == c.hadError && maps.EqualFunc(other.statuses, c.statuses, func(a, b status) bool { return a.value == b.value })
		})
		if at < 0 {
			all = append(all, c)
			continue
		}
		for name, other := range all[at].statuses {
			c = c.with(name, other.value, union(other.suspects, c.statuses[name].suspects)...)
		}
		c.proven = intersection(all[at].proven, c.proven)
		c.failed = union(all[at].failed, c.failed)
		all[at] = c
	}
	return all
}

func (all courses) withoutErrors() courses {
	return slices.DeleteFunc(slices.Clone(all), func(c course) bool { return c.hadError })
}

// proven returns the steps that have succeeded on each of the courses.
func (all courses) proven() (steps []*Step) {
	for i, c := range all {
		if i == 0 {
			steps = c.proven
		}
		steps = intersection(steps, c.proven)
	}
	return steps
}

func union(a, b []*Step) []*Step {
	return slices.Concat(a, kit.Keep(b, func(step *Step) bool { return !slices.Contains(a, step) }))
}

func intersection(a, b []*Step) []*Step {
	return kit.Keep(a, func(step *Step) bool { return slices.Contains(b, step) })
}
