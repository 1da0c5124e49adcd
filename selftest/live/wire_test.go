//go:build live && linux

package live_test

import (
	"encoding/json"
	"fmt"
)

// A reply is one turn of the model: a tool call if tool is set, and otherwise text.
type reply struct {
	text      string
	tool      string
	namespace string // of the tool, on Codex
	arguments string // a JSON object, or for a freeform tool its input
	freeform  bool
	tokens    int // the size of the prompt to report; a large one makes the host compact
}

// A wire spells a reply as the events of a stream, and as one whole body where a host may ask for that.
type wire func(r reply, serial int) (events []string, whole string)

func quoted(s string) string {
	encoded, _ := json.Marshal(s) // a string always encodes
	return string(encoded)
}

func namedEvent(name, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}", name, name, fields)
}

func responsesWire(r reply, serial int) ([]string, string) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"m%d","content":[{"type":"output_text","text":%s}]}`, serial, quoted(r.text))
	switch {
	case r.freeform:
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"c%d","name":%q,"input":%s}`, serial, r.tool, quoted(r.arguments))
	case r.tool != "":
		item = fmt.Sprintf(`{"type":"function_call","call_id":"c%d","namespace":%q,"name":%q,"arguments":%s}`, serial, r.namespace, r.tool, quoted(r.arguments))
	}
	response := fmt.Sprintf(`{"id":"r%d","usage":{"input_tokens":%d,"output_tokens":1,"total_tokens":%d}}`, serial, r.tokens, r.tokens+1)
	return []string{
		namedEvent("response.created", `,"response":`+response),
		namedEvent("response.output_item.done", `,"item":`+item),
		namedEvent("response.completed", `,"response":`+response),
	}, ""
}

func messagesWire(r reply, serial int) ([]string, string) {
	opening, stop := `{"type":"text","text":""}`, "end_turn"
	delta := fmt.Sprintf(`{"type":"text_delta","text":%s}`, quoted(r.text))
	if r.tool != "" {
		opening, stop = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, serial, r.tool), "tool_use"
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, quoted(r.arguments))
	}
	head := fmt.Sprintf(`"id":"msg_%d","type":"message","role":"assistant","model":"mock","usage":{"input_tokens":%d,"output_tokens":1}`, serial, r.tokens)
	return []string{
		namedEvent("message_start", `,"message":{`+head+`,"content":[]}`),
		namedEvent("content_block_start", `,"index":0,"content_block":`+opening),
		namedEvent("content_block_delta", `,"index":0,"delta":`+delta),
		namedEvent("content_block_stop", `,"index":0`),
		namedEvent("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)),
		namedEvent("message_stop", ""),
	}, fmt.Sprintf(`{%s,"stop_reason":"end_turn","content":[{"type":"text","text":%s}]}`, head, quoted(r.text))
}

func geminiWire(r reply, _ int) ([]string, string) {
	part := fmt.Sprintf(`{"text":%s}`, quoted(r.text))
	if r.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, r.tool, r.arguments)
	}
	usage := fmt.Sprintf(`{"promptTokenCount":%d,"candidatesTokenCount":1,"totalTokenCount":%d}`, r.tokens, r.tokens+1)
	whole := fmt.Sprintf(`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[%s]}}],"usageMetadata":%s}`, part, usage)
	return []string{"data: " + whole}, whole
}

func chatWire(r reply, serial int) ([]string, string) {
	message, stop := fmt.Sprintf(`{"role":"assistant","content":%s}`, quoted(r.text)), "stop"
	if r.tool != "" {
		call := fmt.Sprintf(`{"index":0,"id":"c%d","type":"function","function":{"name":%q,"arguments":%s}}`, serial, r.tool, quoted(r.arguments))
		message, stop = `{"role":"assistant","tool_calls":[`+call+`]}`, "tool_calls"
	}
	head := fmt.Sprintf(`"id":"r%d","model":"mock","created":1`, serial)
	usage := fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":1,"total_tokens":%d}`, r.tokens, r.tokens+1)
	return []string{
		fmt.Sprintf(`data: {%s,"choices":[{"index":0,"delta":%s}]}`, head, message),
		fmt.Sprintf(`data: {%s,%s,"choices":[{"index":0,"delta":{},"finish_reason":%q}]}`, head, usage, stop),
		"data: [DONE]",
	}, fmt.Sprintf(`{%s,%s,"choices":[{"index":0,"message":%s,"finish_reason":%q}]}`, head, usage, message, stop)
}
