//go:build live && unix

package release

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func expectWheels(t *testing.T, out string) {
	rig.Need(t, "python3")
	builder := rig.NewFolder(t)
	builder.Env = os.Environ()
	python := strings.TrimSpace(builder.Command("python3", "-c", "import sys; print(sys.executable)").End().Exits(0).Stdout)
	noIndex := []string{"--no-index", "--find-links", out, "devstate"}

	t.Run("RECORD", func(t *testing.T) {
		wheels, _ := filepath.Glob(filepath.Join(out, "*.whl"))
		for _, wheel := range wheels {
			expectRecord(rig.NewFolder(t), wheel)
		}
	})

	t.Run("pip, and the project's venv is removed", func(t *testing.T) {
		p := newUser(t)
		p.Command(python, "-m", "venv", ".venv").End().Exits(0)
		p.Command(p.Path(".venv/bin/python"), append([]string{"-m", "pip", "install"}, noIndex...)...).End().Exits(0)
		expectWorking(t, p.Path(".venv/bin/devstate"))
		p.Command(p.Path(".venv/bin/devstate"), "install", "claude", "--global").End().Exits(0)
		p.Check(os.RemoveAll(p.Path(".venv")))
		expectHandsFree(p)
	})

	t.Run("uvx, and its cache is cleared", func(t *testing.T) {
		p := newUser(t, "uv", "uvx").With("UV_PYTHON="+python, "UV_OFFLINE=1")
		p.Command("uvx", append(noIndex, "install", "claude", "--global")...).End().Exits(0).Says("is copied to")
		p.Command("uv", "cache", "clean").End().Exits(0)
		expectHandsFree(p)
	})
}

// expectRecord holds a wheel's list of its files to their bytes. pip does not check that, but an index does.
func expectRecord(p *rig.Project, wheel string) {
	unpack(p, wheel)
	info := "devstate-" + strings.TrimPrefix(version, "v") + ".dist-info"
	binaries, _ := filepath.Glob(p.Path("*.data/scripts/devstate*"))
	binary, err := filepath.Rel(p.Dir, binaries[0])
	p.Check(err)
	want := ""
	for _, name := range []string{binary, info + "/METADATA", info + "/WHEEL"} {
		content := p.Read(name)
		sum := sha256.Sum256([]byte(content))
		want += fmt.Sprintf("%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(content))
	}
	want += info + "/RECORD,,\n"
	if got := p.Read(info + "/RECORD"); got != want {
		p.Errorf("%s has the RECORD\n%swant\n%s", wheel, got, want)
	}
}
