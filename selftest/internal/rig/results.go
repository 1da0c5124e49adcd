package rig

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A Result is the line that --json prints.
type Result[Data any] = fault.Result[Data]

// CheckResult makes sure that stdout is one line of JSON in the published form.
func CheckResult(stdout string) error {
	if strings.Count(stdout, "\n") != 1 || !strings.HasSuffix(stdout, "\n") {
		return fmt.Errorf("not one line: %.500q", stdout)
	}
	return schemas.Validate("result", []byte(stdout))
}

// CheckStored validates the states and receipts below a project against their schemas, and
// returns how many there were.
func CheckStored(project string) (files int, err error) {
	for pattern, schema := range map[string]string{"current.json": "state", "previous.json": "state", "receipts/*.json": "receipt"} {
		matches, _ := fs.Glob(os.DirFS(project), "DEV_STATE/sessions/*/"+pattern)
		for _, match := range matches {
			data, err := os.ReadFile(filepath.Join(project, match))
			if err == nil {
				err = schemas.Validate(schema, data)
			}
			if err != nil {
				return files, fmt.Errorf("%s: %w", match, err)
			}
			files++
		}
	}
	return files, nil
}

// Parse checks and decodes the answer of a command that was given --json.
func Parse[Data any](a Answer) (result Result[Data]) {
	a.Helper()
	err := CheckResult(a.Stdout)
	if err == nil {
		err = json.Unmarshal([]byte(a.Stdout), &result)
	}
	if err != nil {
		a.Fatalf("%.300q: %v\nstderr: %.2000s", a.Args, err, a.Stderr)
	}
	return result
}

// Status returns the session's assessment, with the envelope's fields filled in.
func (p *Project) Status(flags ...string) judge.Assessment {
	p.Helper()
	result := Parse[judge.Assessment](p.Try(append([]string{"status", "--json"}, flags...)...))
	result.Data.Status = result.Status
	if result.Generation != nil {
		result.Data.Generation = *result.Generation
	}
	return result.Data
}

// Expect fails the test unless the session's first check has this verdict.
func (p *Project) Expect(verdict model.Verdict) judge.Check {
	p.Helper()
	a := p.Status()
	if len(a.Checks) == 0 {
		p.Fatalf("no check; the status is %s", a.Status)
	}
	if c := a.Checks[0]; c.Verdict != verdict {
		p.Fatalf("%q is %s (%s), want %s", c.Argv, c.Verdict, c.Reason, verdict)
	}
	return a.Checks[0]
}
