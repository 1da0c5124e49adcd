package typed

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file has what paths mean on Windows.

// nativePath returns the path that Git's bash gives a program for a word such as /c/Users/x or --dir=/tmp/x.
func nativePath(word string) string {
	if runtime.GOOS != "windows" {
		return word
	}
	return fromMounts(word, filepath.ToSlash(os.TempDir()))
}

func fromMounts(word, temp string) string {
	match := kit.Regexp(`(?s)\A(-[\w-]+=)?/(tmp|[a-zA-Z])(/.*)\z`).FindStringSubmatch(word)
	switch {
	case match == nil:
		return word
	case match[2] == "tmp":
		return match[1] + temp + match[3]
	}
	return match[1] + strings.ToUpper(match[2]) + ":" + match[3]
}

// opensDocument reports a file such as test.sh, which PowerShell and cmd hand to some other program. They may
// neither wait for that, nor learn its exit code.
func opensDocument(program string, s *scope) bool {
	extension := strings.ToLower(filepath.Ext(program))
	if runtime.GOOS != "windows" || !strings.Contains(program, "/") || kit.Among(".exe .com .cmd .bat .ps1", extension) {
		return false
	}
	_, err := exec.LookPath(s.resolve(program)) // which tries the extensions of programs
	return extension != "" || err != nil
}

// home returns the user's home folder. On Windows only Git's bash sets HOME, and a hook may not have come through it.
func (s Shell) home() string { return cmp.Or(s.Getenv("HOME"), s.Getenv("USERPROFILE")) }
