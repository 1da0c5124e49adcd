package install

// Hooks call the binary by its path, and fall silent once that path is gone. This file keeps a binary that
// would not last, such as the one that npx or uvx has just fetched, in a place that does.

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
)

const (
	// cacheFolder matches the folders that npx, bunx, pnpm, Yarn, uvx, pipx and go run clear when they like.
	cacheFolder = `(?i)/(\.?caches?|_npx|dlx|(bunx|xfs|dlx)-[^/]*|go-build\d*)/`
	// versionFolder matches a folder that is named for a version, of devstate or of Node.js or Python. An upgrade removes it.
	versionFolder = `\d+\.\d+\.\d+[^/]*/`
)

// liesIn reports whether a path has a folder that matches a pattern. The folders that lead to the user's home do not count.
func liesIn(pattern, path string) bool {
	home, _ := os.UserHomeDir()
	if fromHome, err := filepath.Rel(home, path); err == nil {
		path = fromHome
	}
	return regexp.MustCompile(pattern).MatchString("/" + filepath.ToSlash(path))
}

// isOnPath reports whether PATH leads to a devstate. One in a cache does not count: npx and uvx add it for a single run.
func isOnPath() bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		program, err := exec.LookPath(filepath.Join(folder, host.ProgramOnPath))
		return err == nil && filepath.IsAbs(program) && !liesIn(cacheFolder, program)
	})
}

// lastingPath returns the place of the copy. Claude Code, uv and pipx put their programs there too, so PATH often leads to it.
func lastingPath() string {
	home, _ := os.UserHomeDir()
	path := filepath.Join(home, ".local", "bin", host.ProgramOnPath)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	return path
}

// needsCopy reports whether the hooks would lose this binary. A project's hooks go by PATH, which follows an upgrade.
func (r Request) needsCopy(binary string) bool {
	if !r.Global {
		return liesIn(cacheFolder, binary) && !isOnPath()
	}
	home, _ := os.UserHomeDir()
	isInProject := lock.Within(binary, r.Project.Dir()) && !lock.Within(home, r.Project.Dir())
	return isInProject || liesIn(cacheFolder, binary) || liesIn(versionFolder, binary)
}

// keepBinary returns the path that the hooks can rely on, after copying the binary there if need be.
func (r Request) keepBinary() (path string, advice Findings, _ error) {
	binary, err := capture.Binary()
	if err != nil || !r.needsCopy(binary) {
		return binary, nil, err
	}
	path = lastingPath()
	if _, err := exec.LookPath(path); err == nil && hasSameBytes(binary, path) {
		return path, nil, nil
	}
	if _, err := os.Readlink(path); err == nil && exists(path) {
		return "", nil, fault.New(fault.BadRequest, fault.ProgramUnknown,
			"%s would not last, and %s is a link to another devstate; run that one, or remove it", binary, path)
	}
	if r.DryRun {
		advice.note(fault.AbsolutePath, "This binary would not last where it is, so it would be copied to %s", path)
		return path, advice, nil
	}
	if err := copyProgram(binary, path); err != nil {
		return "", nil, fault.New(fault.WriteFault, fault.WriteFailed, "cannot copy this binary to %s, where it would last: %v", path, err)
	}
	advice.note(fault.AbsolutePath, "This binary would not last where it is, so it is copied to %s; to upgrade, install again", path)
	return path, advice, nil
}

func copyProgram(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(to) {
		return errors.New("the user has no home folder")
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := lock.Replace(to, program, 0o755); err != nil {
		return err
	}
	return os.Chmod(to, 0o755) // Replace keeps the mode of an older file, which may not be executable
}

// hasSameBytes reports whether two files can be read, and are equal.
func hasSameBytes(a, b string) bool {
	bytesOfA, errA := os.ReadFile(a)
	bytesOfB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(bytesOfA, bytesOfB)
}
