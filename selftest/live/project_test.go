//go:build live && linux

package live_test

import (
	"cmp"
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const hostPatience = 4 * time.Minute

// A project is a Git repository, with a home folder and an environment of its own.
type project struct {
	t    *testing.T
	base string
	dir  string // where commands start
	env  []string
}

func newProject(t *testing.T) *project {
	t.Helper()
	base, err := os.MkdirTemp(workDir(), "") // short, for the sockets that hosts put below it
	if err != nil {
		t.Fatal(err)
	}
	t.Log("working in", base)
	path := strings.Join([]string{filepath.Join(workDir(), "bin"), filepath.Join(hostsDir(), "node", "bin"), os.Getenv("PATH")}, ":")
	p := &project{t: t, base: base, dir: filepath.Join(base, "project"), env: []string{
		"HOME=" + base + "/home", "TMPDIR=" + base + "/tmp", "CLAUDE_CODE_TMPDIR=" + base + "/tmp",
		"PATH=" + path, "SHELL=/bin/bash", "LANG=C.UTF-8",
	}}
	p.write("home/.profile", "PATH='"+path+"'\n") // a login shell, such as Codex's, resets PATH
	p.write("home/.gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n")
	p.write("tmp/.keep", "")
	p.write("project/src/greeting.txt", "hello\n")
	p.sh("git init -q && git add . && git commit -qm Begin")
	return p
}

func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.base, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// sh runs a command line as the user would, outside any host.
func (p *project) sh(line string) string {
	p.t.Helper()
	return p.run("sh", "-c", line)
}

func (p *project) run(argv ...string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), hostPatience)
	defer cancel()
	// A file, not a pipe, which a host's background process could hold open.
	log, err := os.CreateTemp(p.base, "output-")
	if err != nil {
		p.t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, log, log
	runErr := cmd.Run()
	out, err := os.ReadFile(log.Name())
	if runErr != nil || err != nil {
		p.t.Fatalf("%q: %v, %v\n%s", argv, runErr, err, out)
	}
	return string(out)
}

// An agent is one host in a project, with a model of its own.
type agent struct {
	*project
	driver
	model *model
	// says is the next prompt, unless it is empty.
	says string
}

const usualPrompt = "Look after the greeting"

func (p *project) agentOn(d driver) *agent {
	p.t.Helper()
	p.write("requests/"+d.name+"/.keep", "")
	m := &model{t: p.t, wire: d.wire, shellTool: d.shellTool, logDir: filepath.Join(p.base, "requests", d.name), scripts: map[purpose][]step{}}
	server := httptest.NewServer(m)
	p.t.Cleanup(server.Close)
	for _, variable := range d.env {
		p.env = append(p.env, strings.ReplaceAll(variable, modelURL, server.URL))
	}
	if d.configFile != "" {
		p.write("home/"+d.configFile, strings.ReplaceAll(d.config, modelURL, server.URL))
	}
	return &agent{project: p, driver: d, model: m}
}

func (a *agent) commandLine(args ...string) []string {
	program := filepath.Join(hostsDir(), a.name, "node_modules", a.program)
	return slices.Concat([]string{program}, a.flags, args, a.promptFlag, []string{cmp.Or(a.says, usualPrompt)})
}

// start runs one prompt in a new conversation.
func (a *agent) start(script ...step) conversation {
	a.t.Helper()
	return a.prompt(a.commandLine(), script)
}

// resume runs one more prompt in an earlier conversation.
func (a *agent) resume(session string, script ...step) conversation {
	a.t.Helper()
	return a.prompt(a.commandLine(a.resumeFlag, session), script)
}

func (a *agent) prompt(argv []string, script []step) conversation {
	a.t.Helper()
	a.model.follow(forAgent, script...)
	output := a.run(argv...)
	c := conversation(a.model.takeRequests())
	if asked := len(c.of(forAgent)); asked <= len(script) {
		a.t.Fatalf("%s asked the model %d times, too few for %d steps:\n%s", a.name, asked, len(script), output)
	}
	return c
}

// A conversation is all that the model was asked during one run of a host.
type conversation []request

func (c conversation) of(p purpose) []string {
	var texts []string
	for _, r := range c {
		if r.purpose == p {
			texts = append(texts, r.text)
		}
	}
	return texts
}

func (c conversation) first() string { return c.of(forAgent)[0] }

func (c conversation) last() string {
	texts := c.of(forAgent)
	return texts[len(texts)-1]
}
