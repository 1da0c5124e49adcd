package selftest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/devstate.git/state/model"
)

func obstacleToCapture() string {
	if runtime.GOOS == "windows" {
		return "Windows has no shell functions; the hooks record there"
	}
	if _, err := exec.LookPath("bash"); err != nil {
		return "bash is not installed"
	}
	return ""
}

// agentLine runs a linter behind a pipe, in a shell that has read the functions. $0 is devstate, and
// $1 the linter's folder.
const agentLine = `PATH=$1:$PATH
export CLAUDE_CODE_SESSION_ID=local
eval "$("$0" shell-init bash)"
eslint lint.sh | while read -r line; do echo "$line"; done`

func proveCapture(p *project) {
	bash, err := exec.LookPath("bash")
	p.check(err)
	// bash plays the linter, through a link: a temporary folder may forbid programs of its own.
	tools := filepath.Join(filepath.Dir(p.dir), "tools")
	p.check(os.Mkdir(tools, 0o700))
	p.check(os.Symlink(bash, filepath.Join(tools, "eslint")))
	p.write("lint.sh", `read -r word <source.txt; echo "$word"; [ "$word" = one ]`)
	lint := func() string { return strings.TrimSpace(p.start("", bash, "-c", agentLine, p.program, tools)(0)) }

	lint()
	p.require(len(p.status().Checks) == 0, "a check was recorded before the project had opted in")
	p.run(0, "install", "claude", "--auto")
	p.require(lint() == "one", "the check's output did not pass through")
	p.expect("after a recorded pass", model.Fresh)
	p.write("source.txt", "two\n")
	lint()
	p.expect("after a failure behind a pipe", model.Failed)
}
