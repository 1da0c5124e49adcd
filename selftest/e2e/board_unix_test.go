//go:build !windows

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/review"
)

func addWorktree(p *rig.Project, name, goal string) *rig.Project {
	p.Git("worktree", "add", "-q", "-b", name+"-branch", "../"+name)
	worktree := p.In("../" + name)
	worktree.Run("init", "--goal", goal)
	worktree.Run("add", "a", "A")
	worktree.Run("start", "a")
	return worktree
}

func wantBoard(p *rig.Project, want ...string) {
	p.Helper()
	var got []string
	for _, e := range rig.Parse[review.Board](p.Run("sessions", "--all", "--json")).Data.Sessions {
		got = append(got, fmt.Sprintf("%s %s %s %d/%d %s %v", e.Worktree, e.Branch, e.ID, e.ItemsDone, e.Items, e.Verdict, e.Needs))
	}
	if !slices.Equal(got, want) {
		p.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestThreeSessionsCanBeToldApartFromTheBoard(t *testing.T) {
	p := newToyPython(t, "4")
	p.Run("gc", "local")
	failing, weakened, sound := addWorktree(p, "failing", "One"), addWorktree(p, "weakened", "Two"), addWorktree(p, "sound", "<script>*Three*")
	for _, worktree := range []*rig.Project{failing, weakened, sound} {
		worktree.Try("verify", "--", "pytest").Exits(1)
	}
	writeToyTests(weakened, "test_add=skip")
	sound.Write("add.py", "5")
	for _, worktree := range []*rig.Project{weakened, sound} {
		worktree.Run("verify", "--", "pytest")
		worktree.Commit()
		worktree.Run("done", "a")
	}
	before := p.Listing("..")
	wantBoard(sound, "failing failing-branch local 0/1 FAILED [FAILING]", "weakened weakened-branch local 1/1 FRESH [TESTS_WEAKENED]", "sound sound-branch local 1/1 FRESH []")
	told := []string{"2 in need of a person", "1 of 2 failed (test", "failed in r1, and was then skipped", "PROVEN"}
	sound.Run("sessions", "--all").Says(told...).Says("* sound")
	p.Run("report", "--all").Says(told...).Says(`\<script\>\*Three\*`)
	page := p.Run("report", "--all", "--format", "html").Says(told...).Says("&lt;script&gt;").Stdout
	if p.Listing("..") != before {
		t.Error("the board wrote something")
	}
	wantSoundAnchors(t, page)
	if strings.Count(page, `<details class="session">`) != 3 || strings.Count(page, "Output of r1") != 3 || strings.Contains(page, "<script") {
		t.Errorf("the page does not open into three sessions:\n%s", page)
	}

	weakened.Run("attest").Says(`"result": "WARNED"`, "TESTS_WEAKENED", `"skipped": 1`)
	failing.Try("attest").Exits(1)
	file := attestTo(sound, "sound.json")
	clone := cloneOf(p, "clone", "-b", "sound-branch")
	clone.Run("check", "--attestation", file).Says("pytest: 2 tests ok [FIX_PROVEN")
	commitAs(clone, "more")
	clone.Try("check", "--attestation", file).Exits(1)
}

func wantSoundAnchors(t *testing.T, page string) {
	ids := map[string]int{}
	for _, match := range regexp.MustCompile(` id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		ids[match[1]]++
	}
	links := regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1)
	for _, link := range links {
		if ids[link[1]] != 1 {
			t.Errorf("#%s leads to %d places", link[1], ids[link[1]])
		}
	}
	if len(links) == 0 {
		t.Error("the page has no link")
	}
}

func TestNothingOnTheBoardHidesTheRest(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("sessions", "--all").Says("No session in any worktree")
	p.Check(os.RemoveAll(addWorktree(p, "gone", "G").Dir))
	addWorktree(p, "damaged", "D").Write(rig.LocalSession+"/current.json", "{")
	addWorktree(p, "old-name", "Still known")
	p.Git("worktree", "move", "../old-name", "../moved")
	addWorktree(p, "waiting", "W").Run("block", "a", "Which one?")
	addWorktree(p, "forced", "F").Run("done", "a", "--unverified", "No time")
	misconfigured := addWorktree(p, "typo", "T")
	misconfigured.Run("verify", "--", "fake")
	misconfigured.Write("DEV_STATE/config.json", "{")
	busy := addWorktree(p, "busy", "B")
	busy.Git("checkout", "-q", "--detach")
	run := busy.Command("devstate", "verify", "--", "fake", "write", p.Outside("began"), "", "await", p.Outside("go")).Begin()
	p.Await(p.Outside("began"))

	wantBoard(p, "typo typo-branch local 0/1 UNKNOWN [DAMAGED POLICY_CHANGED]",
		"damaged damaged-branch local 0/0 UNKNOWN [DAMAGED]", "waiting waiting-branch local 0/1 NONE [QUESTION]",
		"forced forced-branch local 1/1 NONE [OVERRIDE]", "gone (removed)  local 0/1 NONE []", "busy  local 0/1 UNKNOWN []", "moved old-name-branch local 0/1 NONE []")
	for _, args := range [][]string{{"sessions"}, {"report"}, {"report", "--format", "html"}} {
		p.Run(append(args, "--all")...).Says("worktree gone is missing", "is damaged", "Still known", "Which one?", "No time", "RUNNING c1")
	}
	p.Write(p.Outside("go"), "")
	run.End().Exits(0)
}

func TestAWorktreeThatWasMovedByHandSeesTheMainOne(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init", "--goal", "In the main one")
	p.Check(os.Rename(addWorktree(p, "side", "S").Dir, p.Outside("moved")))
	p.In(p.Outside("moved")).Run("sessions", "--all").Says("In the main one")
}

func TestABoardForOthersHasNoPrompt(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("install", "claude", "--auto")
	hookSays(p, "claude", prompt("chat", "my private words"))
	p.Run("init", "--session", "chat")
	p.Run("sessions", "--all").Says("my private words")
	for _, format := range []string{"md", "html"} {
		if text := p.Run("report", "--all", "--json", "--format", format).Says("chat").Stdout; strings.Contains(text, "private words") {
			t.Error(text)
		}
	}
}

func TestTheBoardLooksAtEachTreeOnce(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t).WithFakeTools()
	git, err := exec.LookPath("git")
	p.Check(err)
	calls := func(args ...string) int {
		p.Check(os.WriteFile(p.Outside("tools/git"), fmt.Appendf(nil, "#!/bin/sh\necho >>'%s'\nexec '%s' \"$@\"\n", p.Outside("calls"), git), 0o755))
		p.Write(p.Outside("calls"), "")
		p.Run(args...)
		p.Check(os.Remove(p.Outside("tools/git")))
		return len(p.Read(p.Outside("calls")))
	}
	var counts [][2]int
	for i := range 3 {
		session := p.With(fmt.Sprint("DEVSTATE_SESSION=s", i))
		session.Run("init")
		session.Run("add", "a", "A")
		session.Run("start", "a")
		commitAs(p, fmt.Sprint("c", i))
		session.Run("verify", "--", "fake")
		p.Check(os.RemoveAll(p.Path("DEV_STATE/cache")))
		counts = append(counts, [2]int{calls("sessions", "--all"), calls("report", "--all", "--format", "html")})
	}
	if counts[0][0] == 0 || counts[0] != counts[2] {
		t.Errorf("Git ran %v times for one, two and three sessions", counts)
	}
}
