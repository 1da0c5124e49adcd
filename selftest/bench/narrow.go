//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// toyGo plays go test -v -run NAME FOLDER. The test fails while the file fails lies beside the script.
const toyGo = `#!/bin/sh
[ -e "${0%/*}/fails" ] && result=FAIL summary=FAIL code=1 || result=PASS summary='ok  ' code=0
printf -- '--- %s: %s (0.00s)\n%s\n%s\tm/%s\t0.1s\n' $result "$4" $result "$summary" "$5"
exit $code
`

// narrowRow times status with 100 checks that have each failed twice and then passed, with an edit before
// each run. So every check counts, and is bound to a snapshot of its own.
func (b *bench) narrowRow() {
	const checks = 100
	dir, tools := b.tree(b.files), filepath.Join(b.dir, "tools")
	b.run(in(dir, "devstate install --auto droid"))
	check(os.MkdirAll(tools, 0o755))
	check(os.WriteFile(filepath.Join(tools, "go"), []byte(toyGo), 0o755))
	test := func(session string, i int) {
		folder := filepath.Dir(generatedFile(i * b.files / checks))
		b.run(b.agentShell(dir, fmt.Sprintf("PATH=%s:$PATH CLAUDE_CODE_SESSION_ID=%s; go test -v -run TestCase%d ./%s || true", tools, session, i, folder)))
	}
	appendLine(tools, "fails")
	for run := range 3 * checks {
		if run == 2*checks {
			check(os.Remove(filepath.Join(tools, "fails")))
		}
		appendLine(dir, generatedFile(run%checks*b.files/checks))
		test("busy", run%checks)
	}
	b.settle(dir)
	b.run(in(dir, "devstate init --session calm")) // so that it takes no results from the other chat
	test("calm", 0)
	b.pair("`status` in a session of 300 runs of 100 partial checks", in(dir, "devstate status --session busy").saying("99 checks STALE"),
		"with one run", in(dir, "devstate status --session calm").saying("1 check FRESH"), 1.3, b.runs)
}
