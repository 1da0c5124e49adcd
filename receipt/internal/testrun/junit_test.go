package testrun

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func describeJUnit(report string) string {
	s, err := ReadJUnit(strings.NewReader(report))
	if err != nil {
		return "error"
	}
	return describe(s)
}

func TestRealJUnitReports(t *testing.T) {
	for name, want := range map[string]string{
		"pytest.xml": "JUnit 5/2/1 failures: test_bad.test_bad[a - b]; test_bad.test_error",
		"node.xml":   "JUnit 3/1/1 failures: group.breaks",
	} {
		report, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if got := describeJUnit(string(report)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

var junitCases = map[string]string{
	`<testsuites><testsuite><testsuite><testcase/></testsuite><testcase name="a"><error/></testcase></testsuite></testsuites>`: "JUnit 1/1/0 failures: a",

	`<testsuite failures="1"><testcase><flakyFailure/></testcase></testsuite>`:                                                               "JUnit 1/0/0",
	`<testsuite><testcase name="a"><failure/><rerunFailure/></testcase></testsuite>`:                                                         "JUnit 0/1/0 failures: a",
	`<testsuite><testcase><skipped/></testcase><testcase status="notrun"/></testsuite>`:                                                      "JUnit 0/0/2 none",
	`<testsuites tests="3"><testsuite tests="3" failures="1"/></testsuites>`:                                                                 "JUnit 2/1/0 failures",
	`<testsuite errors="1"><testcase/></testsuite>`:                                                                                          "JUnit 1/?/0 failures",
	`<testsuite><testcase name="a"><skipped type="pytest.xfail"/><error/></testcase></testsuite>`:                                            "JUnit 0/1/0 failures: a",
	`<testsuite><error/></testsuite>`:                                                                                                        "JUnit 0/?/0 failures",
	"<testsuite><testcase>\x1b[0m\xff</testcase></testsuite>":                                                                                "JUnit 1/0/0",
	`<testsuite><testcase name="a&#27;b&#x1B;>&#0;&#233;"><failure>&#27;[1m & <![CDATA[<a>]]]><!-- <b> --></failure></testcase></testsuite>`: "JUnit 0/1/0 failures: a b > é",
	`<testsuite><testcase name='a'><failure message="` + strings.Repeat("&amp;", 100_000) + `"/></testcase></testsuite>`:                     "JUnit 0/1/0 failures: a",

	`<testsuites/>`:          "JUnit 0/0/0 none",
	`<testsuite><testcase/>`: "error",
	`<html/>`:                "error",
	``:                       "error",
}

func TestJUnitElements(t *testing.T) {
	for report, want := range junitCases {
		if got := describeJUnit(report); got != want {
			t.Errorf("%s:\n got %s\nwant %s", report, got, want)
		}
	}
}

func TestJUnitEncodings(t *testing.T) {
	for _, c := range []struct {
		declared string
		actual   encoding.Encoding
	}{
		{"UTF-8", unicode.UTF8BOM},
		{"utf-16", unicode.UTF8},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-8", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"ISO-8859-1", charmap.ISO8859_1},
		{"ibm850", charmap.CodePage850},
	} {
		report, err := c.actual.NewEncoder().String(`<?xml version="1.0" encoding="` + c.declared +
			`"?><testsuite><testcase name="café"><failure/></testcase></testsuite>`)
		if err != nil {
			t.Fatal(err)
		}
		if got := describeJUnit(report); got != "JUnit 0/1/0 failures: café" {
			t.Errorf("%v declared as %s: %s", c.actual, c.declared, got)
		}
	}
}

func FuzzReadJUnit(f *testing.F) {
	for report := range junitCases {
		f.Add(report)
	}
	f.Fuzz(func(t *testing.T, report string) {
		s, err := ReadJUnit(strings.NewReader(report))
		if (s == nil) == (err == nil) {
			t.Fatalf("summary %v with error %v", s, err)
		}
		if s != nil {
			checkNames(t, s)
		}
	})
}
