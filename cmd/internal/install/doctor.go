package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/upkeep"
)

const storeFolder = "DEV_STATE"

// Findings are what doctor or install reports, in the order in which they were found.
type Findings []fault.Diagnostic

func (f *Findings) note(findingCode, format string, args ...any) {
	*f = append(*f, fault.Info(findingCode, format, args...))
}

func (f *Findings) warn(findingCode, format string, args ...any) {
	*f = append(*f, fault.Warning(findingCode, format, args...))
}

func (f *Findings) fail(findingCode, format string, args ...any) {
	*f = append(*f, fault.Problem(findingCode, format, args...))
}

// Failed reports whether something will not work as it stands.
func (f *Findings) Failed() bool {
	return slices.ContainsFunc(*f, func(d fault.Diagnostic) bool { return d.Severity == fault.SeverityError })
}

// Examine checks everything that an agent in this folder needs to reach its session.
// s is nil if the session is ambiguous. sessionFlag is the value of --session, and binary is the running program's path.
func Examine(ctx context.Context, p *state.Project, s *state.Session, sessionFlag, binary string) Findings {
	var f Findings
	project := p.Dir()
	f.examineProject(project)
	f.examineSession(ctx, s, sessionFlag)
	f.examineGit(ctx, p)
	storage := upkeep.ExamineStorage(cmp.Or(s, p.Session(host.DefaultSession)))
	f.examineStorage(storage, project)
	if storage.IsInTree {
		f = append(f, examineTools(project)...)
	}
	if liesIn(cacheFolder, binary) && hasSameBytes(binary, lastingPath()) {
		binary = lastingPath() // npx or uvx runs doctor, and the hooks call the copy
	}
	here := scope{where: findCheckout(project), binary: binary}
	f.examineHosts(ctx, here)
	f.examineRecording(p, s, here)
	return f
}

func (f *Findings) examineProject(project string) {
	why := "it is the working directory, and no folder at or above it holds DEV_STATE or .git"
	if exists(filepath.Join(project, storeFolder)) {
		why = "it is the nearest folder with DEV_STATE"
	} else if git.HoldsRepository(project) {
		why = "it is the nearest folder with .git"
	}
	f.note(fault.Project, "the project is %s: %s", project, why)
}

func (f *Findings) examineSession(ctx context.Context, s *state.Session, sessionFlag string) {
	identity, err := host.Identify(sessionFlag, os.Getenv)
	if err != nil {
		f.fail(fault.SessionAmbiguous, "%v; give commands --session ID, from the hook's text or devstate sessions", err)
		return
	}
	why := "from " + identity.Source
	if identity.Source == host.DefaultSource {
		why = "since no flag or variable names one"
	}
	a, err := judge.Read(ctx, s, judge.Options{})
	switch {
	case fault.IsAbsent(err):
		f.note(fault.Session, "the session is %s, %s; it has not begun", s.ID(), why)
	case err != nil:
		f.fail(fault.SessionUnusable, "the session is %s, %s; %v; devstate status gives the repair", s.ID(), why, err)
	default:
		f.note(fault.Session, "the session is %s, %s; it is at generation %d", s.ID(), why, a.Generation)
		*f = append(*f, a.Problems...)
	}
	if os.Getenv(host.SessionOverrideVariable) != "" {
		f.warn(fault.SessionOverridden, "%s is set, and interactive Codex hands the first terminal's value to every other: unset it before you start Codex", host.SessionOverrideVariable)
	}
}

func (f *Findings) examineGit(ctx context.Context, p *state.Project) {
	tracked, inGit, err := p.Files().Tracked(ctx, storeFolder)
	tracked = slices.DeleteFunc(tracked, func(path string) bool {
		return path == storeFolder+"/config.json" || path == storeFolder+"/.gitignore" || strings.HasPrefix(path, storeFolder+"/notes/")
	})
	switch {
	case err != nil:
		f.fail(fault.GitFailed, "%v; every pass is UNKNOWN until git ls-files works here", err)
	case !inGit:
		f.note(fault.Git, "Git does not cover the project, so a check's scope is every file in it")
	case len(tracked) > 0:
		f.warn(fault.StateTracked, "Git tracks private state, such as %s; to stop that: git rm -r --cached --ignore-unmatch DEV_STATE/sessions DEV_STATE/cache", tracked[0])
	default:
		f.note(fault.Git, "Git lists the project's files, and tracks no session")
	}
}

func (f *Findings) examineStorage(storage upkeep.Storage, project string) {
	f.note(fault.SessionFolder, "the session's folder is %s: %s", storage.Folder, storage.Why)
	switch {
	case storage.WriteErr == nil:
		f.note(fault.Writable, "%s is writable", storage.Tried)
	case errors.Is(storage.WriteErr, syscall.EROFS):
		f.fail(fault.NotWritable, "%s is read-only; Codex's sandbox writes only below the folder where it starts, and only if that is trusted: start Codex in %s", storage.Tried, project)
	default:
		f.fail(fault.NotWritable, "%v; make %s writable for this user", storage.WriteErr, storage.Tried)
	}
}
