package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/review"
)

// newAttestable has a committed config that requires the check "fake", and a session in which that has passed.
func newAttestable(t *testing.T) *rig.Project {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("config", "require", "--", "fake")
	p.Commit()
	p.Run("init")
	p.Run("verify", "--", "fake")
	return p
}

func cloneOf(p *rig.Project, name string, flags ...string) *rig.Project {
	p.Git(append([]string{"clone", "-q", ".", p.Outside(name)}, flags...)...)
	return p.In(p.Outside(name))
}

// attestTo saves the statement outside the project, and returns its path.
func attestTo(p *rig.Project, name string) string {
	p.Helper()
	p.Write(p.Outside(name), p.Run("attest").Stdout)
	return p.Outside(name)
}

func TestAnAttestationHoldsForItsTreeAlone(t *testing.T) {
	p := newAttestable(t)
	p.Run("note", "--project", "Notes are in no scope")
	file := attestTo(p, "a.json")
	p.Check(schemas.Validate("attestation", []byte(p.Read(file))))
	wantParts(t, p.Read(file), `"gitTree": "`+strings.TrimSpace(p.Git("rev-parse", "HEAD^{tree}"))+`"`, `"result": "PASSED"`)

	clone := cloneOf(p, "clone").With("CODEX_SESSION_ID=one", "CLAUDE_CODE_SESSION_ID=other")
	before := clone.Listing("DEV_STATE")
	for form, saved := range savedForms(t, p.Read(file)) {
		clone.Write("untracked.json", saved)
		if answer := clone.Try("check", "--attestation", "untracked.json"); answer.Code != 0 {
			t.Errorf("%s: %s%s", form, answer.Stdout, answer.Stderr)
		}
	}
	if clone.Listing("DEV_STATE") != before {
		t.Error("the check wrote something")
	}
	clone.Git("commit", "-q", "--amend", "-m", "another message, the same tree")
	clone.Feed(p.Read(file), "check", "--attestation", "-").Exits(0).Says("author's word", "fake [required]")

	clone.Write("main.txt", "edited\n")
	clone.Try("check", "--attestation", file).Exits(1).Says("edits here", "main.txt")
	clone.Commit()
	result := rig.Parse[review.Attestation](clone.Try("check", "--json", "--attestation", file).Exits(1))
	if result.Status != fault.StatusFailed || result.Diagnostics[0].Code != "OTHER_TREE" {
		t.Errorf("after one more commit: %+v", result)
	}
}

func TestAttestWantsTheTestedBytesCommitted(t *testing.T) {
	t.Parallel()
	hide := func(flag string) func(*rig.Project) {
		return func(p *rig.Project) {
			p.Git("update-index", flag, "main.txt")
			p.Write("main.txt", "hidden\n")
		}
	}
	cases := map[string]struct {
		change func(*rig.Project)
		names  string
		isUnix bool
	}{
		"an edit":           {change: writing("main.txt", "two\n"), names: "main.txt"},
		"an untracked file": {change: writing("sub/new.txt", ""), names: "sub/new.txt"},
		"assume-unchanged":  {change: hide("--assume-unchanged"), names: "main.txt"},
		"skip-worktree":     {change: hide("--skip-worktree"), names: "main.txt"},
		"other line ends":   {change: writing("main.txt", "one\r\n"), names: "main.txt"},
		"another config":    {change: writing("DEV_STATE/config.json", `{"ignore":["main.*"]}`), names: "newly ignored: main.*"},
		"a staged edit":     {names: "main.txt", change: func(p *rig.Project) { p.Write("main.txt", "two\n"); p.Git("add", "-A") }},
		"a removed file":    {names: "other.txt", change: func(p *rig.Project) { p.Check(os.Remove(p.Path("other.txt"))) }},
		"a committed file that is in no scope now": {names: "main.txt", change: func(p *rig.Project) {
			p.Git("rm", "-q", "--cached", "main.txt")
			p.Write(".git/info/exclude", "main.txt\n")
		}},
		"a filter that drops a line": {isUnix: true, names: "main.txt", change: func(p *rig.Project) {
			p.Git("config", "filter.local.clean", "sed /local/d")
			p.Write(".git/info/attributes", "*.txt filter=local\n")
			p.Write("main.txt", "one\nlocal\n")
		}},
		"a filter from above the repository": {isUnix: true, names: "main.txt", change: func(p *rig.Project) {
			p.Git("config", "filter.local.clean", "sed /local/d")
			p.Write("../.gitattributes", "*.txt filter=local\n")
			p.Write("main.txt", "one\nlocal\n")
		}},
		"an edit within $Id$": {names: "main.txt", change: func(p *rig.Project) {
			p.Write(".gitattributes", "main.txt ident\n")
			p.Write("main.txt", "$Id$\n")
			p.Commit()
			p.Write("main.txt", "$Id: hidden $\n")
		}},
		"a chmod that Git overlooks": {isUnix: true, names: "main.txt", change: func(p *rig.Project) {
			p.Git("config", "core.fileMode", "false")
			p.Check(os.Chmod(p.Path("main.txt"), 0o755))
		}},
		"a link in a file's place": {isUnix: true, names: "other.txt", change: func(p *rig.Project) {
			p.Check(os.Remove(p.Path("other.txt")))
			p.Check(os.Symlink("main.txt", p.Path("other.txt")))
		}},
		"an edit in a submodule": {names: "lib/main.txt", change: func(p *rig.Project) {
			p.Git("submodule", "add", "-q", cloneOf(p, "lib").Dir, "lib")
			p.Commit()
			p.Run("verify", "--", "fake")
			p.Run("attest")
			p.Write("lib/main.txt", "two\n")
		}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if c.isUnix && runtime.GOOS == "windows" {
				t.Skip("it needs sed, modes or links")
			}
			p := newAttestable(t)
			p.Write("other.txt", "main.txt")
			p.Commit()
			c.change(p)
			p.Run("verify", "--", "fake")
			p.Run("check")
			if answer := p.Try("attest").Exits(1).Says("cannot attest", c.names); answer.Stdout != "" {
				t.Errorf("it printed %q", answer.Stdout)
			}
		})
	}
}

func TestAttestWantsEachLinkOnTheWayCommitted(t *testing.T) {
	t.Parallel()
	rig.Need(t, "ln")
	p := rig.NewRepository(t)
	p.Write("sub/other.txt", "")
	p.Command("ln", "-s", "sub/other.txt", "between").End().Exits(0)
	p.Command("ln", "-s", "../between", "sub/link").End().Exits(0)
	p.Commit()
	p.Command("ln", "-sf", "main.txt", "between").End().Exits(0)
	p.Run("init")
	p.Run("verify", "--only", "sub", "--", "fake")
	p.Try("attest").Exits(1).Says("between")
}

func TestAnAttestationIsNotAcceptedOverAHiddenEdit(t *testing.T) {
	p := newAttestable(t)
	file := attestTo(p, "a.json")
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		clone := cloneOf(p, "clone"+flag)
		clone.Git("update-index", flag, "main.txt")
		clone.Run("check", "--attestation", file)
		clone.Write("main.txt", "hidden\n")
		clone.Try("check", "--attestation", file).Exits(1).Says("edits here", "main.txt")
	}
}

func TestALostHistoryHidesNoOverride(t *testing.T) {
	p := newAttestable(t)
	p.Try("verify", "--", "fake", "exit", "3").Exits(3)
	p.Run("drop", "--check", "c2")
	const history = rig.LocalSession + "/history.jsonl"
	for _, damaged := range []string{strings.ReplaceAll(p.Read(history), "dropped", "DROPPED"), ""} {
		p.Write(history, damaged)
		p.Run("attest").Says("WARNED", "may have been dropped")
	}
	p.Run("recover")
	p.Run("attest").Says("WARNED", "may have been dropped")
}

func TestAttestTakesWhatACheckoutGives(t *testing.T) {
	t.Parallel()
	rig.Need(t, "tr")
	p := rig.NewRepository(t)
	p.Write("sub/é \"quoted\".txt", "a\nb\n")
	p.Write("sub/cipher.key", "abc\n")
	p.Write("sub/.gitattributes", "*.key filter=upper -text\n")
	p.Check(os.Symlink("cipher.key", p.Path("sub/link")))
	p.Commit()
	clone := cloneOf(p, "clone", "-c", "core.autocrlf=true", "-c", "filter.upper.smudge=tr a-z A-Z", "-c", "filter.upper.clean=tr A-Z a-z")
	if clone.Read("main.txt") != "one\r\n" || clone.Read("sub/cipher.key") != "ABC\n" {
		t.Fatal("the checkout converted nothing")
	}
	for _, project := range []*rig.Project{clone.In("sub"), clone} {
		project.Run("init", "--here")
		project.Run("verify", "--", "fake")
	}
	p.Run("check", "--attestation", attestTo(clone, "whole.json"))
	inner := attestTo(clone.In("sub"), "inner.json")
	clone.In("sub").Run("check", "--attestation", inner)
	p.Try("check", "--attestation", inner).Exits(1).Says(`the project in "sub"`)
}

func TestOnlyFilesInScopeMustBeCommitted(t *testing.T) {
	t.Parallel()
	rig.Need(t, "ln")
	p := rig.NewRepository(t)
	p.Write("src/a.txt", "a")
	p.Write("shared/b.txt", "b")
	p.Check(os.Symlink("../shared/b.txt", p.Path("src/b.txt")))
	p.Commit()
	p.Run("init")
	verify := []string{"verify", "--only", "src", "--artifact", "src/out", "--", "fake", "write", "src/out", "built"}
	p.Write("main.txt", "outside the scope")
	p.Run(verify...)
	p.Run("attest").Says(`"only"`)
	p.Write("shared/b.txt", "read through the link")
	p.Run(verify...)
	p.Try("attest").Exits(1).Says("shared/b.txt")
}

func TestAttestIsRefusedWithoutAPassOrACommit(t *testing.T) {
	p := newAttestable(t)
	p.Try("verify", "--", "fake", "exit", "1").Exits(1)
	p.Run("config", "require", "--", "fake", "exit", "1")
	p.Commit()
	p.Try("attest").Exits(1).Says("check does not pass", "FAILED")

	folder := rig.NewFolder(t)
	folder.Run("init")
	folder.Run("verify", "--", "fake")
	folder.Try("attest").Exits(1).Says("no Git repository")
	folder.Git("init", "-q")
	folder.Try("attest").Exits(1).Says("has none yet")

	rig.Need(t, "sh")
	folder.Commit()
	folder.Command("sh", "-c", "devstate attest >here.json").End().Exits(1).Says("its own output file here.json")
	folder.Command("sh", "-c", "rm here.json && devstate attest >DEV_STATE/here.json").End().Exits(0)
}

func TestAStatementHasOverridesButNoOutputOrLocalPath(t *testing.T) {
	p := newAttestable(t)
	p.Run("update", "--goal", "the private goal")
	p.Run("add", "a", "A")
	p.Write(p.Outside("results/input.txt"), "")
	p.Run("verify", "--", "fake", "out", "PRIVATE\\nOUTPUT", "need", p.Path("main.txt"), "need", p.Outside("results/input.txt"), "args", "--password", "hunter2-hunter2")
	p.Try("verify", "--item", "a", "--", "fake", "exit", "3").Exits(3)
	p.Run("done", "a", "--unverified", "see "+p.Outside("log.txt"))
	p.Try("verify", "--no-item", "--", "fake", "exit", "4").Exits(4)
	p.Run("drop", "--check", "c4")
	p.Run("add", "b", "B")
	p.Run("verify", "--item", "b", "--", "fake", "need", p.Path("main.txt"), "need", p.Outside("results/input.txt"), "args", "--password", "hunter2-hunter2")
	file := attestTo(p, "a.json")
	text := p.Read(file)
	wantParts(t, text, `"result": "WARNED"`, "see [local]/log.txt; c3 (fake exit 3) is FAILED", "dropped c4 (fake exit 4), which was FAILED", "[local]/input.txt")
	for _, private := range []string{"private goal", "PRIVATE", "hunter2", "projé", filepath.Base(filepath.Dir(p.Home))} {
		if strings.Contains(text, private) {
			t.Errorf("the statement has %q:\n%s", private, text)
		}
	}
	p.Run("check", "--attestation", file).Says("Override: a was marked done unverified")
	p.Try("check", "--attestation", file, "--strict").Exits(1).Says("a was done unverified", "not done: 1")
}

func TestAPullRequestCannotWeakenItsOwnGate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, session, attested string }{
		"removed":      {`{}`, "PENDING", "lacks the required check fake need main.txt"},
		"other terms":  {`{"required":[{"argv":["fake","need","main.txt"],"ok_exits":[0,1]}]}`, "other options", "other options"},
		"ignored":      {`{"ignore":["main.txt"],"required":[{"argv":["fake","need","main.txt"]}]}`, "STALE", "without a look at main.txt"},
		"other folder": {`{"required":[{"argv":["fake","need","main.txt"],"cwd":"sub"}]}`, "PENDING", "lacks the required check"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := rig.NewRepository(t)
			p.Write("sub/main.txt", "")
			p.Run("config", "require", "--", "fake", "need", "main.txt")
			p.Commit()
			p.Git("checkout", "-q", "-b", "change")
			p.Write("DEV_STATE/config.json", c.config)
			p.Commit()
			p.Run("init")
			p.Run("verify", "--", "fake")
			if cwd := map[string]string{"other terms": ".", "ignored": ".", "other folder": "sub"}[name]; cwd != "" {
				p.Run("verify", "--cwd", cwd, "--", "fake", "need", "main.txt")
			}
			p.Run("check", "--policy", "HEAD")
			p.Try("check", "--policy", "main").Exits(1).Says(c.session)
			file := attestTo(p, "a.json")
			clone := cloneOf(p, "clone")
			clone.Run("check", "--attestation", file)
			clone.Try("check", "--attestation", file, "--policy", "origin/main").Exits(1).Says(c.attested)
		})
	}
}

func TestAPolicyThatCannotBeReadClosesTheGate(t *testing.T) {
	p := newAttestable(t)
	file := attestTo(p, "a.json")
	for _, ref := range []string{"no-such-branch", "--all", "HEAD:main.txt", "HEAD\nHEAD", "HEAD~9"} {
		p.Try("check", "--policy="+ref).Exits(2).Says("cannot take the config")
		p.Try("check", "--policy="+ref, "--attestation", file).Exits(2)
	}
	p.Try("check", "--policy", "").Exits(2).Says("unset")
	p.Run("check", "--policy", "HEAD~1") // which has no config

	// A DEV_STATE of its own makes a folder a project without the config.
	p.Write("sub/file.txt", "")
	p.In("sub").Run("init", "--here")
	p.In("sub").Run("verify", "--", "fake", "out", "easy")
	p.In("sub").Try("check", "--policy", "HEAD").Exits(1).Says("the project is now")

	// A partial clone knows that there is a config, but not what it says.
	blob := strings.TrimSpace(p.Git("rev-parse", "HEAD:DEV_STATE/config.json"))
	p.Check(os.Remove(p.Path(".git/objects/" + blob[:2] + "/" + blob[2:])))
	p.Try("check", "--policy", "HEAD").Exits(1).Says("has not fetched it")

	p.Write("DEV_STATE/config.json", "{")
	p.Commit()
	p.Try("check", "--policy", "HEAD").Exits(1).Says("not JSON")
}

func TestAStatementThatSaysLessIsNotAccepted(t *testing.T) {
	p := newAttestable(t)
	statement := p.Run("attest").Stdout
	for _, edit := range []struct {
		pattern, with string
		exit          int
	}{
		{`"PASSED"`, `"FAILED"`, 1},
		{`"failedTests": \[\]`, `"failedTests": ["x"]`, 1},
		{`(?s)"passedTests": \[.*?\]`, `"passedTests": []`, 1},
		{`(?s)"configuration": \[.*\],\s*"passedTests"`, `"configuration": [], "passedTests"`, 1},
		{`"terms": \{\}`, `"terms": {"trust_exit": true}`, 1},
		{`"gitTree"`, `"gitCommit"`, 2},
		{`test-result/v0.1`, `other/v1`, 2},
		{`"result": `, `"result": "FAILED", "result": `, 2},
		{`(?s)"predicate".*`, ``, 2},
		{`(?s).*`, ``, 2},
		{`"result": `, `"later": {"key": 1}, "result": `, 0},
	} {
		edited := regexp.MustCompile(edit.pattern).ReplaceAllString(statement, edit.with)
		if answer := p.Feed(edited, "check", "--attestation", "-"); edited == statement || answer.Code != edit.exit {
			t.Errorf("with %s: exit %d\n%s%s", edit.with, answer.Code, answer.Stdout, answer.Stderr)
		}
	}

	// Neither HEAD's config nor the work tree's can waive what the other requires.
	p.Run("config", "require", "--", "fake", "out", "more")
	p.Feed(statement, "check", "--attestation", "-").Exits(1).Says("lacks the required check fake out more")
	p.Commit()
	p.Check(os.Remove(p.Path("DEV_STATE/config.json")))
	p.Feed(statement, "check", "--attestation", "-").Exits(1).Says("lacks the required check fake out more")
	if data := rig.Parse[json.RawMessage](p.Try("attest", "--json")); data.Status == fault.StatusOK {
		t.Errorf("it attests without the config: %s", data.Data)
	}
}

func TestTheCIExample(t *testing.T) {
	rig.Need(t, "sh", "ssh-keygen")
	p := newAttestable(t)
	script := func(in *rig.Project, name string, args ...string) rig.Answer {
		return in.Command("sh", append([]string{filepath.Join(rig.ModuleRoot(), "examples", "ci", name)}, args...)...).End()
	}
	signerLine := func(name string) string {
		p.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", p.Outside(name)).End().Exits(0)
		return name + "@example.com " + p.Read(p.Outside(name+".pub"))
	}
	p.Write("allowed_signers", signerLine("trusted"))
	p.Commit()
	remote := p.Outside("remote.git")
	p.Git("clone", "-q", "--bare", ".", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("checkout", "-q", "-b", "change")
	p.Write("allowed_signers", p.Read("allowed_signers")+signerLine("stranger"))
	p.Commit()
	p.Git("push", "-q", "origin", "change")
	ci := cloneOf(p.In(remote), "ci", "-b", "change")

	script(ci, "gate.sh", "origin/main").Exits(1).Says("nobody has attested")
	script(p, "send-attestation.sh", p.Outside("trusted")).Exits(1).Says("STALE")
	p.Run("verify", "--", "fake")
	script(p, "send-attestation.sh", p.Outside("stranger")).Exits(0)
	script(ci, "gate.sh", "origin/main").Exits(1).Says("does not trust the key")
	script(p, "send-attestation.sh", p.Outside("trusted")).Exits(0)
	script(ci, "gate.sh", "origin/main").Exits(0).Says("trusted@example.com", "fake [required]")

	// The same statement, filed under a later tree.
	attested := strings.TrimSpace(ci.Git("rev-parse", "HEAD^{tree}"))
	ci.Write("main.txt", "untested\n")
	ci.Commit()
	p.In(remote).Git("update-ref", "refs/attestations/"+strings.TrimSpace(ci.Git("rev-parse", "HEAD^{tree}")), "refs/attestations/"+attested)
	script(ci, "gate.sh", "origin/main").Exits(1).Says("it is for the tree")
}
