//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// placeBinary puts the built binary at a path, as a package manager would.
func placeBinary(p *rig.Project, path string) string {
	p.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.Check(os.Link(rig.Bin("devstate"), path))
	return path
}

func TestGlobalHooksCallABinaryThatLasts(t *testing.T) {
	t.Parallel()
	for folder, isCopied := range map[string]bool{
		".npm/_npx/3f2a/node_modules/devstate-linux-x64/bin": true,
		".cache/uv/archive-v0/Xy/bin":                        true,
		"Library/Caches/pipx/1a/bin":                         true,
		".nvm/versions/node/v22.1.0/bin":                     true,
		"Downloads/devstate_v1.0.0_darwin_arm64":             true,
		"../my projé/.venv/bin":                              true,
		"go/bin":                                             false,
		".npm-global/lib/node_modules/devstate/bin":          false,
	} {
		t.Run(folder, func(t *testing.T) {
			p := rig.NewRepository(t)
			program := placeBinary(p, p.Outside(folder+"/devstate"))
			lasting := p.Outside(".local/bin/devstate")
			p.Command(program, "install", "claude", "--global", "--dry-run").End().Exits(0)
			if p.Exists(lasting) {
				t.Fatal("a dry run has copied the binary")
			}

			p.Command(program, "install", "claude", "--global").End().Exits(0)
			if p.Exists(lasting) != isCopied {
				t.Fatalf("want a copy: %v", isCopied)
			}
			if !isCopied {
				lasting = program
			}
			wantParts(t, p.Read(p.Outside(".claude/settings.json")), lasting)
			p.Command(lasting, "doctor").End().Exits(0).Says("answers a made-up event")
		})
	}
}

func TestTheCopyReplacesNoOtherInstallation(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	program := placeBinary(p, p.Outside(".cache/uv/bin/devstate"))
	p.Write(p.Outside("tools/devstate"), "another version")
	p.Check(os.MkdirAll(p.Outside(".local/bin"), 0o755))
	p.Check(os.Symlink(p.Outside("tools/devstate"), p.Outside(".local/bin/devstate")))
	p.Command(program, "install", "claude", "--global").End().Exits(2).Says("is a link to another devstate")
	if p.Exists(p.Outside(".claude")) {
		t.Error("the refusal has written settings")
	}
}

func TestTheCopyRunsEvenIfItReplacesAFileThatDidNot(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	program := placeBinary(p, p.Outside(".cache/uv/bin/devstate"))
	lasting := p.Outside(".local/bin/devstate")
	for _, older := range []string{"another version", p.Read(program)} {
		p.Check(os.RemoveAll(lasting))
		p.Write(lasting, older)
		p.Command(program, "install", "claude", "--global").End().Exits(0)
		p.Command(lasting, "doctor").End().Exits(0).Says("answers a made-up event")
	}
}

func TestAProjectsInstallIsNotMisledByThePathOfOneRun(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	program := placeBinary(p, p.Outside(".npm/_npx/3f2a/bin/devstate"))
	p.With("PATH="+filepath.Dir(program)).Command(program, "install", "claude").End().Exits(0).
		Says("is copied to", "The hooks do nothing until you add "+p.Outside(".local/bin")+" to PATH")
}
