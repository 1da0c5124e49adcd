package kit

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether the path that these parts make is there. A broken link is.
func Exists(parts ...string) bool {
	_, err := os.Lstat(filepath.Join(parts...))
	return err == nil
}

// Upwards returns a path and every folder above it, nearest first.
func Upwards(path string) []string {
	if parent := filepath.Dir(path); parent != path {
		return append([]string{path}, Upwards(parent)...)
	}
	return []string{path}
}

// Resolve returns the path that was typed in a folder.
func Resolve(folder, typed string) string {
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(folder, typed)
}

// ReadText returns a file such as a tool's settings. It returns nil for a missing or huge file, and for a pipe, which would block.
func ReadText(parts ...string) []byte {
	const limit = 4 << 20
	path := filepath.Join(parts...)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	text, _ := os.ReadFile(path)
	return bytes.TrimPrefix(text, []byte("\uFEFF"))
}

// ProgramName returns a program's name as Windows compares it: without its folder and .exe, in lower case.
func ProgramName(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}
