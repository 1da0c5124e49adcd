//go:build live && linux

package live_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	subtaskPrompt = "SUBTASK-PROMPT"
	summaryMark   = "SUMMARY-OF-EARLIER-WORK"
	usualTokens   = 9000
)

// A purpose says on whose behalf the host asks the model.
type purpose string

const (
	forAgent    purpose = "agent"
	forSubagent purpose = "subagent"
	forSummary  purpose = "summary"
	forHost     purpose = "host" // titles and other chores
)

var asksForSummary = regexp.MustCompile(`(?i)checkpoint compaction|detailed summary of|state_snapshot>|summarize the following conversation|anchored summary`)

// A request is what the model was shown.
type request struct {
	purpose purpose
	text    string // every string in the body, one to a line
}

// A step makes the model's next reply, from what it was shown.
type step func(shown string) reply

// A model is an HTTP handler that follows a script for the agent and one for its sub-agent, and then says "done".
type model struct {
	t         *testing.T
	wire      wire
	shellTool string
	logDir    string

	mu       sync.Mutex
	scripts  map[purpose][]step
	requests []request
	serial   int
	tokens   int
}

type requestBody struct {
	Stream   bool
	Tools    json.RawMessage
	Input    []json.RawMessage
	Messages []json.RawMessage
	Contents []json.RawMessage
}

type turn struct {
	Role, Type string
	Tools      json.RawMessage
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body requestBody
	raw, err := io.ReadAll(r.Body)
	if err != nil || json.Unmarshal(raw, &body) != nil {
		http.NotFound(w, r)
		return
	}
	events, whole := []string(nil), `{"input_tokens":100,"totalTokens":100}`
	if !strings.HasSuffix(r.URL.Path, "count_tokens") && !strings.HasSuffix(r.URL.Path, "countTokens") {
		events, whole = m.answer(request{m.purposeOf(body), stringsIn(raw)})
	}
	w.Header().Set("Content-Type", "application/json")
	if body.Stream || strings.HasSuffix(r.URL.Path, "streamGenerateContent") {
		w.Header().Set("Content-Type", "text/event-stream")
		whole = strings.Join(events, "\n\n") + "\n\n"
	}
	_, _ = io.WriteString(w, whole) // a host that is exiting may hang up
}

func (m *model) answer(asked request) ([]string, string) {
	m.mu.Lock()
	m.serial++
	serial := m.serial
	m.requests = append(m.requests, asked)
	next := func(string) reply { return reply{text: "done"} }
	if script := m.scripts[asked.purpose]; len(script) > 0 {
		next, m.scripts[asked.purpose] = script[0], script[1:]
	}
	m.mu.Unlock()

	name := fmt.Sprintf("%03d-%s.txt", serial, asked.purpose)
	if err := os.WriteFile(filepath.Join(m.logDir, name), []byte(asked.text), 0o600); err != nil {
		m.t.Error(err)
	}
	r := next(asked.text) // unlocked, because a step may wait for the other script

	m.mu.Lock()
	defer m.mu.Unlock()
	if asked.purpose == forSummary {
		// It reports the size of the history it was given, or hosts find that it saved nothing.
		r = reply{text: "<summary><state_snapshot>" + summaryMark + "</state_snapshot></summary>", tokens: m.tokens}
	}
	r.tokens = cmp.Or(r.tokens, usualTokens)
	if asked.purpose != forHost {
		m.tokens = r.tokens
	}
	return m.wire(r, serial)
}

func (m *model) purposeOf(body requestBody) purpose {
	tools, last, delegated, asksForTitle := stringsIn(body.Tools), "", false, false
	for _, raw := range slices.Concat(body.Input, body.Messages, body.Contents) {
		var t turn
		if json.Unmarshal(raw, &t) != nil || t.Role == "system" {
			continue
		}
		tools += stringsIn(t.Tools)
		last = stringsIn(raw)
		asksForTitle = asksForTitle || strings.Contains(last, "single-line task title")
		if t.Role == "user" || t.Type == "agent_message" {
			delegated = delegated || strings.Contains(last, subtaskPrompt)
		}
	}
	switch {
	case asksForSummary.MatchString(last) && !strings.Contains(last, summaryMark):
		return forSummary
	case !strings.Contains(tools, "name\n"+m.shellTool+"\n"), asksForTitle:
		return forHost
	case delegated:
		return forSubagent
	}
	return forAgent
}

// follow sets a script.
func (m *model) follow(p purpose, script ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[p] = script
}

// takeRequests returns the requests since it was last called.
func (m *model) takeRequests() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	m.requests = nil
	return requests
}

func stringsIn(raw json.RawMessage) string {
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(raw))
	for {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		if s, ok := token.(string); ok {
			text.WriteString(s + "\n")
		}
	}
}
