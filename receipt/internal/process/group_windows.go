package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

type group struct{ job windows.Handle }

// startGroup starts the command suspended, so that it is in the job before it has a child.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
	if err := throughInterpreter(cmd); err != nil {
		return group{}, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, err
	}
	g := group{job}
	err = cmd.Start()
	if err == nil {
		err = g.admit(cmd.Process)
		if err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		g.release()
	}
	return g, err
}

func (g group) admit(process *os.Process) (err error) {
	handleErr := process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(g.job, windows.Handle(handle))
		if err != nil {
			return
		}
		// os/exec keeps no handle of the first thread, which ResumeThread would need.
		if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(handleErr, err)
}

func (g group) stop(signal syscall.Signal, ended <-chan struct{}) {
	_ = windows.TerminateJobObject(g.job, 128+uint32(signal))
	<-ended
}

func (g group) release() { _ = windows.CloseHandle(g.job) }

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// throughInterpreter starts a batch file, such as npm.cmd, through cmd.exe with quoting that
// it understands. With Go's own, an argument such as a&b would run b.
func throughInterpreter(cmd *exec.Cmd) error {
	path := cmd.Path
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".cmd" && ext != ".bat" {
		return nil
	}
	words := []string{`"` + strings.ReplaceAll(path, "%", percentSign) + `"`}
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "\r\n") {
			return fmt.Errorf("%s is a batch file, which cannot take an argument with a line break", path)
		}
		words = append(words, quoteForBatch(arg))
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	return err
}

// percentSign ends in an empty slice of %cd%, so that no variable's name is left between two signs.
const percentSign = "%%cd:~,%"

func quoteForBatch(arg string) string {
	if arg != "" && !strings.ContainsAny(arg, " \t\"&|<>^()%!,;=") {
		return arg
	}
	var quoted strings.Builder
	backslashes := 0
	for _, r := range arg {
		switch r {
		case '"':
			quoted.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			quoted.WriteString(percentSign)
		default:
			quoted.WriteRune(r)
		}
		backslashes++
		if r != '\\' {
			backslashes = 0
		}
	}
	return `"` + quoted.String() + strings.Repeat(`\`, backslashes) + `"`
}
