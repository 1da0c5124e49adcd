// Package git runs Git for all of devstate. It only reads: it takes no lock, starts no file system monitor,
// fetches nothing, and cannot be pointed at another repository by a variable.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// repositoryVariables would point Git at another repository, index or pathspec syntax.
// Git sets several of them for its own hooks.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_CONFIG", "GIT_GRAFT_FILE",
	"GIT_SHALLOW_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_CEILING_DIRECTORIES",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// misleadsGit reports whether a variable must be kept from Git. That includes the variables that switch the user's
// settings off: Gemini CLI sets those for its shell but not for its hooks, and both must get the same list of files.
func misleadsGit(variable string) bool {
	name, value, _ := strings.Cut(strings.ToUpper(variable), "=")
	switch name {
	case "GIT_CONFIG_NOSYSTEM":
		return true
	case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM":
		return value == "/DEV/NULL" || value == "NUL" || value == `\\.\NUL` || value == ""
	}
	return slices.Contains(repositoryVariables, name)
}

// A Checkout is a folder in which Git runs, and the top of the repository that Git must find from there.
type Checkout struct{ Dir, Top string }

// ErrNoRepository is the error for a folder that lies in no repository.
var ErrNoRepository = errors.New("the project is in no Git repository")

// An ExitError is a run of Git that ended with an exit code other than 0.
type ExitError struct {
	Code    int
	message string
}

func (e *ExitError) Error() string { return "git failed: " + e.message }

// run runs Git in the repository around a folder, and returns its output.
func run(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	top := Top(dir)
	if top == "" {
		return "", ErrNoRepository
	}
	return Checkout{dir, top}.Output(ctx, stdin, args...)
}

// Output runs Git, and returns what it prints.
func (c Checkout) Output(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout blocks
	var input io.Reader // nil spares a pipe
	if stdin != "" {
		input = strings.NewReader(stdin)
	}
	if err := c.Stream(ctx, input, &stdout, args...); err != nil {
		return "", err
	}
	return strings.Join(stdout, ""), nil
}

// Stream runs Git, and passes on what it prints. If stdin is a file, Git answers each line as it comes.
func (c Checkout) Stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	// A clone can bring along a bare repository in one of its folders, with settings that run commands.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir = c.Dir
	flush := "0"
	if _, isDialogue := stdin.(*os.File); isDialogue {
		flush = "1"
	}
	cmd.Env = append(slices.DeleteFunc(os.Environ(), misleadsGit),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_FLUSH="+flush, "LC_ALL=C",
		"GIT_DISCOVERY_ACROSS_FILESYSTEM=1",
		// Without a ceiling, a broken .git would silently hand over to a repository above it.
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(c.Top))
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	cmd.Stdin = stdin
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &exit):
		// Keep Git's later lines too, which often hold the remedy. Cut between words: half a secret would not be masked.
		words := strings.Fields(stderr.String())
		message := strings.Join(words[:min(len(words), 80)], " ")
		return &ExitError{exit.ExitCode(), cmp.Or(message, exit.Error())}
	case err != nil:
		return fmt.Errorf("cannot run git: %w", err)
	}
	return nil
}

// blocks collects output without the garbage that a growing buffer leaves.
type blocks []string

func (b *blocks) Write(p []byte) (int, error) {
	*b = append(*b, string(p))
	return len(p), nil
}

// Fields splits the output of a command that was given -z.
func Fields(out string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.SplitSeq(out, "\x00") {
			if field != "" && !yield(field) {
				return
			}
		}
	}
}

// Top returns the nearest folder at or above dir that holds a repository, or "".
func Top(dir string) string {
	for !HoldsRepository(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Folder returns where dir lies in its repository, with slashes. That is "." at the top, and "" outside Git.
func Folder(dir string) string {
	top := Top(dir)
	if top == "" {
		return ""
	}
	folder, _ := filepath.Rel(top, dir)
	return filepath.ToSlash(folder)
}

// HoldsRepository reports whether dir is the top of a work tree. An empty .git does not count: sandboxes mount one as a placeholder.
func HoldsRepository(dir string) bool {
	path := filepath.Join(dir, ".git")
	info, err := os.Stat(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.ELOOP)
	}
	if !info.IsDir() {
		return info.Size() > 0
	}
	found, err := os.ReadDir(path)
	return err != nil || len(found) > 0
}

// WithoutFilters returns the options, to go before a command, that switch off each filter that Git's settings define.
func (c Checkout) WithoutFilters(ctx context.Context) (options []string) {
	keys, _ := c.Output(ctx, "", "config", "-z", "--name-only", "--get-regexp", `^filter\.`) // it fails if there is none
	for key := range Fields(keys) {
		options = append(options, "-c", key+"=")
	}
	return options
}
