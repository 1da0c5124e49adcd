package testrun

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
)

const maxJUnitDepth = 256

// ErrOtherDocument is wrapped in the error for XML that is not a JUnit report.
var ErrOtherDocument = errors.New("not a JUnit report")

// Reports adds up JUnit XML reports.
type Reports struct{ all tallies }

// Summary returns the totals, or nil if no report has been added.
func (reports *Reports) Summary() *Summary { return reports.all.summary() }

// Add reads a report, one element at a time. A truncated report, or another kind of document, is an error.
func (reports *Reports) Add(r io.Reader) error {
	decoder := xml.NewDecoder(&markupOnly{from: bufio.NewReaderSize(asUTF8(r), 256<<10)})
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var report junitReport
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = report.start(token)
		case xml.EndElement:
			report.end()
		}
		switch {
		case errors.Is(err, io.EOF) && report.tally.seen:
			report.tally.record(report.runCounts)
			reports.all[junit].merge(report.tally)
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("not a JUnit report: it holds no testsuite")
		case errors.Is(err, ErrOtherDocument):
			return err
		case err != nil:
			return fmt.Errorf("not a JUnit report: %w", err)
		}
	}
}

// ReadJUnit summarises one report.
func ReadJUnit(r io.Reader) (*Summary, error) {
	var reports Reports
	err := reports.Add(r)
	return reports.Summary(), err
}

type junitReport struct {
	runCounts
	tally tally
	open  []junitElement
	// Running totals, to compare with what a suite's attributes claim.
	cases, problems int
}

// A junitElement is an element that is still open.
type junitElement struct {
	xml.StartElement
	casesBefore, problemsBefore            int
	failed, erred, skipped, expectedToFail bool
}

func (e *junitElement) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e *junitElement) count(name string) int {
	n, _ := strconv.ParseUint(e.attribute(name), 10, 24)
	return int(n)
}

func (e *junitElement) isSuite() bool {
	return e.Name.Local == "testsuite" || e.Name.Local == "testsuites"
}

func (r *junitReport) start(start xml.StartElement) error {
	e := junitElement{StartElement: start, casesBefore: r.cases, problemsBefore: r.problems}
	switch {
	case len(r.open) >= maxJUnitDepth:
		return fmt.Errorf("it is nested more than %d deep", maxJUnitDepth)
	case len(r.open) > 0:
		r.mark(&r.open[len(r.open)-1], &e)
	case !e.isSuite():
		return fmt.Errorf("%w: its root is %.40q, not testsuite or testsuites", ErrOtherDocument, e.Name.Local)
	}
	r.open = append(r.open, e)
	return nil
}

// mark notes what child says of its parent.
func (r *junitReport) mark(parent, child *junitElement) {
	switch child.Name.Local {
	case "failure", "error", "rerunFailure", "rerunError":
		parent.failed = true
		parent.erred = parent.erred || child.Name.Local == "error"
		r.problems++
	case "flakyFailure", "flakyError": // it passed in the end
		r.problems++
	case "skipped":
		kind := child.attribute("type")
		parent.skipped = true
		parent.expectedToFail = kind == "todo" || kind == "pytest.xfail"
	}
}

func (r *junitReport) end() {
	e := &r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if e.Name.Local == "testcase" {
		r.endCase(e)
	} else if e.isSuite() {
		r.endSuite(e)
	}
}

func (r *junitReport) endCase(e *junitElement) {
	r.cases++
	status := e.attribute("status")
	switch {
	case e.expectedToFail && !e.erred: // an error, as in a teardown, still fails
		r.expected++
	case e.failed || status == "fail" || status == "failed":
		r.failed++
		name := e.attribute("name")
		if class := e.attribute("classname"); class != "" && class != name {
			name = class + "." + name
		}
		r.tally.names.add(name)
	case e.skipped || status == "notrun" || status == "disabled" || status == "skipped":
		r.skipped++
	default:
		r.passed++
	}
}

// endSuite closes a suite. It uses the suite's attributes only for counts and failures that its cases do not give.
func (r *junitReport) endSuite(e *junitElement) {
	r.tally.seen = true
	failed := e.count("failures") + e.count("errors")
	if e.failed || failed > 0 && r.problems == e.problemsBefore {
		r.tally.fail()
	}
	if total := e.count("tests"); r.cases == e.casesBefore {
		skipped := e.count("skipped") + e.count("disabled")
		r.cases += total
		r.passed += max(0, total-failed-skipped)
		r.failed += min(failed, total)
		r.skipped += min(skipped, total)
	}
}
