package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestInstallWritesWhatTheExamplesShow(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run(append([]string{"install", "--gate", "--subagents", "opencode", "copilot"}, hostNames...)...)
	for host, file := range map[string]string{
		"codex": ".codex/hooks.json", "claude": ".claude/settings.json", "gemini": ".gemini/settings.json",
		"qwen": ".qwen/settings.json", "droid": ".factory/hooks.json",
		"opencode": ".opencode/devstate.json", "copilot": ".github/hooks/devstate.json",
	} {
		if example := p.Read(filepath.Join(rig.ModuleRoot(), "examples", "hooks", host+".json")); p.Read(file) != example {
			t.Errorf("examples/hooks/%s.json is not what install writes:\n%s", host, p.Read(file))
		}
	}
	p.Run("uninstall")
	if left, err := os.ReadDir(p.Dir); err != nil || len(left) != 1 {
		t.Errorf("uninstall left %v, %v; want only main.txt", left, err)
	}
}

func TestInstallKeepsALinkedFileAndEveryOtherByte(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	const head = "\ufeff// mine\r\n{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t{\"hooks\": [{\"command\": \"make\"}]}"
	const original = head + " // first\r\n\t\t]\r\n\t},\r\n\t\"z\":1.0\r\n}"
	p := rig.NewFolder(t)
	p.Write("dotfiles/qwen.json", original)
	p.Check(os.Chmod(p.Path("dotfiles/qwen.json"), 0o600))
	p.Check(os.Mkdir(p.Path(".qwen"), 0o755))
	p.Check(os.Symlink("../dotfiles/qwen.json", p.Path(".qwen/settings.json")))

	p.Run("install", "qwen", "--gate")
	installed := p.Read("dotfiles/qwen.json")
	wantParts(t, installed, head+", // first\r\n\t\t\t{\r\n\t\t\t\t\"hooks\": [\r\n", "\t\t],\r\n\t\t\"Stop\": [\r\n")
	before := p.Listing(".")
	p.Run("install", "qwen", "--gate").Says("already")
	if p.Listing(".") != before {
		t.Error("the repeat wrote something")
	}

	p.Run("uninstall")
	info, err := os.Stat(p.Path(".qwen/settings.json"))
	p.Check(err)
	_, err = os.Readlink(p.Path(".qwen/settings.json"))
	if restored := p.Read("dotfiles/qwen.json"); restored != original || info.Mode().Perm() != 0o600 || err != nil {
		t.Errorf("restored %q, mode %v, link error %v", restored, info.Mode(), err)
	}
}

func TestInstallRefusesUnusableSettingsUntouched(t *testing.T) {
	t.Parallel()
	for settings, cause := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":            "line 3",
		`[]`:                                "not an object",
		`{"hooks": null}`:                   `"hooks" is not an object`,
		`{"hooks": {"SessionStart": {}}}`:   `"hooks.SessionStart" is not an array`,
		`{"hooks": {}, "h\u006foks": {}}`:   `"hooks" is given twice`,
		"\xff\xfe{\x00}":                    "encoding",
		strings.Repeat(`{"a":`, 65):         "more than 64 deep",
		"{}" + strings.Repeat(" ", 8<<20-1): "larger than 8 MiB",
	} {
		p := rig.NewFolder(t)
		p.Write(".claude/settings.json", settings)
		before := p.Listing(".")
		p.Try("install", "codex", "claude").Exits(2).Says(".claude/settings.json", cause, "untouched")
		if p.Listing(".") != before {
			t.Errorf("%.40q: a refused install wrote something", settings)
		}
	}
}

func TestInstalledCommandRunsFromAnAwkwardPath(t *testing.T) {
	t.Parallel()
	rig.Need(t, "sh", "cp")
	p := rig.NewFolder(t).With("PATH=/usr/bin:/bin")
	program := p.Outside(`it's "my" $dir & co/` + filepath.Base(rig.Bin("devstate")))
	if runtime.GOOS == "windows" {
		program = p.Outside("it's my dir/devstate.exe")
	}
	p.Check(os.Mkdir(filepath.Dir(program), 0o755))
	p.Command("cp", rig.Bin("devstate"), program).End().Exits(0)
	p.Command(program, "install", "droid", "--global").End().Exits(0).Says("to PATH")
	p.Command(program, "doctor").End().Exits(0).Says("answers a made-up event", "not on PATH")

	var settings struct {
		SessionStart []struct{ Hooks []struct{ Command string } }
	}
	p.Check(json.Unmarshal([]byte(p.Read(p.Outside(".factory/hooks.json"))), &settings))
	event := "\ufeff" + strings.ReplaceAll(startOf("s", "startup").String()+"\n", "\n", "\r\n")
	answer := withOpenStdin(p, p.Command("sh", "-c", settings.SessionStart[0].Hooks[0].Command), event)
	wantParts(t, hookText(answer, "SessionStart"), "records your tests", "it is "+program)

	p.Run("uninstall", "--global") // by another copy of the binary
	if p.Exists(p.Outside(".factory/hooks.json")) {
		t.Error("uninstall did not know the command")
	}

	p.Command(program, "install", "droid").End().Exits(0).Says("The hooks do nothing until you add")
	if strings.Contains(p.Read(".factory/hooks.json"), "dir") {
		t.Error("a shared file names a path of this machine")
	}
}
