package capture

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
)

// Binary returns the absolute path of this binary. It prefers the path by which the binary was called to the
// file that a link there leads to, since an upgrade may move that file, as Homebrew's does. npm's link is no such
// path: after each upgrade it leads to the package's launcher, until that has run once.
func Binary() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fault.New(fault.Unmet, fault.ProgramUnknown, "cannot find this binary: %v", err)
	}
	if resolved, _ := filepath.EvalSymlinks(self); strings.Contains(resolved, "node_modules") {
		return resolved, nil
	}
	called, _ := exec.LookPath(os.Args[0])
	if called, _ = filepath.Abs(called); lock.SameFile(called, self) {
		return called, nil
	}
	return self, nil
}

// Program returns the path by which the functions call this binary. A host's rule that allows go test will
// run the binary too, so it must lie outside the project, if one is given.
func Program(project string) (string, error) {
	binary, err := Binary()
	resolved, _ := filepath.EvalSymlinks(binary)
	switch {
	case err != nil:
		return "", err
	case runtime.GOOS == "windows":
		return "", fault.New(fault.Unmet, fault.CaptureOff, "the shell functions need Linux or macOS")
	case project != "" && (lock.Within(binary, project) || lock.Within(resolved, project)):
		return "", fault.New(fault.BadRequest, fault.ProgramInProject,
			"%s lies in the project, where an agent could replace it and have it run for any allowed command; move it outside, and run that", binary)
	}
	return binary, nil
}
