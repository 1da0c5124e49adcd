package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

const storeFolder = "DEV_STATE"

// Findings is what doctor reports, in the order in which it looked.
type Findings []state.Diagnostic

func (f *Findings) add(severity, code, format string, args ...any) {
	*f = append(*f, state.Diagnostic{Code: code, Severity: severity, Summary: fmt.Sprintf(format, args...)})
}

func (f *Findings) note(code, format string, args ...any) { f.add("INFO", code, format, args...) }
func (f *Findings) warn(code, format string, args ...any) { f.add("WARNING", code, format, args...) }
func (f *Findings) fail(code, format string, args ...any) { f.add("ERROR", code, format, args...) }

// Failed reports whether something will not work as it stands.
func (f *Findings) Failed() bool {
	return slices.ContainsFunc(*f, func(d state.Diagnostic) bool { return d.Severity == "ERROR" })
}

// Examine looks at all that stands between an agent in this folder and its session.
// sessionFlag is the value of --session, and program is from Program.
func Examine(ctx context.Context, s *state.Session, sessionFlag, program string) Findings {
	var f Findings
	f.examineProject(s.Project())
	f.examineSession(ctx, s, sessionFlag)
	f.examineGit(ctx, s.Project())
	f.examineWriting(s.Project())
	f.examineHosts(ctx, s.Project(), program)
	return f
}

func (f *Findings) examineProject(project string) {
	why := "it is the working directory, and no folder at or above it holds DEV_STATE or .git"
	if exists(filepath.Join(project, storeFolder)) {
		why = "it is the nearest folder with DEV_STATE"
	} else if receipt.HoldsRepository(project) {
		why = "it is the nearest folder with .git"
	}
	f.note("PROJECT", "the project is %s: %s", project, why)
}

func (f *Findings) examineSession(ctx context.Context, s *state.Session, sessionFlag string) {
	identity, err := Identify(sessionFlag, os.Getenv)
	if err != nil {
		f.fail("SESSION_AMBIGUOUS", "%v; give commands --session ID, from the hook's text or devstate sessions", err)
		return
	}
	why := "from " + identity.Source
	if identity.Source == defaultSource {
		why = "since no flag or variable names one"
	}
	a, err := s.Assess(ctx)
	switch {
	case isAbsent(err):
		f.note("SESSION", "the session is %s, %s; it has not begun", s.ID(), why)
	case err != nil:
		f.fail("SESSION_UNUSABLE", "the session is %s, %s; %v; devstate status gives the repair", s.ID(), why, err)
	default:
		f.note("SESSION", "the session is %s, %s; it is at generation %d", s.ID(), why, a.Generation)
		*f = append(*f, a.Problems...)
	}
	if os.Getenv(SessionOverrideVariable) != "" {
		f.warn("SESSION_OVERRIDDEN", "%s is set, and interactive Codex hands the first terminal's value to every other: unset it before you start Codex", SessionOverrideVariable)
	}
}

func (f *Findings) examineGit(ctx context.Context, project string) {
	tracked, inGit, err := receipt.Tracked(ctx, project, storeFolder)
	tracked = slices.DeleteFunc(tracked, func(path string) bool {
		return path == storeFolder+"/config.json" || path == storeFolder+"/.gitignore"
	})
	switch {
	case err != nil:
		f.fail("GIT_FAILED", "%v; every pass is UNKNOWN until git ls-files works here", err)
	case !inGit:
		f.note("GIT", "Git does not cover the project, so a check's scope is every file in it")
	case len(tracked) > 0:
		f.warn("STATE_TRACKED", "Git tracks private state, such as %s; to stop that: git rm -r --cached --ignore-unmatch DEV_STATE/sessions DEV_STATE/cache", tracked[0])
	default:
		f.note("GIT", "Git lists the project's files, and tracks no session")
	}
}

func (f *Findings) examineWriting(project string) {
	folder := filepath.Join(project, storeFolder) // where the probe is in no check's scope
	if !exists(folder) {
		folder = project
	}
	probe, err := os.CreateTemp(folder, ".devstate-probe-")
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()))
	}
	switch {
	case errors.Is(err, syscall.EROFS):
		f.fail("NOT_WRITABLE", "%s is read-only; Codex's sandbox writes only below the folder where it starts, and only if that is trusted: start Codex in %s", folder, project)
	case err != nil:
		f.fail("NOT_WRITABLE", "%v; make %s writable for this user", err, folder)
	default:
		f.note("WRITABLE", "%s is writable", folder)
	}
}
