//go:build live && unix

package release

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

const module = "example.com/devstate.git"

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// publish returns a repository that holds the checkout as it is now, tagged. The checkout
// itself may be shallow, or have uncommitted changes.
func publish(p *rig.Project) string {
	origin := p.Outside("origin.git")
	p.Git("init", "-q", "--bare", "-b", "main", origin)
	checkout := p.In(rig.ModuleRoot()).With("GIT_DIR="+origin, "GIT_WORK_TREE=.")
	checkout.Commit()
	checkout.Git("tag", version)
	return origin
}

// moduleMirror serves the dependencies from the user's module cache, which is only read.
func moduleMirror(p *rig.Project) string {
	checkout := p.In(rig.ModuleRoot())
	checkout.Env = os.Environ()
	checkout.Command("go", "mod", "download").End().Exits(0)
	cache := strings.TrimSpace(checkout.Command("go", "env", "GOMODCACHE").End().Exits(0).Stdout)
	return fileURL(filepath.Join(cache, "cache", "download"))
}

func TestGoInstallFromAGitURL(t *testing.T) {
	rig.Need(t, "git")
	p := rig.NewFolder(t)
	p.Git("config", "--global", "url."+fileURL(publish(p))+".insteadOf", "https://example.com/devstate")
	// With -trimpath, the build cache serves this module cache as it does the user's.
	p.With("GOPRIVATE="+module, "GOPROXY="+moduleMirror(p), "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file:https", "CGO_ENABLED=0",
		"GOMODCACHE="+p.Outside("modules"), "GOBIN="+p.Outside("bin"), "GOFLAGS=-modcacherw -trimpath").
		Command("go", "install", module+"/cmd/devstate@latest").End().Exits(0)
	expectWorking(t, p.Outside("bin/devstate"))
	user := newUser(t)
	user.Command(p.Outside("bin/devstate"), "install", "claude", "--global").End().Exits(0)
	expectHandsFree(user)
}
