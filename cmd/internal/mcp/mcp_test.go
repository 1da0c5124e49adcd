package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/state"
)

// FuzzArguments holds that any call gets an answer, that the next one is served, and that nothing is written
// beside DEV_STATE.
func FuzzArguments(f *testing.F) {
	f.Add("note", `{"text":"a","kind":"rule","project":true,"session":"s"}`)
	f.Add("add", `{"id":"a","summary":"A","after":["a"]}`)
	f.Add("update", `{"goal":"g","next":""}`)
	f.Add("show", `{"receipt":"../r1"}`)
	f.Add("status", `{"full":`)
	f.Fuzz(func(t *testing.T, tool, arguments string) {
		dir := t.TempDir()
		server := Server{Target: ops.Target{Address: state.Address{WorkDir: dir, Here: true, Now: time.Now}, Getenv: func(string) string { return "" }}}
		name, _ := json.Marshal(tool)
		messages := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + "\n" +
			fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%s,"arguments":%s}}`, name, strings.ReplaceAll(arguments, "\n", " ")) + "\n" +
			`{"jsonrpc":"2.0","id":"last","method":"tools/list"}`
		var answers bytes.Buffer
		err := server.Serve(t.Context(), strings.NewReader(messages), &answers)
		if text := answers.String(); err != nil || !strings.Contains(text, `"id":"last","result"`) || strings.Contains(text, "internal error") {
			t.Errorf("%v:\n%.1000s", err, text)
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 1 || len(entries) == 1 && entries[0].Name() != "DEV_STATE" {
			t.Errorf("it wrote %v", entries)
		}
	})
}
