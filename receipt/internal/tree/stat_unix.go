//go:build !windows

package tree

import (
	"errors"
	"io"
	"io/fs"

	"golang.org/x/sys/unix"
)

// A folderHandle spares the kernel a walk down the whole path for each file.
type folderHandle int

func openFolder(path string) (folderHandle, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	return folderHandle(fd), err
}

func (d folderHandle) close() { _ = unix.Close(int(d)) }

func (d folderHandle) lstat(name string) (stamp, error) {
	return statAt(int(d), name, unix.AT_SYMLINK_NOFOLLOW)
}

func (d folderHandle) stat() (stamp, error) {
	var st unix.Stat_t
	if err := unix.Fstat(int(d), &st); err != nil {
		return stamp{}, err
	}
	return stampOf(&st), nil
}

// verbatim and foldCase have work to do on Windows only.
func verbatim(path string) string { return path }

func foldCase(path string) string { return path }

// statPath follows links.
func statPath(path string) (stamp, error) { return statAt(unix.AT_FDCWD, path, 0) }

func statAt(dir int, name string, flags int) (stamp, error) {
	var st unix.Stat_t
	err := fstatat(dir, name, &st, flags)
	for err != nil && errors.Is(err, unix.EINTR) { // uninterrupted would add two calls for each file
		err = fstatat(dir, name, &st, flags)
	}
	if err != nil {
		return stamp{}, err
	}
	return stampOf(&st), nil
}

func stampOf(st *unix.Stat_t) stamp {
	mode := fs.FileMode(st.Mode & 0o777)
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	case unix.S_IFCHR:
		mode |= fs.ModeCharDevice
	default:
		mode |= fs.ModeIrregular
	}
	return stamp{size: st.Size, mtime: st.Mtim.Nano(), ctime: st.Ctim.Nano(), inode: st.Ino, mode: mode}
}

// A rawFile avoids os.File, whose set-up costs more system calls than reading a small file.
type rawFile int

// open does not block, even if the file has just been replaced by a pipe.
func (d folderHandle) open(name string) (io.ReadCloser, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(int(d), name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	})
	return rawFile(fd), err
}

func (f rawFile) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(f), p) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f rawFile) Close() error { return unix.Close(int(f)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
