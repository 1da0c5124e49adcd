package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
)

// gitSettings are Git's core.* settings and what locates the user's own ignore file. Each is a
// name, a line end, a value and a NUL.
type gitSettings string

// settingsOf fails if Git no longer accepts the repository.
func settingsOf(ctx context.Context, w git.Checkout) (gitSettings, error) {
	out, err := w.Output(ctx, "", "config", "-z", "--get-regexp", `^core\.`)
	var kept strings.Builder
	for setting := range git.Fields(out) {
		// Hosts set these for their shells. They have no bearing on the list, so they must not void the cache.
		name, _, _ := strings.Cut(setting, "\n")
		if !slices.Contains([]string{"core.fsmonitor", "core.hookspath", "core.pager", "core.editor", "core.sshcommand"}, name) {
			kept.WriteString(setting + "\x00")
		}
	}
	fmt.Fprintf(&kept, "HOME\n%s\x00XDG_CONFIG_HOME\n%s\x00", os.Getenv("HOME"), os.Getenv("XDG_CONFIG_HOME"))
	return gitSettings(kept.String()), err
}

func (s gitSettings) digest() digest { return sha256.Sum256([]byte(s)) }

func (s gitSettings) values(name string) (values []string) {
	for setting := range git.Fields(string(s)) {
		if key, value, _ := strings.Cut(setting, "\n"); key == name {
			values = append(values, value)
		}
	}
	return values
}

// mayBeOn errs towards yes, since Git has many ways to spell that.
func (s gitSettings) mayBeOn(name string) bool {
	values := s.values(name)
	return values != nil && values[len(values)-1] != "false"
}

// watchExcludesFiles watches every candidate, since an optional one that is missing yields to another.
func (g gitLister) watchExcludesFiles(w git.Checkout, settings gitSettings) {
	home := os.Getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	byDefault := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	for _, path := range append(settings.values("core.excludesfile"), byDefault) {
		path = strings.TrimPrefix(path, ":(optional)")
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(home, rest)
		}
		if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(") || strings.HasPrefix(path, ":(") {
			g.new.git.reusable = false // only Git knows where that is
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.Top, path)
		}
		g.watch(path)
	}
}
