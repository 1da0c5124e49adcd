package place

import (
	"os"
	"path/filepath"
	"runtime"

	"example.com/devstate.git/lock"
)

// UserDir returns the folder in which devstate keeps what belongs to the user and to no project. It is
// empty if the user has no home.
func UserDir() string {
	const name = "devstate"
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, name)
	}
	home, _ := os.UserHomeDir()
	switch local := os.Getenv("LocalAppData"); {
	case runtime.GOOS == "windows" && filepath.IsAbs(local):
		return filepath.Join(local, name)
	case !filepath.IsAbs(home):
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", name)
	}
	return filepath.Join(home, ".local", "state", name)
}

// InUserDir returns a path below UserDir, or "" if there is no such folder.
func InUserDir(names ...string) string {
	if UserDir() == "" {
		return ""
	}
	return filepath.Join(UserDir(), filepath.Join(names...))
}

// MakeFolder creates a folder that only the user can read. Below UserDir, it creates the folders above too.
func MakeFolder(disk lock.Disk, dir string) error {
	if UserDir() != "" && lock.Within(dir, UserDir()) {
		if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
			return err
		}
	}
	return disk.Mkdir(dir)
}
