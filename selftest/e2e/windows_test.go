//go:build windows

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

const localSession = "DEV_STATE/sessions/local/"

func temporaryFiles(p *rig.Project) []string {
	found, err := os.ReadDir(p.Path(localSession))
	p.Check(err)
	var names []string
	for _, d := range found {
		if lock.IsTemporary(d.Name()) {
			names = append(names, d.Name())
		}
	}
	return names
}

// holdState opens current.json as most programs do: in a way that forbids replacing it.
func holdState(p *rig.Project) *os.File {
	reader, err := os.Open(p.Path(localSession + "current.json"))
	p.Check(err)
	p.Cleanup(func() { _ = reader.Close() })
	return reader
}

func expectNotes(p *rig.Project, want int) {
	p.Helper()
	if notes, left := len(p.Status().Notes), temporaryFiles(p); notes != want || left != nil {
		p.Fatalf("there are %d notes, want %d; temporary files: %q", notes, want, left)
	}
	p.Run("validate", "--full")
}

func TestAWriteOutlastsAnOpenReader(t *testing.T) {
	p := newSession(t)
	reader := holdState(p)
	writer := begin(p, "note kept")
	p.Until("the new state waits to be renamed", func() bool {
		return slices.ContainsFunc(temporaryFiles(p), func(name string) bool { return strings.HasPrefix(name, ".current.json") })
	})
	time.Sleep(200 * time.Millisecond)
	p.Check(reader.Close())
	writer.End().Exits(0)
	expectNotes(p, 1)
}

func TestAReaderThatNeverLetsGoFailsTheWriteLoudly(t *testing.T) {
	p := newSession(t)
	reader := holdState(p)
	p.Try("note", "refused").Exits(4).Says("current.json")
	p.Check(reader.Close())
	expectNotes(p, 0)
	p.Run("note", "kept")
	expectNotes(p, 1)
}

func TestLoopingReadersNeitherFailNorStopAWrite(t *testing.T) {
	p := newSession(t)
	const notes = 20
	var written atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer written.Store(true)
	for _, command := range []string{"status", "log", "validate"} {
		readers.Go(func() {
			for last := false; !last; {
				last = written.Load()
				if a := p.Try(command); a.Code != 0 {
					t.Errorf("%s exited %d: %s%s", command, a.Code, a.Stdout, a.Stderr)
				}
			}
		})
	}
	for i := range notes {
		p.Run("note", fmt.Sprint("note ", i))
	}
	expectNotes(p, notes)
}

func TestATimeoutEndsAnOrphanedGrandchild(t *testing.T) {
	p := newSession(t)
	// The child exits at once, so no parent leads from the command to the grandchild.
	grandchild := []string{"pid", p.Outside("pid"), "await", "never"}
	p.Try(slices.Concat([]string{"verify", "--timeout", "10s", "--", "fake", "child", "6", "child", "4"}, grandchild, []string{"await", "never"})...).Exits(124)
	pid, err := strconv.Atoi(p.Read(p.Outside("pid")))
	p.Check(err)
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return // there is no such process any more
	}
	p.Check(err)
	defer func() { _ = windows.CloseHandle(process) }()
	// Left alone, it would wait for two minutes.
	if event, err := windows.WaitForSingleObject(process, 30_000); event != windows.WAIT_OBJECT_0 {
		t.Errorf("the grandchild lives on: %d, %v", event, err)
	}
}

// withBatchFile puts a shim like npm's in the project, and its folder on PATH.
func withBatchFile(p *rig.Project, folder string) *rig.Project {
	p.Write(folder+"/npm.cmd", "@echo off\r\n\""+rig.Bin("fake")+"\" %*\r\n")
	return p.With("PATH=" + p.Path(folder) + ";" + filepath.Dir(rig.Bin("fake")))
}

func TestABatchFileIsFoundAndItsExitCodeKept(t *testing.T) {
	p := withBatchFile(newSession(t), "my tools (x86)")
	for _, program := range []string{"npm", "NPM.CMD", `my tools (x86)\npm`, "./my tools (x86)/npm.cmd", p.Path("my tools (x86)/npm.cmd")} {
		p.Run("verify", "--", program, "args", "a&b").Says("a&b", "FRESH")
		p.Try("verify", "--", program, "exit", "3").Exits(3).Says("FAILED")
	}
	p.Write("sub/file", "")
	p.Run("verify", "--cwd", "sub", "--", `..\my tools (x86)\npm`, "need", "file", "args", "a&b").Says("a&b", "FRESH")
}

func TestABatchFileGetsItsArgumentsWhole(t *testing.T) {
	p := withBatchFile(newSession(t), "tools").With("NAME=expanded")
	for name, args := range map[string][]string{
		"spaces":    {"a b", "", " ", `C:\a b\`, "é"},
		"operators": {"a&b", "a && b", "a|b", "a>b", "<a", "(a)", "a^b", "a,b;c=d", "!NAME!"},
		"quote":     {`a"b`},
	} {
		t.Run(name, func(t *testing.T) {
			a := p.Try(slices.Concat([]string{"verify", "--", "npm", "args"}, args)...)
			if want := strings.Join(args, "\n") + "\n"; a.Code != 0 || a.Stdout != want {
				t.Errorf("exit code %d with %q, want %q\n%s", a.Code, a.Stdout, want, a.Stderr)
			}
		})
	}
}

func TestABatchFileGetsPercentSignsUnexpanded(t *testing.T) {
	p := withBatchFile(newSession(t), "100% tools").With("NAME=expanded")
	// Without devstate: what a batch file gets as %NAME%, it must pass on as that.
	p.Write("outer.cmd", "@inner.cmd %%NAME%%\r\n")
	p.Write("inner.cmd", "@echo %*\r\n")
	if strings.Contains(p.Command(p.Path("outer.cmd")).End().Exits(0).Stdout, "expanded") && underWine() {
		t.Skip("Wine's cmd.exe expands a batch file's arguments a second time")
	}
	args := []string{"100%", "%NAME%", "%1", "a %% b"}
	p.Run(slices.Concat([]string{"verify", "--", "npm", "args"}, args)...).Says(strings.Join(args, "\n") + "\n")
}

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func TestAnArgumentOfABatchFileStartsNoCommand(t *testing.T) {
	p := withBatchFile(newSession(t), "tools")
	for _, arg := range []string{`a&fake write ran x`, `a"&fake write ran x&"b`, `a\"&fake write ran x&\"b`} {
		p.Run("verify", "--", "npm", "args", arg)
		if p.Exists("ran") {
			t.Fatalf("%s ran as a command", arg)
		}
	}
	p.Try("verify", "--", "npm", "args", "a\nfake write ran x").Exits(126).Says("line break")
}

func TestAProgramInTheWorkingDirectoryNeedsItsPath(t *testing.T) {
	p := newSession(t)
	p.Write("build.cmd", "@echo built\r\n")
	p.Try("verify", "--", "build").Exits(126).Says(`.\build`)
	p.Run("verify", "--", `.\build`).Says("built", "FRESH")
}

func TestAFolderInAnotherCaseIsTheSameFolder(t *testing.T) {
	p := newSession(t)
	p.Write("Sub/Deep/file", "")
	p.In("Sub/Deep").Run("verify", "--", "fake")
	for _, dir := range []string{strings.ToLower(p.Dir), strings.ToUpper(p.Dir), strings.ToLower(p.Dir[:1]) + p.Dir[1:]} {
		typed := p.In(dir)
		typed.Expect(model.Fresh)
		typed.In("sUB/dEEP").Run("verify", "--", "fake")
		typed.Run("verify", "--cwd", `SUB\deep`, "--", "fake")
		p.Run("verify", "--cwd", typed.Path("sub/DEEP"), "--", "fake")
	}
	if checks := p.Status().Checks; len(checks) != 1 || checks[0].Cwd != "Sub/Deep" {
		t.Errorf("the checks are %+v", checks)
	}
}

func TestAFileInAnotherCaseIsTheSameFile(t *testing.T) {
	p := newSession(t)
	p.Run("add", "a", "First")
	for _, flag := range []string{"--item=a", "--authority"} {
		p.Run("observe", flag, "MAIN.TXT")
		p.Write("main.txt", flag)
		p.Run("observe", flag, "main.txt")
		if status := p.Status().Status; status != fault.StatusOK {
			t.Errorf("with %s, the first spelling leaves the status %s", flag, status)
		}
		p.Run("drop", "--file", "Main.txt")
	}
	p.Write("Out/keep", "")
	for range 2 {
		p.Run("verify", "--artifact", `OUT\App.bin`, "--", "fake", "append", "out/app.bin", "x").Says("FRESH")
	}
	p.Write("out/app.bin", "edited")
	p.Expect(model.Stale)
}

func TestGlobsTakeBackslashesAndAnyCase(t *testing.T) {
	p := newSession(t)
	for _, name := range []string{"Src/lib/a.go", "Src/lib/B.GO", "Src/Gen/c.go", "Tests/d.txt", "conf/Local.ENV"} {
		p.Write(name, "")
	}
	for name, want := range map[string][]string{
		"Src/lib/a.go": {"Src/lib/a.go"}, "Src/lib/B.GO": {"Src/lib/B.GO"}, "Tests/d.txt": {"Tests/d.txt"},
		"conf/Local.ENV": {"conf/Local.ENV"}, "Src/Gen/c.go": nil, "main.txt": nil,
	} {
		p.Run("verify", "--only", `.\src\**\*.go`, "--only", strings.ToLower(p.Path("tests")), "--also", `conf\*.env`, "--ignore", `SRC\gen\`, "--", "fake")
		p.Write(name, "edited")
		if c := p.Status().Checks[0]; !slices.Equal(c.ChangedPaths, want) || (c.Verdict == model.Fresh) != (want == nil) {
			t.Errorf("after an edit of %s: %s, with %q", name, c.Verdict, c.ChangedPaths)
		}
	}
	for _, outside := range []string{`..\beside`, `\top`, `C:beside`} {
		p.Try("verify", "--redefine", "--only", outside, "--", "fake").Exits(125).Says("outside the project")
	}
}

func TestSessionIDsThatDifferInCaseShareNoFolder(t *testing.T) {
	p := newSession(t)
	before := p.Listing("DEV_STATE")
	for _, command := range []string{"init", "note text", "status", "adopt local", "adopt LOCAL", "recover"} {
		p.Try(append(strings.Fields(command), "--session", "LOCAL")...).Exits(1).Says("letter case")
	}
	if p.Listing("DEV_STATE") != before {
		t.Error("the other session was changed")
	}
}

func TestReservedNamesAreNoSessionIDs(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	for _, id := range []string{"con", "NUL", "Aux.txt", "prn.a.b", "COM1", "lpt9.x", "local."} {
		p.Try("init", "--session", id).Exits(2).Says("Windows reserves", "--session")
	}
	if p.Exists("DEV_STATE") {
		t.Error("a refusal left a folder behind")
	}
	for _, id := range []string{"console", "com10", "a.nul"} {
		p.Run("init", "--session", id)
		p.Run("add", "nul", "An item may have any id", "--session", id)
	}
}

// Git Bash and WSL make such names; "> nul" there leaves a real file.
func TestNamesThatWindowsRewritesAreFingerprinted(t *testing.T) {
	p := newSession(t)
	for _, name := range []string{"nul", "main.txt.", "ends in a space ", "dotted./file", strings.Repeat("long folder/", 30) + "file"} {
		verbatim := `\\?\` + p.Path(name)
		p.Write(verbatim, "one")
		top, _, _ := strings.Cut(name, "/")
		t.Cleanup(func() {
			_ = os.Remove(verbatim)
			_ = os.Remove(`\\?\` + p.Path(top))
		})
		p.Run("verify", "--", "fake").Says("FRESH")
		p.Write(verbatim, "two")
		if c := p.Expect(model.Stale); !slices.Equal(c.ChangedPaths, []string{name}) {
			t.Errorf("after an edit of %q, the changed paths are %q", name, c.ChangedPaths)
		}
	}
}

func TestTheStatCacheSparesReadsButMissesNoEdit(t *testing.T) {
	p := newSession(t)
	info, err := os.Stat(p.Path("main.txt"))
	p.Check(err)
	p = p.Settled()
	p.Run("verify", "--", "fake")

	// While nobody else may read the file, only the cache can vouch for it.
	exclusive, err := windows.CreateFile(windows.StringToUTF16Ptr(p.Path("main.txt")), windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
	p.Check(err)
	cached, strict := p.Try("check"), p.Try("check", "--strict")
	p.Check(windows.CloseHandle(exclusive))
	cached.Exits(0)
	strict.Exits(1).Says("UNKNOWN", "cannot read main.txt")

	p.Write("main.txt", "two\n")
	p.Check(os.Chtimes(p.Path("main.txt"), info.ModTime(), info.ModTime()))
	p.WithClock(0).Expect(model.Stale)
	p.Expect(model.Stale)
}
