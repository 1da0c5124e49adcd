package typed

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// This file has what differs under Git's bash, on Windows.

// nativePath returns the path that a program gets for a word such as /c/Users/x or --dir=/tmp/x.
func nativePath(word string) string {
	if runtime.GOOS != "windows" {
		return word
	}
	return fromMounts(word, filepath.ToSlash(os.TempDir()))
}

func fromMounts(word, temp string) string {
	match := compiled(`(?s)\A(-[\w-]+=)?/(tmp|[a-zA-Z])(/.*)\z`).FindStringSubmatch(word)
	switch {
	case match == nil:
		return word
	case match[2] == "tmp":
		return match[1] + temp + match[3]
	}
	return match[1] + strings.ToUpper(match[2]) + ":" + match[3]
}

// home returns the user's home folder. On Windows only Git's bash sets HOME, and a hook may not have come through it.
func (s Shell) home() string { return cmp.Or(s.Getenv("HOME"), s.Getenv("USERPROFILE")) }
