package testrun

import "strings"

// A count is a sum that is known only if some of the output gave it and none
// of the output left it out.
type count struct {
	n              int
	given, missing bool
}

func (c *count) add(n int) {
	c.n += n
	c.given = true
}

func (c *count) merge(other count) {
	c.n += other.n
	c.given = c.given || other.given
	c.missing = c.missing || other.missing
}

func (c *count) value() *int {
	if !c.given || c.missing {
		return nil
	}
	return new(c.n)
}

// A tally is what one runner reported.
type tally struct {
	// seen is set only by lines that identify the runner. Without it the rest is ignored.
	seen                    bool
	passed, failed, skipped count
	ran                     bool // some test ran
	idle                    bool // some run ended without a test
	failures                bool
	unfinished              bool
	// open counts the runs that have begun and not ended. A run's start and end may come on different streams.
	open int
	// incidental means that a build tool reached its test step, and found nothing to do.
	incidental bool
	names      names
}

// record notes a run that ended with these counts.
func (t *tally) record(o runCounts) {
	t.passed.add(o.passed)
	t.failed.add(o.failed)
	t.skipped.add(o.skipped)
	t.ended(o.passed+o.failed+o.expected > 0)
	t.failures = t.failures || o.failed > 0
}

func (t *tally) ended(ran bool) {
	t.seen = true
	t.ran = t.ran || ran
	t.idle = t.idle || !ran
}

func (t *tally) fail() { t.seen, t.failures = true, true }

func (t *tally) breakOff() { t.seen, t.unfinished = true, true }

func (t *tally) begin() {
	t.seen = true
	t.open++
}

// end records a run that begin has noted, or whose first line was cut off.
func (t *tally) end(o runCounts) {
	t.open--
	t.record(o)
}

func (t *tally) name(name []byte) {
	if !t.names.full() {
		t.names.add(string(name))
	}
}

func (t *tally) merge(other tally) {
	t.seen = t.seen || other.seen
	t.ran = t.ran || other.ran
	t.idle = t.idle || other.idle
	t.failures = t.failures || other.failures
	t.unfinished = t.unfinished || other.unfinished
	t.open += other.open
	t.incidental = t.incidental || other.incidental
	t.passed.merge(other.passed)
	t.failed.merge(other.failed)
	t.skipped.merge(other.skipped)
	t.names.merge(other.names)
}

type tallies [runnerCount]tally

func (all *tallies) merge(other tallies) {
	for i := range all {
		all[i].merge(other[i])
	}
}

func (all *tallies) summary() *Summary {
	var total tally
	var seen []string
	for i, t := range all {
		if !t.seen {
			continue
		}
		seen = append(seen, runners[i].name)
		t.unfinished = t.unfinished || t.open > 0
		for _, c := range []*count{&t.passed, &t.failed, &t.skipped} {
			c.missing = c.missing || !c.given
		}
		if !t.failures {
			t.names = nil
		} else if t.failed.n == 0 {
			t.failed.missing = true // "0 failed" would misstate a build failure
		}
		total.merge(t)
	}
	if seen == nil {
		return nil
	}
	return &Summary{
		Runner:        strings.Join(seen, ", "),
		Passed:        total.passed.value(),
		Failed:        total.failed.value(),
		Skipped:       total.skipped.value(),
		FirstFailures: total.names,
		NoTests:       total.idle && !total.ran && !total.failures && !total.unfinished,
		Incidental:    total.incidental,
		Failures:      total.failures,
		Unfinished:    total.unfinished,
	}
}
