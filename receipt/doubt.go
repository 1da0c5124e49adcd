package receipt

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/shell"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
)

// findings is what a run showed besides its exit code.
type findings struct {
	argv         []string
	summary      *testrun.Summary // from the output
	junit        *testrun.Summary
	junitProblem string
	restored     []string
}

func (f *findings) readJUnit(abs, name string, started time.Time, written bool) {
	info, err := os.Stat(abs)
	// A report copied into place with its old time is not this run's either.
	if err != nil || !written || !info.Mode().IsRegular() || info.ModTime().Before(started.Add(-tree.SettleTime)) {
		f.junitProblem = "this run did not write the JUnit file " + name
		return
	}
	file, err := os.Open(abs)
	if err == nil {
		defer file.Close()
		f.junit, err = testrun.ReadJUnit(file)
	}
	if err != nil {
		f.junit, f.junitProblem = nil, Mask(fmt.Sprintf("the JUnit file %s cannot be read: %v", name, err))
	}
}

// record adds the test counts to r and, if it passed, every reason to doubt that.
func (f *findings) record(r *Receipt) {
	counted := cmp.Or(f.junit, f.summary)
	if counted != nil {
		r.Tests = &Tests{Runner: counted.Runner, Passed: counted.Passed, Failed: counted.Failed, Skipped: counted.Skipped}
		for _, name := range counted.FirstFailures {
			r.Tests.FirstFailures = append(r.Tests.FirstFailures, Mask(name))
		}
	}
	if r.Result != Pass {
		return
	}
	doubt := func(code, reason string, sound ...string) {
		r.Doubts = append(r.Doubts, Doubt{Code: code, Reason: reason, Sound: sound})
	}
	// With another code that the terms accept, the failures are what was asked for.
	for _, s := range []*testrun.Summary{f.junit, f.summary} {
		if s != nil && s.Failures && *r.ExitCode == 0 {
			doubt(DoubtFailuresReported, s.Runner+" reported failures, though the exit code was 0")
			break
		}
	}
	if counted != nil && counted.NoTests {
		doubt(DoubtNoTestRan, "no test ran, says "+counted.Runner)
	}
	if hazard := shell.HiddenFailure(f.argv); hazard != nil {
		doubt(DoubtHiddenFailure, Mask(hazard.Reason), MaskArgs(hazard.Sound)...)
	}
	if f.junitProblem != "" {
		doubt(DoubtJUnitNotFromRun, f.junitProblem)
	}
	if len(f.restored) > 0 {
		named := strings.Join(f.restored[:min(3, len(f.restored))], ", ")
		if len(f.restored) > 3 {
			named += fmt.Sprintf(" and %d more", len(f.restored)-3)
		}
		doubt(DoubtRewritten, "rewritten and restored during the run: "+named)
	}
}
