package tree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

// misleadsGit also reports the variables that switch the user's settings off. Gemini sets those for
// its shell but not for its hooks, and both must get the same list.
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

// A workTree is a folder in which Git runs, and the top of the repository that it must find.
type workTree struct{ dir, top string }

// gitError is a run of Git that ended with an exit code.
type gitError struct {
	code    int
	message string
}

func (e *gitError) Error() string { return "git failed: " + e.message }

// Git runs Git in a folder, in the repository around it, and returns its output.
func Git(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	top := nearestTop(dir)
	if top == "" {
		return "", errors.New("the project is in no Git repository")
	}
	return workTree{dir, top}.git(ctx, stdin, args...)
}

func (w workTree) git(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout blocks
	var input io.Reader // nil spares a pipe
	if stdin != "" {
		input = strings.NewReader(stdin)
	}
	if err := w.stream(ctx, input, &stdout, args...); err != nil {
		return "", err
	}
	return strings.Join(stdout, ""), nil
}

// stream only reads: it takes no lock and starts no file system monitor.
func (w workTree) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = w.dir
	flush := "0"
	if _, isDialogue := stdin.(*os.File); isDialogue {
		flush = "1"
	}
	cmd.Env = append(slices.DeleteFunc(os.Environ(), misleadsGit),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_FLUSH="+flush, "LC_ALL=C",
		"GIT_DISCOVERY_ACROSS_FILESYSTEM=1",
		// Without a ceiling, a broken .git would silently hand over to a repository above it.
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(w.top))
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	cmd.Stdin = stdin
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &exit):
		// Git's later lines often hold the remedy.
		words := strings.Fields(stderr.String())
		message := strings.Join(words[:min(len(words), 80)], " ") // a word that was cut could hide a secret from masking
		return &gitError{exit.ExitCode(), cmp.Or(message, exit.Error())}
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

func splitNUL(out string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.SplitSeq(out, "\x00") {
			if field != "" && !yield(field) {
				return
			}
		}
	}
}

// nearestTop returns the nearest folder at or above dir that holds a repository, or "".
func nearestTop(dir string) string {
	for !HoldsRepository(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// HoldsRepository passes over an empty .git, which sandboxes mount as a placeholder.
func HoldsRepository(dir string) bool {
	path := filepath.Join(dir, ".git")
	info, err := os.Stat(path)
	if err != nil {
		return !isAbsent(err)
	}
	if !info.IsDir() {
		return info.Size() > 0
	}
	found, err := os.ReadDir(path)
	return err != nil || len(found) > 0
}

// repositoryTop returns the top of the repository whose list is the project's, or "" if
// there is none or it ignores the project.
func (t *Tree) repositoryTop(ctx context.Context) (string, error) {
	top := nearestTop(t.Root)
	if top == "" || top == t.Root {
		return top, nil
	}
	// Asking about a made-up file covers both "project/" and "project/*".
	const probe = "devstate-probe"
	oracle := ignoreOracle{workTree: workTree{t.Root, top}}
	defer oracle.close()
	ignored, err := oracle.ignored(ctx, []string{probe})
	if err != nil || ignored[probe] {
		return "", err
	}
	return top, nil
}

// Head returns the commit that is checked out in root, or "".
func Head(ctx context.Context, root string) string {
	out, _ := Git(ctx, root, "", "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// Tracked lists the files below folder that are in Git's index.
func (t *Tree) Tracked(ctx context.Context, folder string) (paths []string, inGit bool, err error) {
	top, err := t.repositoryTop(ctx)
	if top == "" {
		return nil, false, err
	}
	out, err := workTree{t.Root, top}.git(ctx, "", "ls-files", "-z", "--", folder)
	return slices.Collect(splitNUL(out)), true, err
}

// Untracked returns those of the paths that no repository has in its index, be it the project's or
// one inside it.
func (t *Tree) Untracked(ctx context.Context, paths []string) (untracked []string, err error) {
	tracked, listed := map[string]bool{}, map[string]bool{"": true}
	for _, path := range paths {
		top := nearestTop(filepath.Dir(t.Abs(path)))
		if !listed[top] {
			listed[top] = true
			out, err := workTree{top, top}.git(ctx, "", "ls-files", "-z")
			if err != nil {
				return nil, err
			}
			for name := range splitNUL(out) {
				tracked[foldCase(filepath.Join(top, name))] = true
			}
		}
		if !tracked[foldCase(t.Abs(path))] {
			untracked = append(untracked, path)
		}
	}
	return untracked, nil
}
