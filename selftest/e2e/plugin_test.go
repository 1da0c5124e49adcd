package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestOpenCodesPluginComesAndGoesWithItsHooks(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	for plugin, flags := range map[string][]string{
		".opencode/plugins/devstate.js":                               {"opencode"},
		filepath.Join(p.Home, ".config/opencode/plugins/devstate.js"): {"opencode", "--global"},
	} {
		install, uninstall := append([]string{"install"}, flags...), append([]string{"uninstall"}, flags...)
		p.Run(install...)
		p.Run("doctor").Says("OpenCode: ", "answers a made-up event")
		written := p.Read(plugin)

		p.Write(plugin, written+"// of another release\n")
		p.Run("doctor").Says("is not the plugin that this binary writes")
		p.Run(install...)
		if p.Read(plugin) != written {
			t.Error("install has not renewed the plugin")
		}
		p.Run(uninstall...)
		if p.Exists(plugin) {
			t.Error("uninstall has left the plugin")
		}

		p.Run(install...)
		p.Check(os.Remove(p.Path(plugin)))
		p.Try("doctor").Exits(1).Says("does not run the hooks in")

		p.Write(plugin, "// the user's own\n")
		p.Try(install...).Exits(2).Says("has not written this plugin")
		p.Run(uninstall...)
		wantParts(t, p.Read(plugin), "the user's own")
	}
}
