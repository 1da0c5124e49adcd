package e2e

import (
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
)

func TestAChangeOfPolicyIsToldEverywhere(t *testing.T) {
	p := newAttestable(t)
	const name = "DEV_STATE/config.json"
	committed := p.Read(name)
	texts := func() []string {
		return []string{
			p.Run("status").Stdout, p.Run("status", "--compact").Stdout, p.Run("status", "--compact", "--json").Stdout, p.Try("check").Stdout,
			p.Run("report", "--format", "html").Stdout, p.Run("sessions", "--all").Stdout, strings.ReplaceAll(p.Run("report").Stdout, `\`, ""),
			hookSays(p, "claude", startOf("local", "compact")), hookSays(p, "claude", startOf("new", "startup")),
		}
	}
	for _, c := range []struct{ config, told string }{
		{"\uFEFF" + strings.ReplaceAll(committed, "\n", "\r\n"), ""},
		{`{"required":[{"argv":["fake"],"trust_exit":true}]}`, "required with other options: fake"},
		{`{"ignore":["src"],"required":[{"argv":["fake"]}]}`, "newly ignored: src"},
		{`{}`, "no longer required: fake"},
		{"", "is gone, though HEAD has it"},
	} {
		p.Write(name, c.config)
		if c.config == "" {
			p.Check(os.Remove(p.Path(name)))
		}
		for i, text := range texts() {
			if strings.Contains(text, "config.json") != (c.told != "") || !strings.Contains(text, c.told) {
				t.Errorf("text %d, for %q:\n%s", i, c.config, text)
			}
		}
	}
	wantParts(t, hookSays(p, "gemini", hookEvent{Name: "BeforeAgent", Session: "local"}), "Policy: ")
	if a := p.Status(); a.Status != fault.StatusOK || a.PolicyChange.Code != "POLICY_CHANGED" {
		t.Errorf("the status is %s, with %+v", a.Status, a.PolicyChange)
	}
}

func TestAConfigThatNoCommitHas(t *testing.T) {
	t.Parallel()
	rig.Need(t, "git")
	p := rig.NewFolder(t)
	p.Run("init")
	p.Run("config", "ignore", "*.log")
	outsideGit := p.Status().PolicyChange
	p.Git("init", "-q")
	if beforeFirstCommit := p.Status().PolicyChange; outsideGit != nil || beforeFirstCommit != nil {
		t.Errorf("without a HEAD: %v, %v", outsideGit, beforeFirstCommit)
	}
	p.Git("commit", "-q", "--allow-empty", "-m", "first")
	p.Run("status").Says("differs from HEAD, which has none: newly ignored: *.log")
}
