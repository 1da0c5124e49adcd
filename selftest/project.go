package selftest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// patience is the time limit of each command.
const patience = 30 * time.Second

const (
	goal       = "Prove that devstate works here"
	sessionDir = "DEV_STATE/sessions/local/"
)

// A project is a scratch folder for a proof. It keeps the first failure, and starts no command after that.
type project struct {
	ctx     context.Context
	program string
	dir     string
	env     []string
	err     error
}

// prove runs a proof on a new session in a folder of its own.
func (p *project) prove(folder string, proof func(*project)) error {
	own := &project{ctx: p.ctx, program: p.program, dir: p.path(folder), env: p.env}
	own.check(os.Mkdir(own.dir, 0o700))
	own.write("source.txt", "one\n")
	own.run(0, "init", "--here", "--goal", goal)
	proof(own)
	return own.err
}

func (p *project) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *project) require(holds bool, otherwise string, args ...any) {
	if !holds {
		p.check(fmt.Errorf(otherwise, args...))
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *project) write(name, text string) { p.check(os.WriteFile(p.path(name), []byte(text), 0o600)) }

// start starts a command. finish waits for the command, checks its exit code and returns its stdout.
func (p *project) start(stdin string, argv ...string) (finish func(exitCode int) string) {
	if p.err != nil {
		return func(int) string { return "" }
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, p.env, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	p.check(cmd.Start())
	return func(exitCode int) string {
		defer cancel()
		_ = cmd.Wait() // the state tells how it ended
		p.require(cmd.ProcessState.ExitCode() == exitCode, "%s %.60s ended with %v, not with code %d: %.300s",
			filepath.Base(argv[0]), strings.Join(argv[1:], " "), cmd.ProcessState, exitCode, bytes.TrimSpace(stderr.Bytes()))
		return stdout.String()
	}
}

func (p *project) run(exitCode int, args ...string) string {
	return p.start("", append([]string{p.program}, args...)...)(exitCode)
}

func (p *project) git(args ...string) { p.start("", append([]string{"git"}, args...)...)(0) }

func (p *project) decode(what, text string, into any) {
	err := json.Unmarshal([]byte(text), into)
	p.require(err == nil, "%s is not the JSON it should be: %.100q", what, text)
}

func (p *project) status() judge.Assessment {
	var result fault.Result[judge.Assessment]
	p.decode("the status", p.run(0, "status", "--json"), &result)
	if result.Generation != nil {
		result.Data.Generation = *result.Generation
	}
	return result.Data
}

// expect checks the verdict and the changed paths of the newest check.
func (p *project) expect(when string, verdict model.Verdict, changed ...string) {
	checks := p.status().Checks
	p.require(len(checks) > 0, "%s there is no check", when)
	if len(checks) > 0 {
		c := checks[len(checks)-1]
		p.require(c.Verdict == verdict && slices.Equal(c.ChangedPaths, changed),
			"%s the check is %s (%s); it should be %s", when, c.Verdict, c.Reason, strings.Join(append([]string{string(verdict)}, changed...), " "))
	}
}
