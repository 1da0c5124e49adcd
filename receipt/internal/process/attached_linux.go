//go:build !otherunix

package process

import (
	"cmp"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// endingWithUs has the kernel kill the command if this process dies.
func endingWithUs() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// channelLike returns the two ends of a pipe or, in place of a terminal, of another terminal. Programs
// choose their colours and their whole manner by that.
func channelLike(file *os.File) (out, in *os.File, err error) {
	var size *unix.Winsize
	err = control(file, func(fd int) (err error) {
		size, err = unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
		return err
	})
	if err != nil {
		return os.Pipe()
	}
	out, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return os.Pipe()
	}
	err = control(out, func(fd int) (err error) {
		in, err = openOtherEnd(fd, size)
		return err
	})
	return out, in, err
}

func openOtherEnd(master int, size *unix.Winsize) (*os.File, error) {
	number, numberErr := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	settings, settingsErr := unix.IoctlGetTermios(master, unix.TCGETS)
	if err := cmp.Or(numberErr, settingsErr); err != nil {
		return nil, err
	}
	settings.Oflag &^= unix.OPOST // the real terminal will change the line ends
	err := cmp.Or(
		unix.IoctlSetTermios(master, unix.TCSETS, settings),
		unix.IoctlSetWinsize(master, unix.TIOCSWINSZ, size),
		unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0),
	)
	if err != nil {
		return nil, err
	}
	return os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
}

// control does not change the file's blocking mode, as Fd would.
func control(file *os.File, use func(fd int) error) (err error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	controlErr := raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return cmp.Or(controlErr, err)
}
