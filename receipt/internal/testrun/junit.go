package testrun

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadJUnit summarises a JUnit XML report, one element at a time.
func ReadJUnit(r io.Reader) (*Summary, error) {
	decoder := xml.NewDecoder(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	decoder.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return in, nil
		}
		return charmap.Windows1252.NewDecoder().Reader(in), nil
	}
	var passed, failed, skipped int
	var first names
	var name, outcome string
	seen := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && seen {
			return &Summary{"JUnit", &passed, &failed, &skipped, first, passed+failed == 0, failed > 0}, nil
		}
		if err != nil {
			return nil, fmt.Errorf("not a JUnit report: %w", err)
		}
		switch e := token.(type) {
		case xml.StartElement:
			switch e.Name.Local {
			case "testsuites", "testsuite":
				seen = true
			case "testcase":
				name, outcome = strconv.Itoa(passed+failed+skipped+1), ""
				for _, a := range e.Attr {
					if a.Name.Local == "name" {
						name = a.Value
					}
				}
			case "failure", "error", "skipped":
				outcome = e.Name.Local
			}
		case xml.EndElement:
			switch {
			case e.Name.Local != "testcase":
			case outcome == "":
				passed++
			case outcome == "skipped":
				skipped++
			default:
				failed++
				first.add(name)
			}
		}
	}
}
