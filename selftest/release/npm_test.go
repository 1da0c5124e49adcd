//go:build live && unix

package release

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// serveRegistry serves the tarballs in a folder on loopback, as an npm registry would, and returns its address.
func serveRegistry(p *rig.Project, out string) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	p.Cleanup(server.Close)
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(out))))
	tarballs, err := filepath.Glob(filepath.Join(out, "*.tgz"))
	p.Check(err)
	for _, tarball := range tarballs {
		manifest := p.Command("tar", "-xzOf", tarball, "package/package.json").End().Exits(0).Stdout
		var own struct{ Name, Version string }
		p.Check(json.Unmarshal([]byte(manifest), &own))
		published := fmt.Sprintf(`{"dist": {"tarball": "%s/files/%s"}, %s`, server.URL, filepath.Base(tarball), manifest[1:])
		mux.HandleFunc("/"+own.Name, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {%[2]q: %s}}`, own.Name, own.Version, published)
		})
	}
	return server.URL
}

func expectNpm(t *testing.T, out string) {
	registry := serveRegistry(rig.NewFolder(t), out)
	newNodeUser := func(t *testing.T) *rig.Project {
		return newUser(t, "node", "npm", "npx").With("npm_config_registry="+registry, "npm_config_ignore_scripts=true",
			"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false")
	}

	t.Run("npx, and its cache is cleared", func(t *testing.T) {
		p := newNodeUser(t)
		p.Command("npx", "--yes", "devstate", "install", "claude", "--global").End().Exits(0).Says("is copied to", "to PATH")
		p.Command("npx", "--yes", "devstate", "doctor").End().Exits(0).Says("answers a made-up event")
		p.Check(os.RemoveAll(p.Outside(".npm")))
		expectHandsFree(p)
	})

	t.Run("the tarballs, with no registry", func(t *testing.T) {
		p := newNodeUser(t).With("npm_config_offline=true", "npm_config_prefix="+t.TempDir())
		platform := strings.TrimSpace(p.Command("node", "-p", "process.platform + '-' + process.arch").End().Exits(0).Stdout)
		p.In(out).Command("sh", "-c", "npm install --global ./devstate-[0-9]*.tgz ./devstate-"+platform+"-*.tgz").End().Exits(0)
		p.Command("sh", "-c", `"$npm_config_prefix/bin/devstate" install claude --global`).End().Exits(0)
		expectHandsFree(p)
	})

	t.Run("npm install -g", func(t *testing.T) {
		p := newNodeUser(t)
		prefix := p.Outside("npm prefix")
		command := filepath.Join(prefix, "bin", "devstate")
		install := func() { p.Command("npm", "install", "--global", "--prefix", prefix, "devstate").End().Exits(0) }
		install()
		if binaries, _ := filepath.Glob(prefix + "/lib/node_modules/devstate/node_modules/*"); len(binaries) != 1 {
			t.Errorf("want the package of this platform alone, got %q", binaries)
		}
		p.Command(command, "verify", "--", "true").End().Exits(125).Says("init") // the launcher passes the code on
		if strings.HasPrefix(p.Read(command), "#!") {
			t.Error("the launcher is still in the way")
		}
		expectWorking(t, command)

		p.Command(command, "install", "claude", "--global").End().Exits(0)
		p.Check(os.RemoveAll(prefix))
		install() // an upgrade brings the launcher back
		expectHandsFree(p)
	})
}
