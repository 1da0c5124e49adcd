//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
)

// markBinding is the hash by which release 2 ties the opt-in mark to one file in one folder.
func markBinding(project string, inode uint64, mtime int64) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%d", project, inode, mtime)))
}

// rebindMark makes a sample's opt-in mark valid in this project, as if release 2 had written it here.
func rebindMark(p *rig.Project, sample string) {
	p.Helper()
	const mark = "DEV_STATE/auto"
	var inode uint64
	var mtime int64
	_, err := fmt.Sscan(readSample(p, sample+".mark"), &inode, &mtime)
	p.Check(err)
	hosts, isBound := strings.CutPrefix(p.Read(mark), markBinding(sampleProject, inode, mtime))
	if !isBound {
		p.Fatal("markBinding does not give the hash that the release wrote")
	}
	info, err := os.Stat(p.Path(mark))
	p.Check(err)
	p.Write(mark, markBinding(p.Dir, info.Sys().(*syscall.Stat_t).Ino, mtime)+hosts)
	p.Check(os.Chtimes(p.Path(mark), time.Time{}, time.Unix(mtime, 0)))
}

// newRelease2Chat returns the shell of a hands-free chat whose binary was replaced while it ran.
// The shell still has the functions that release 2 gave it. See make_chat in make.sh for the story.
func newRelease2Chat(t *testing.T) agentShell {
	t.Parallel()
	rig.Need(t, "bash")
	p := cloneOfSample(t, "2/chat").WithFakeTools()
	p.PlaceSample(releases + "2/chat/" + rig.LocalSession)
	placeFiles(p, "2/chat")
	rebindMark(p, "2/chat")
	p.Write(p.Outside(startUpFile), readSample(p, "2/chat.env"))
	p.Feed(startOf("first", "startup").String(), "hook", "claude").Says("install claude --auto")
	return agentShell{p.With("CLAUDE_CODE_SESSION_ID=local"), "bash"}
}

// inChat returns the shell of another chat in the same project.
func (s agentShell) inChat(id string) agentShell {
	return agentShell{s.With("CLAUDE_CODE_SESSION_ID=" + id), s.shell}
}

func TestRelease2sChatOpensWhole(t *testing.T) {
	s := newRelease2Chat(t)
	// The stored status has a sub-agent that had just started, so the clock is set back to that day.
	storedAt := time.Date(2026, time.December, 30, 3, 40, 0, 0, time.UTC)
	wantAsStored(s.WithClock(time.Until(storedAt)), releases+"2/chat", "status")
	wantAsStored(s.Project, releases+"2/chat", "log")
	s.Run("validate", "--full")
	s.Run("show", "r1").Says("--- FAIL: TestOne")
	s.Run("status").Says("covered by c2")
	s.Run("report").Says("A regexp was too slow")
	wantParts(t, hookSays(s.Project, "claude", startOf("local", "compact")),
		"Goal: Mend the parser", "Now: t1, Parse", "FAILED c3 go vet", "could not be recorded", "Explore", "Find the callers")

	// The gate remembers that it has blocked for these runs.
	wantSilence(t, hookSays(s.Project, "claude", hookEvent{Name: "Stop", Session: "local"}))
}

func TestRelease2sChatGoesOn(t *testing.T) {
	s := newRelease2Chat(t)
	s.Try("check").Exits(1)
	s.types("echo mended >b/Vet; go vet ./... && go test -v ./...").Exits(0)
	s.Run("check")

	const todos = `{"todos":[{"content":"Print","status":"in_progress"},{"content":"Parse","status":"completed"}]}`
	hookSays(s.Project, "claude", toolCall("TodoWrite", todos, `{}`))
	hookSays(s.Project, "claude", hookEvent{Name: "SubagentStop", Session: "local", AgentID: "agent-1"})
	hookSays(s.Project, "claude", prompt("local", "A later request"))
	s.Run("note", "Written today")
	wantParts(t, s.compact(), "Goal: Mend the parser", "Done: t1", "Now: t2, Print", "!could not be recorded", "!Find the callers")
	s.Run("validate", "--full")
}

func TestRelease2sChatWithoutASessionKeepsItsFirstPrompt(t *testing.T) {
	s := newRelease2Chat(t).inChat("waiting")
	wantParts(t, hookSays(s.Project, "claude", startOf("waiting", "compact")), "Goal: Explain the printer", "Mend the first test")
	s.types("go test ./...").Exits(0)
	wantParts(t, s.compact(), "Goal: Explain the printer", "not committed: b/Vet")
	s.Run("validate", "--full")
}

func TestRelease2sClearedChatKnowsItsPredecessor(t *testing.T) {
	s := newRelease2Chat(t).inChat("cleared")
	wantParts(t, hookSays(s.Project, "claude", startOf("cleared", "compact")), "Another chat's, local", "devstate adopt local")
	s.Run("adopt", "local")
	wantParts(t, s.compact(), "Goal: Mend the parser", "FAILED c3 go vet", "could not be recorded")
	s.Run("validate", "--full")

	// The host's process is still tied to this chat, so the next /clear follows it.
	host := s.With("CLAUDE_PID=77", "CLAUDE_CODE_SESSION_ID=")
	wantParts(t, hookSays(host, "claude", startOf("third", "clear")), "Another chat's, cleared")
}
