package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"example.com/devstate.git/cmd/internal/ops"
)

// warnOfFill asks the agent to save what a summary would lose, while it still can.
func (c call) warnOfFill() answer {
	e := c.event
	if !c.host.TellsFill || e.AgentID != "" || !c.session.OptedIn() {
		return answer{}
	}
	used, limit := fillOf(readTail(e.Transcript), windowSize(e.ContextWindow))
	limit = c.usableWindow(used, limit)
	if !ops.IsTimeToWarn(c.session, used, limit) {
		return answer{}
	}
	return tell(e, c.agent.FillWarning(int(100*used/limit), hasBegun(c.session)))
}

// usableWindow is smaller than the model's where the host compacts early. A context that has grown past that
// size shows that the host does not.
func (c call) usableWindow(used, limit int64) int64 {
	chosen, _ := strconv.ParseInt(os.Getenv(c.host.WindowVariable), 10, 32)
	if window := cmp.Or(chosen, c.host.UsualWindow); used < window {
		return min(limit, window)
	}
	return limit
}

// windowSize reads what Claude Code sends with a tool's event.
func windowSize(described json.RawMessage) int64 {
	var window struct {
		Size uint32 `json:"context_window_size"`
	}
	_ = json.Unmarshal(described, &window) // any other shape gives no size
	return int64(window.Size)
}

// A transcriptLine has what each host writes of its context.
type transcriptLine struct {
	Type, Subtype string
	// These are Claude Code's.
	IsSidechain bool
	Message     struct{ Usage tokenUsage }
	// This is Codex's.
	Payload struct {
		Info struct {
			Last   tokenUsage `json:"last_token_usage"`
			Window uint32     `json:"model_context_window"`
		}
	}
	// These are Qwen Code's.
	UsageMetadata     struct{ PromptTokenCount, CandidatesTokenCount uint32 }
	ContextWindowSize uint32
}

type tokenUsage struct {
	Input  uint32 `json:"input_tokens"`
	Output uint32 `json:"output_tokens"`
	// Claude Code counts these apart from the input.
	CacheWritten uint32 `json:"cache_creation_input_tokens"`
	CacheRead    uint32 `json:"cache_read_input_tokens"`
	Total        uint32 `json:"total_tokens"`
}

func (u tokenUsage) sum() int64 {
	return max(int64(u.Total), int64(u.Input)+int64(u.CacheWritten)+int64(u.CacheRead)+int64(u.Output))
}

// fillOf returns the last figures of a transcript, and zeros if a compaction has come since.
func fillOf(tail []byte, limitOfEvent int64) (used, limit int64) {
	for _, text := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
		var line transcriptLine
		if json.Unmarshal(text, &line) != nil || line.IsSidechain {
			continue
		}
		if line.Type == "compacted" || line.Subtype == "compact_boundary" || line.Subtype == "chat_compression" {
			return 0, 0
		}
		qwen := int64(line.UsageMetadata.PromptTokenCount) + int64(line.UsageMetadata.CandidatesTokenCount)
		used = max(line.Message.Usage.sum(), line.Payload.Info.Last.sum(), qwen)
		if used > 0 || line.Payload.Info.Window > 0 {
			return used, max(limitOfEvent, int64(line.Payload.Info.Window), int64(line.ContextWindowSize))
		}
	}
	return 0, 0
}
