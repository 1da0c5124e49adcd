package host

import (
	"cmp"
	"encoding/json"
	"io"
	"strconv"

	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

// request returns the user's words in a prompt, if there are any.
func (m message) request() []chat.Message {
	text := userWords(m.Prompt)
	if text == "" || m.Name != Prompt && m.Name != "BeforeAgent" {
		return nil
	}
	return []chat.Message{{Kind: words.Request, Text: text}}
}

// approved returns a plan that the user has approved. Without its text, it reads the plan's file.
func approved(text, path string) []chat.Message {
	const maxPlanBytes = 64 << 10
	if file, _ := openTranscript(path); file != nil {
		defer file.Close()
		stored, _ := io.ReadAll(io.LimitReader(file, maxPlanBytes))
		text = cmp.Or(text, string(stored))
	}
	if text+path == "" {
		return nil
	}
	return []chat.Message{{Kind: words.Plan, Text: text, Path: path}}
}

// An askedQuestion is an entry in the call of a tool by which the agent asks the user.
type askedQuestion struct{ ID, Question string }

// replies pairs the questions of such a call with their answers. Hosts file an answer under the question's text,
// its id or its position.
func (m message) replies(answers map[string]string) (said []chat.Message) {
	var input struct{ Questions []askedQuestion }
	_ = json.Unmarshal(m.ToolInput, &input)
	for position, asked := range input.Questions {
		if answer := cmp.Or(answers[asked.Question], answers[asked.ID], answers[strconv.Itoa(position)]); answer != "" {
			said = append(said, chat.Message{Kind: words.Answer, Text: asked.Question + " → " + answer})
		}
	}
	return said
}
