package hook

import "golang.org/x/sys/unix"

// describeProcess returns a text that holds a process's arguments, with a NUL after each, and its parent's id.
func describeProcess(pid int) (arguments string, parent int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0
	}
	commandLine, _ := unix.SysctlRaw("kern.procargs2", pid)
	return string(commandLine), int(info.Eproc.Ppid)
}
