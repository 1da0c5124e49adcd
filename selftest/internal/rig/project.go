package rig

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Project is a scratch folder in which a test runs commands.
type Project struct {
	testing.TB
	Dir  string
	Home string
	Env  []string
}

// NewFolder returns a project outside Git that holds main.txt.
func NewFolder(t testing.TB) *Project {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{TB: t, Dir: filepath.Join(top, "my projé"), Home: filepath.Join(top, "home")}
	p.Env = Env(p.Home)
	p.Check(os.Mkdir(p.Home, 0o755))
	p.Write("main.txt", "one\n")
	return p
}

// NewRepository is NewFolder with main.txt committed.
func NewRepository(t testing.TB) *Project {
	t.Helper()
	Need(t, "git")
	p := NewFolder(t)
	p.Git("init", "-q", "-b", "main")
	p.Commit()
	return p
}

// In returns the same environment in another folder, relative to this one or absolute.
func (p *Project) In(dir string) *Project {
	return &Project{TB: p.TB, Dir: p.Path(dir), Home: p.Home, Env: p.Env}
}

// With returns the same project with more variables.
func (p *Project) With(variables ...string) *Project {
	return &Project{TB: p.TB, Dir: p.Dir, Home: p.Home, Env: slices.Concat(p.Env, variables)}
}

// WithClock returns the same project for a devstate whose clock is shifted.
func (p *Project) WithClock(shift time.Duration) *Project {
	return p.With("DEVSTATE_DEBUG_CLOCK=" + shift.String())
}

// Settled returns the same project for a devstate to which every file is old enough for its
// metadata to be trusted.
func (p *Project) Settled() *Project { return p.WithClock(time.Minute) }

// Check fails the test on an error.
func (p *Project) Check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// Path resolves a name in the project.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, filepath.FromSlash(name))
}

// Outside returns a path that no scope holds, for signals between a test and its commands.
func (p *Project) Outside(name string) string { return filepath.Join(p.Home, name) }

// Write replaces a file, and makes its folders.
func (p *Project) Write(name, text string) {
	p.Helper()
	p.Check(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	p.Check(os.WriteFile(p.Path(name), []byte(text), 0o644))
}

// Read returns a file's text.
func (p *Project) Read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.Path(name))
	p.Check(err)
	return string(data)
}

// Exists reports whether there is such a path.
func (p *Project) Exists(name string) bool {
	_, err := os.Lstat(p.Path(name))
	return err == nil
}

// Until waits for a condition. Its deadline only ends a test that would hang.
func (p *Project) Until(what string, condition func() bool) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Await waits until a file exists.
func (p *Project) Await(name string) {
	p.Helper()
	p.Until(name+" exists", func() bool { return p.Exists(name) })
}

// Listing returns the name, time and bytes of everything below a folder, to compare later.
func (p *Project) Listing(dir string) string {
	p.Helper()
	var listing strings.Builder
	p.Check(filepath.WalkDir(p.Path(dir), func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&listing, "%s %d %x\n", path, info.ModTime().UnixNano(), sha256.Sum256(data))
		return nil
	}))
	return listing.String()
}

// A Process is a command that has been prepared or started.
type Process struct {
	*exec.Cmd
	project        *Project
	stdout, stderr bytes.Buffer
}

// An Answer is how a process ended.
type Answer struct {
	testing.TB
	Args           []string
	Code           int
	Stdout, Stderr string
}

// Command prepares a program; devstate and fake are the ones that were built.
func (p *Project) Command(program string, args ...string) *Process {
	if program == "devstate" || program == "fake" {
		program = Bin(program)
	}
	process := &Process{Cmd: exec.Command(program, args...), project: p}
	process.Dir, process.Env, process.Stdout, process.Stderr = p.Dir, p.Env, &process.stdout, &process.stderr
	return process
}

// Begin starts the process. It is killed at the end of the test, if need be.
func (c *Process) Begin() *Process {
	c.project.Helper()
	c.project.Check(c.Start())
	c.project.Cleanup(func() { _ = c.Process.Kill() })
	return c
}

// End waits for the process, and starts it first if Begin has not.
func (c *Process) End() Answer {
	c.project.Helper()
	var err error
	if c.Process == nil {
		err = c.Start()
	}
	if err == nil {
		err = c.Wait()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		c.project.Errorf("%q: %v", c.Args, err)
	}
	return Answer{c.project.TB, c.Args, c.ProcessState.ExitCode(), c.stdout.String(), c.stderr.String()}
}

// Exits fails the test unless the exit code is this one.
func (a Answer) Exits(code int) Answer {
	a.Helper()
	if a.Code != code {
		a.Fatalf("%.300q exited %d, want %d\nstdout: %.2000s\nstderr: %.2000s", a.Args, a.Code, code, a.Stdout, a.Stderr)
	}
	return a
}

// Says fails the test unless each text is in one of the streams.
func (a Answer) Says(texts ...string) Answer {
	a.Helper()
	for _, text := range texts {
		if !strings.Contains(a.Stdout, text) && !strings.Contains(a.Stderr, text) {
			a.Fatalf("%.300q does not say %q\nstdout: %.5000s\nstderr: %.2000s", a.Args, text, a.Stdout, a.Stderr)
		}
	}
	return a
}

// Try runs devstate.
func (p *Project) Try(args ...string) Answer {
	p.Helper()
	return p.Command("devstate", args...).End()
}

// Run runs devstate, which must succeed.
func (p *Project) Run(args ...string) Answer {
	p.Helper()
	return p.Try(args...).Exits(0)
}

// Feed runs devstate with a text on stdin.
func (p *Project) Feed(stdin string, args ...string) Answer {
	p.Helper()
	process := p.Command("devstate", args...)
	process.Stdin = strings.NewReader(stdin)
	return process.End()
}

// Git runs git, which must succeed, and returns its output.
func (p *Project) Git(args ...string) string {
	p.Helper()
	return p.Command("git", args...).End().Exits(0).Stdout
}

// Commit commits everything.
func (p *Project) Commit() {
	p.Helper()
	p.Git("add", "-A")
	p.Git("commit", "-q", "--allow-empty", "-m", "work")
}

// WithFakeTools returns the same project with a PATH on which fake plays go and make.
func (p *Project) WithFakeTools() *Project {
	p.Helper()
	Need(p, "sh")
	dir := p.Outside("tools")
	p.Check(os.Mkdir(dir, 0o755))
	for _, name := range []string{"go", "make"} {
		p.Check(os.Symlink(Bin("fake"), filepath.Join(dir, name)))
	}
	return p.With("PATH=" + strings.Join([]string{dir, binDir, os.Getenv("PATH")}, string(os.PathListSeparator)))
}

// FolderWith returns a folder for a PATH that has only these programs. It skips the test if one is missing.
func (p *Project) FolderWith(programs ...string) string {
	p.Helper()
	Need(p, programs...)
	folder := p.Outside("programs")
	p.Check(os.Mkdir(folder, 0o755))
	for _, name := range programs {
		path, _ := exec.LookPath(name)
		p.Check(os.Symlink(path, filepath.Join(folder, name)))
	}
	return folder
}
