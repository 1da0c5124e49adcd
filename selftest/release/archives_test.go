//go:build live && unix

// Package release tests what users download or install, away from the checkout.
package release

import (
	"archive/zip"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

const version = "v0.9.8"

type target struct{ os, arch string }

var targets = []target{
	{"darwin", "amd64"}, {"darwin", "arm64"}, {"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func (t target) folder() string { return "devstate_" + version + "_" + t.os + "_" + t.arch }

func (t target) archive() string {
	if t.os == "windows" {
		return t.folder() + ".zip"
	}
	return t.folder() + ".tar.gz"
}

func TestRelease(t *testing.T) {
	rig.Need(t, "tar", "zip", "openssl")
	builder := rig.NewFolder(t)
	builder.Env = os.Environ()
	builder.Command(filepath.Join(rig.ModuleRoot(), "selftest", "release.sh"), version, "out here").End().Exits(0)
	out := builder.Path("out here")

	expectChecksums(builder.In(out))
	t.Run("npm", func(t *testing.T) { expectNpm(t, out) })
	t.Run("wheel", func(t *testing.T) { expectWheels(t, out) })

	for _, target := range targets {
		t.Run(target.os+"_"+target.arch, func(t *testing.T) {
			p := rig.NewFolder(t)
			unpack(p, filepath.Join(out, target.archive()))
			p = p.In(target.folder())
			expectManual(p)
			program := p.Path("devstate")
			if target.os == "windows" {
				program += ".exe"
			}
			expectFormat(p, program, target)
			expectBuildSettings(p, program)
			if target.os == runtime.GOOS && target.arch == runtime.GOARCH {
				expectWorking(t, program)
				user := newUser(t)
				user.Command(program, "install", "claude", "--global").End().Exits(0)
				p.Check(os.RemoveAll(p.Dir)) // as one clears the downloads
				expectHandsFree(user)
			}
		})
	}
}

func expectChecksums(out *rig.Project) {
	files, err := filepath.Glob(out.Path("devstate*"))
	out.Check(err)
	sums := out.Read("SHA256SUMS")
	if want := 3*len(targets) + 1; len(files) != want || strings.Count(sums, "\n") != want {
		out.Errorf("want %d files and sums, got %q and\n%s", want, files, sums)
	}
	for _, file := range files {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(out.Read(file))), filepath.Base(file)); !strings.Contains(sums, line) {
			out.Errorf("SHA256SUMS lacks %s", line)
		}
	}
}

func TestABadVersionBuildsNothing(t *testing.T) {
	p := rig.NewFolder(t)
	for _, bad := range []string{"--help", "v1 beta", "../v1"} {
		p.Command(filepath.Join(rig.ModuleRoot(), "selftest", "release.sh"), bad, "out").End().Exits(2).Says("usage")
	}
	if p.Exists("out") {
		t.Error("the refusal left a folder behind")
	}
}

func unpack(p *rig.Project, archive string) {
	if filepath.Ext(archive) == ".gz" {
		p.Command("tar", "-xzf", archive).End().Exits(0)
		return
	}
	files, err := zip.OpenReader(archive)
	p.Check(err)
	defer files.Close()
	p.Check(os.CopyFS(p.Dir, files))
}

func expectManual(p *rig.Project) {
	for _, name := range []string{"README.md", "docs/guides/set-up.md", "examples/hooks/codex.json"} {
		if p.Read(name) == "" {
			p.Errorf("%s is empty", name)
		}
	}
}

func expectFormat(p *rig.Project, program string, want target) {
	var arch string
	switch want.os {
	case "linux":
		file, err := elf.Open(program)
		p.Check(err)
		defer file.Close()
		arch = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[file.Machine]
		if slices.ContainsFunc(file.Progs, func(s *elf.Prog) bool { return s.Type == elf.PT_INTERP || s.Type == elf.PT_DYNAMIC }) {
			p.Error("it is linked dynamically")
		}
	case "darwin":
		file, err := macho.Open(program)
		p.Check(err)
		defer file.Close()
		arch = map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[file.Cpu]
	case "windows":
		file, err := pe.Open(program)
		p.Check(err)
		defer file.Close()
		arch = map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64"}[file.Machine]
	}
	if arch != want.arch {
		p.Errorf("its architecture is %q", arch)
	}
}

func expectBuildSettings(p *rig.Project, program string) {
	info, err := buildinfo.ReadFile(program)
	p.Check(err)
	for _, want := range []debug.BuildSetting{{Key: "CGO_ENABLED", Value: "0"}, {Key: "-trimpath", Value: "true"}} {
		if !slices.Contains(info.Settings, want) {
			p.Errorf("it was built without %s=%s", want.Key, want.Value)
		}
	}
}
