package inherit

import (
	"fmt"
	"io"
	"os"
)

// Bounds on what is read from a folder that may come from anywhere.
const (
	MaxState = 256 << 20
	MaxFile  = 32 << 20
)

// A Folder is an untrusted session folder. No name or link in it can lead outside it.
type Folder struct{ *os.Root }

func (f Folder) open(name string, limit int64) (*os.File, error) {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return f.Open(name)
}

// Read returns a regular file of at most limit bytes.
func (f Folder) Read(name string, limit int64) ([]byte, error) {
	file, err := f.open(name, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
