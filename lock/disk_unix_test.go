//go:build unix

package lock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceKeepsAFilesModeAndFollowsNoLink(t *testing.T) {
	file, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	err := errors.Join(
		os.WriteFile(file, nil, 0o600), os.Chmod(file, 0o666), os.Symlink(file, link),
		Replace(file, []byte("file"), 0o600), Replace(link, []byte("link"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]fs.FileMode{file: 0o666, link: 0o600} {
		info, _ := os.Lstat(path)
		if text, _ := os.ReadFile(path); info.Mode() != want || string(text) != filepath.Base(path) {
			t.Errorf("%s has %q and the mode %v, want %v", path, text, info.Mode(), want)
		}
	}
}
