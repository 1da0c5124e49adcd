package tree

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

type folderHandle string

func openFolder(path string) (folderHandle, error) { return folderHandle(path), nil }

func (folderHandle) close() {}

func (d folderHandle) lstat(name string) (stamp, error) {
	return statHandle(filepath.Join(string(d), name), windows.FILE_FLAG_OPEN_REPARSE_POINT)
}

func (d folderHandle) stat() (stamp, error) { return statPath(string(d)) }

// statPath follows links.
func statPath(path string) (stamp, error) { return statHandle(path, 0) }

// open shares everything, so that reading never makes an editor's save or rename fail.
func (d folderHandle) open(name string) (io.ReadCloser, error) {
	path := filepath.Join(string(d), name)
	handle, err := openHandle(path, windows.GENERIC_READ, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// verbatim keeps Windows from rewriting a path. It would take nul for a device, and "a." for
// another file, "a"; Git Bash and WSL create such names.
func verbatim(path string) string {
	path = filepath.Clean(path)
	switch {
	case !filepath.IsAbs(path) || strings.HasPrefix(path, `\\?\`) || strings.HasPrefix(path, `\\.\`):
		return path
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC` + path[1:]
	}
	return `\\?\` + path
}

// foldCase gives one spelling to the names that mean the same file.
func foldCase(path string) string { return strings.ToLower(path) }

func openHandle(path string, access, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(verbatim(path))
	if err != nil {
		return 0, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|flags, 0)
}

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	created, accessed, written, changed int64
	attributes, _                       uint32
}

// statHandle asks the file itself. A folder's listing may lag behind its files, and os.Stat
// gives neither ChangeTime, which is NTFS's ctime, nor the file's id.
func statHandle(path string, flags uint32) (stamp, error) {
	handle, err := openHandle(path, windows.FILE_READ_ATTRIBUTES, flags)
	if err != nil {
		return stamp{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return stamp{}, err
	}
	var basic basicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil {
		return stamp{}, err
	}
	s := stamp{
		size:  int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		mtime: info.LastWriteTime.Nanoseconds(),
		inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
	// Without a ChangeTime, restoring the write time would hide an edit. A stamp without a
	// ctime never settles.
	if basic.changed != 0 && keepsChangeTime(handle, info.VolumeSerialNumber) {
		changed := windows.Filetime{LowDateTime: uint32(basic.changed), HighDateTime: uint32(basic.changed >> 32)}
		s.ctime = changed.Nanoseconds()
	}
	switch {
	case flags != 0 && basic.attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 && isLink(path):
		s.mode = fs.ModeSymlink
	case basic.attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		s.mode = fs.ModeDir
	}
	return s, nil
}

// isLink tells links and junctions from other reparse points, such as cloud files.
func isLink(path string) bool {
	_, err := os.Readlink(verbatim(path))
	return err == nil
}

// changeTimeByVolume holds the answers of keepsChangeTime, by serial number.
var changeTimeByVolume sync.Map

// keepsChangeTime goes by the file system's name. FAT and exFAT store no such time, and
// what their drivers or others report in its place is not documented.
func keepsChangeTime(file windows.Handle, volume uint32) bool {
	if keeps, known := changeTimeByVolume.Load(volume); known {
		return keeps.(bool)
	}
	var buffer [windows.MAX_PATH + 1]uint16
	err := windows.GetVolumeInformationByHandle(file, nil, 0, nil, nil, nil, &buffer[0], uint32(len(buffer)))
	name := windows.UTF16ToString(buffer[:])
	keeps := err == nil && (name == "NTFS" || name == "ReFS")
	changeTimeByVolume.Store(volume, keeps)
	return keeps
}
