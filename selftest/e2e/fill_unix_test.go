//go:build !windows

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A transcriptForm is how a host writes that so many of 100,000 tokens are used, and that it has compacted.
type transcriptForm struct{ usage, compaction string }

var transcriptForms = map[string]transcriptForm{
	"claude": {
		`{"type":"assistant","message":{"usage":{"input_tokens":0,"cache_creation_input_tokens":0,"cache_read_input_tokens":%d,"output_tokens":0}}}`,
		`{"type":"system","subtype":"compact_boundary"}`,
	},
	"codex": {
		`{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":900000},"last_token_usage":{"total_tokens":%d},"model_context_window":100000}}}`,
		`{"type":"compacted","payload":{"message":""}}`,
	},
	"qwen": {`{"type":"assistant","usageMetadata":{"promptTokenCount":%d},"contextWindowSize":100000}`, `{"type":"system","subtype":"chat_compression"}`},
}

func afterTool(p *rig.Project, host, session, more string) string {
	p.Helper()
	event := fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":%q,"tool_name":"Read","transcript_path":%q%s}`, session, p.Outside("transcript"), more)
	return hookText(p.Feed(event, "hook", host), "PostToolUse")
}

const claudesWindow = `,"context_window":{"context_window_size":100000}`

func TestTheFillWarningComesOnceForEachCompaction(t *testing.T) {
	t.Parallel()
	session := strings.Repeat("s", 64)
	for host, form := range transcriptForms {
		p := rig.NewFolder(t).With("GEMINI_CLI=1") // an outer host makes the commands as long as they get
		window := map[string]string{"claude": claudesWindow}[host]
		transcript := ""
		add := func(line string) string {
			transcript += line + "\n" + `{"type":"user","message":{"content":"a tool's output"}}` + "\n"
			p.Write(p.Outside("transcript"), transcript)
			return afterTool(p, host, session, window)
		}
		at := func(tokens int) string { return add(fmt.Sprintf(form.usage, tokens)) }
		wantSilence(t, at(85_000))
		p.Run("install", host, "--auto")
		wantSilence(t, at(79_999))
		warning := at(80_000)
		wantParts(t, warning, "80% full", "note --kind decision", "dead-end", "update --next", "--session "+session)
		wantWithin(t, warning, 400)
		wantSilence(t, at(79_000)+at(95_000))
		wantParts(t, afterTool(p, host, "another", window), "95% full")

		p.Run("init", "--session", session)
		hookSays(p, host, startOf(session, "compact"))
		wantSilence(t, add(form.compaction))
		if warning := at(90_000); !strings.Contains(warning, "90% full") || strings.Contains(warning, "init") {
			t.Errorf("%s, after a compaction: %q", host, warning)
		}
		wantSilence(t, at(10_000))
		wantParts(t, at(81_000), "81% full")
	}
}

func TestTheWarningComesBeforeClaudesEarlyCompaction(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("install", "claude", "--auto")
	for i, c := range []struct {
		variable string
		tokens   int
		want     string
	}{{"", 319_000, ""}, {"", 320_000, "80% full"}, {"", 790_000, ""}, {"", 850_000, "85% full"}, {"1000000", 320_000, ""}, {"100000", 90_000, "90% full"}} {
		p.Write(p.Outside("transcript"), fmt.Sprintf(transcriptForms["claude"].usage, c.tokens))
		got := afterTool(p.With("CLAUDE_CODE_AUTO_COMPACT_WINDOW="+c.variable), "claude", fmt.Sprint("s", i), `,"context_window":{"context_window_size":1000000}`)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestWithoutFiguresNothingIsSaid(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("install", "claude", "--auto")
	full := fmt.Sprintf(transcriptForms["claude"].usage, 99_000) + "\n"
	wantSilence(t, afterTool(p, "claude", "s", claudesWindow))
	for _, c := range []struct{ transcript, event string }{
		{full, ""},
		{full, `,"context_window":"large"`},
		{full, claudesWindow + `,"agent_id":"sub"`},
		{`{"isSidechain":true,` + full[1:], claudesWindow},
		{`{"message":{"usage":{"input_tokens":"many"}}}`, claudesWindow},
		{full + strings.Repeat(`{"type":"user"}`+"\n", 1<<17), claudesWindow}, // beyond the tail
	} {
		p.Write(p.Outside("transcript"), c.transcript)
		wantSilence(t, afterTool(p, "claude", "s", c.event))
	}
	p.Write(p.Outside("transcript"), full+`{"type":"assistant","message":{"usa`)
	wantParts(t, afterTool(p, "claude", "s", claudesWindow), "99% full")
	p.Check(syscall.Unlink(p.Outside("transcript")))
	p.Check(syscall.Mkfifo(p.Outside("transcript"), 0o600))
	wantSilence(t, afterTool(p, "claude", "other", claudesWindow))
}
