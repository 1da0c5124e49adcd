package testrun

import "bytes"

type nextestReader struct{}

func (nextestReader) read(p *parser, line []byte) bool {
	text := unindented(line)
	status, rest, isTimed := cut(text, " [")
	_, entry, _ := cut(rest, "s] ")
	switch {
	case has(text, "Starting ") && contains(text, " across ") && contains(text, " binar"):
		p.open(nextest)
	case !isTimed || len(entry) == 0:
	case string(status) == "Summary" && contains(entry, " run: "):
		p.close(nextest)
		failed := countBefore(entry, "failed") + countBefore(entry, "exec failed") + countBefore(entry, "timed out")
		p.tally(nextest).record(runCounts{passed: countBefore(entry, "passed"), failed: failed, skipped: countBefore(entry, "skipped")})
	case p.within(nextest):
		// The failures are listed again after the summary, without those that passed when retried.
	case ends(status, "FAIL"), has(status, "SIG"), ends(status, "TIMEOUT"):
		if has(entry, "(") {
			entry = entry[bytes.IndexByte(entry, ')')+1:]
		}
		p.tally(nextest).name(entry)
	}
	return false
}
