package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

func TestSecretsAreMaskedInEverythingStored(t *testing.T) {
	const password = "correct-horse-battery"
	token := "ghp_" + strings.Repeat("a1B2", 9)
	p := newSession(t).With("DEPLOY_TOKEN=" + password)
	p.Run("update", "--goal", "use "+token, "--next", password)
	p.Run("add", "a", "summary "+password)
	p.Run("note", "the key is "+password)
	p.Run("block", "a", token, "--until", password)
	p.Run("done", "a", "--unverified", password)
	p.Run("once", "key", "--", "fake", "out", token)
	// The second secret comes in two writes, and the third lies across the cut of a long log.
	const beforeCut = (1<<20 - 4) / len("line 000000001 of the flood\n")
	argv := []string{"verify", "--", "fake", "err", token + " " + password[:7], "err", password[7:], "flood", strconv.Itoa(beforeCut), "out", password, "flood", "300000"}
	p.Run(argv...).Says(token+" "+password, "FRESH")
	p.Run("show").Says("[masked] [masked]")
	p.Check(fs.WalkDir(os.DirFS(p.Dir), "DEV_STATE", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			stored := strings.ReplaceAll(p.Read(name), `"`+password[7:]+`"`, "") // half an argument is no secret
			if strings.Contains(stored, token) || strings.Contains(stored, password) || strings.Contains(stored, "flood\ncorr") {
				t.Errorf("%s holds a secret", name)
			}
		}
		return err
	}))
}

func TestChecksThatDifferInASecretStayApart(t *testing.T) {
	p := newSession(t).With("A_TOKEN=first-secret-value", "B_TOKEN=other-secret-value")
	p.Write("first-secret-value", "")
	p.Try("verify", "--", "fake", "need", "other-secret-value").Exits(1)
	p.Run("verify", "--", "fake", "need", "first-secret-value")
	if c := p.Expect(model.Failed); c.Argv[2] != "[masked]" {
		t.Errorf("argv is %q", c.Argv)
	}
	p.Run("status").Says("with the secret put back")
}

func TestNoPartOfASecretIsStoredInANameOrAPath(t *testing.T) {
	t.Parallel()
	const secret = "Fake0Fake1Fake2Fake3Fake4Fake5F"
	p := rig.NewFolder(t).With("API_TOKEN=" + secret)
	p.Run("init")
	longName := "TestGet/" + strings.Repeat("0", 170) + secret
	p.Try("verify", "--", "fake", "out", "--- FAIL: "+longName+` (0.00s)\nFAIL\nFAIL	p	0.1s\n`, "exit", "1")
	said := p.Run("verify", "--", "fake", "write", "data-"+secret, "x").Stderr
	p.Write("more-"+secret, "")
	p.Run("reconcile", "--commit")
	said += p.Try("verify", "--only", "data-"+secret, "--", "fake").Exits(125).Stderr
	said += p.Try("show", strings.Repeat("x", 64)+secret).Stderr + p.Run("status", "--full").Stdout
	p.Check(filepath.WalkDir(p.Path("DEV_STATE/sessions"), func(path string, _ fs.DirEntry, err error) error {
		stored, _ := os.ReadFile(path)
		said += string(stored)
		return err
	}))
	if at := strings.Index(said, secret[:10]); at >= 0 {
		t.Errorf("a part of the secret is left: %.200s", said[max(0, at-100):])
	}
}
