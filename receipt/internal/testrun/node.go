package testrun

import "bytes"

type nodeReader struct{}

// nodeRun is what node --test has printed before its counts.
type nodeRun struct {
	// emptyFiles counts the files in which no test ran. Node counts each as a pass.
	emptyFiles int
	suite      []byte // the last top-level suite that began
	// failureIndent is the indent of the last failure. A parent fails after its children, and is not named as well.
	failureIndent int
}

// read takes a line of the spec or the TAP reporter.
func (nodeReader) read(p *parser, whole []byte) bool {
	line := unindented(whole)
	indent := len(whole) - len(line)
	switch {
	case has(line, "✖ "):
		if name, ok := specName(line[len("✖ "):]); ok {
			p.nodeFailure(name, indent)
			p.tally(node).seen = true
		}
	case has(line, "not ok "):
		if _, name, _ := cut(line, " - "); !contains(line, " # TODO") && !contains(line, " # SKIP") {
			p.nodeFailure(name, indent)
		}
	case has(line, "failureType: '"): // tells Node from other producers of TAP
		p.tally(node).seen = true
	case indent > 0:
	case has(line, "✔ "):
		if name, ok := specName(line[len("✔ "):]); ok && isTestFile(name) {
			if run := &p.current().node; !bytes.Equal(name, run.suite) {
				run.emptyFiles++
			}
		}
	case has(line, "▶ "):
		run := &p.current().node
		run.suite = append(run.suite[:0], line[len("▶ "):]...)
	case string(line) == "1..0":
		p.current().node.emptyFiles++
	case has(line, "ℹ "):
		p.nodeCount(line[len("ℹ "):])
	case has(line, "# ") && isDigit(line[len(line)-1]) && !p.inOtherTAP:
		p.nodeCount(line[len("# "):])
	}
	return false
}

func (p *parser) nodeFailure(name []byte, indent int) {
	f := p.current()
	t := &f.tallies[node]
	if indent >= f.node.failureIndent {
		t.name(name)
	}
	f.node.failureIndent = indent
	// A failure within a todo test does not reach the top.
	t.failures = t.failures || indent == 0
}

// nodeCount reads one of the closing lines, such as "pass 2".
func (p *parser) nodeCount(line []byte) {
	label, value, _ := cut(line, " ")
	n, rest, ok := number(value)
	if !ok || len(rest) > 0 {
		return
	}
	f := p.current()
	t := &f.tallies[node]
	switch string(label) {
	case "pass":
		n = max(0, n-f.node.emptyFiles)
		f.node = nodeRun{}
		t.passed.add(n)
		t.ended(n > 0)
	case "fail", "cancelled":
		t.failed.add(n)
		if n > 0 {
			t.fail()
		}
	case "skipped", "todo":
		t.skipped.add(n)
	}
}

// specName takes the name from "name (1.25ms)". Skipped and todo tests have a
// remark after that, and do not match.
func specName(text []byte) (name []byte, ok bool) {
	if !ends(text, "ms)") {
		return nil, false
	}
	open := bytes.LastIndexByte(text, '(')
	_, fraction, timed := number(text[open+1:])
	if open < 1 || !timed || !has(fraction, ".") {
		return nil, false
	}
	return text[:open-1], true
}

// isTestFile reports whether name is a file's path, and not a test's title such as "loads index.js".
func isTestFile(name []byte) bool {
	if !ends(name, "s") {
		return false
	}
	switch string(name[max(0, bytes.LastIndexByte(name, '.')):]) {
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return !contains(name, " ") || has(name, "/") || contains(name, "test.") || has(name, "test/") || has(name, `test\`)
	}
	return false
}
