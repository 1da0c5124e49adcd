package host

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

func TestHowOpenCodesCallHasEnded(t *testing.T) {
	project := t.TempDir()
	for result, want := range map[string]string{
		`{"metadata":{"exit":0,"truncated":false},"output":"(no output)"}`:              `"" exit 0`,
		`{"metadata":{"exit":3,"truncated":false},"output":"err\n"}`:                    `"err\n" exit 3`,
		`{"metadata":{"exit":0,"truncated":true,"outputPath":"gone"},"output":"end\n"}`: `"end\n" exit 0 cut`,
		`{"metadata":{"exit":null,"truncated":false},"output":"ok\n"}`:                  `"ok\n" stopped`,
	} {
		m := message{Name: AfterTool, Cwd: project, Tool: "bash", Shell: "powershell", ToolResponse: []byte(result)}
		m.ToolInput = []byte(`{"command":"make","workdir":"src"}`)
		call := decoded(t, opencode(), m).Shell
		if got := describeEnd(call); got != want || call.Dir != filepath.Join(project, "src") || call.Dialect != receipt.WindowsPowerShell {
			t.Errorf("%s: got %s of %+v, want %s", result, got, call, want)
		}
	}
}

func TestWhatTheUserHasSaidOnOpenCode(t *testing.T) {
	for _, c := range []struct {
		event message
		want  chat.Message
	}{
		{message{Name: Prompt, Prompt: `"Say \"hi\" twice"`}, chat.Message{Kind: words.Request, Text: `Say "hi" twice`}},
		{message{Name: Prompt, Prompt: `"a" is not "b"`}, chat.Message{Kind: words.Request, Text: `"a" is not "b"`}},
		{message{
			Name: AfterTool, Tool: "question", ToolInput: []byte(`{"questions":[{"question":"Why?"},{"question":"Which?"}]}`),
			ToolResponse: []byte(`{"metadata":{"answers":[[],["CSV","JSON"]]}}`),
		}, chat.Message{Kind: words.Answer, Text: "Which? → CSV, JSON"}},
	} {
		if got := decoded(t, opencode(), c.event).Said; !slices.Equal(got, []chat.Message{c.want}) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}
