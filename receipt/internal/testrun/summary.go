// Package testrun reads what test runners print, as it streams, and JUnit
// files. It reports only what the output states and never guesses a count.
package testrun

import (
	"slices"
	"strings"
)

const (
	maxNames      = 10
	maxGoPackages = 100_000
)

// Summary is what the test runners in one command's output reported.
type Summary struct {
	// Runner is "go test", "pytest" and so on; several are joined by ", ".
	Runner string
	// A count is nil where the output does not give it.
	Passed, Failed, Skipped *int
	// FirstFailures holds at most 10 names, in valid UTF-8. They are whole, so that secrets can be found in them.
	FirstFailures []string
	// NoTests means that a runner said no test ran, and no runner ran any.
	NoTests bool
	// Incidental means that a build tool reported no tests in passing, as it does when it is only asked to build.
	Incidental bool
	// Interleaved means that the output mixes several tasks, some of which may be from no known runner.
	Interleaved bool
	// Failures means that a runner reported a failure, with or without a count.
	Failures bool
	// Unfinished means that a runner began, and never said how its run ended.
	Unfinished bool
	// Packages has each package that passed, and whether that result was replayed from a cache. Only go test says so.
	Packages map[string]bool
}

// names keeps the first few distinct test names.
type names []string

func (n names) full() bool { return len(n) >= maxNames }

func (n *names) merge(other names) {
	for _, name := range other {
		n.add(name)
	}
}

func (n *names) add(name string) {
	if n.full() {
		return
	}
	name = strings.ToValidUTF8(strings.TrimSpace(name), "\uFFFD")
	if name != "" && !slices.Contains(*n, name) {
		*n = append(*n, strings.Clone(name))
	}
}
