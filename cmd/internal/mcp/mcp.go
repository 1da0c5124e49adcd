// Package mcp serves a session's plan to a client of the Model Context Protocol. Each tool calls one
// operation, and answers in the words of package view.
//
// The server runs outside the host's sandbox and its shell rules. So no tool runs a command, reads a path that
// its caller names or edits the config, and nothing is written through a link.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/chat"
)

const instructions = `devstate keeps this conversation's plan and notes, and says which test results still hold. ` +
	`Call status after a compaction. No tool runs anything: evidence comes from "devstate verify -- CMD" in your own shell.`

// A Server serves the project in which it was started. It keeps no state between calls.
type Server struct {
	// Target has an id only if the command line gave one.
	Target  ops.Target
	Version string
}

// Serve answers until stdin closes.
func (s Server) Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	client := &stream{stdout: stdout}
	sound, toServer := io.Pipe()
	go client.pass(stdin, toServer)
	return s.withTools().Run(ctx, &sdk.IOTransport{Reader: sound, Writer: client})
}

// An inSession is the argument that every tool takes.
type inSession struct {
	Session string `json:"session,omitempty" jsonschema:"Only if devstate asks for it"`
}

func (a inSession) named() string { return a.Session }

func (inSession) needsSession() bool { return true }

// arguments are the decoded arguments of one tool. Their call method runs the tool.
type arguments interface {
	named() string
	needsSession() bool
	call(c call) (text string, err error)
}

// Whether a tool only reads the session.
const (
	reads  = true
	writes = false
)

func addTool[Arguments arguments](to *sdk.Server, s Server, name string, readOnly bool, description string) {
	tool := &sdk.Tool{
		Name: name, Description: description, InputSchema: schemaOf[Arguments](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly, OpenWorldHint: new(false)},
	}
	sdk.AddTool(to, tool, func(ctx context.Context, request *sdk.CallToolRequest, args Arguments) (result *sdk.CallToolResult, _ any, err error) {
		defer func() {
			if cause := recover(); cause != nil { // one call must not end the server
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		text, failed := s.answer(ctx, args, callerOf(request))
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}, nil, nil
	})
}

// schemaOf returns a tool's input schema. Each argument gets one type, since not every model's API takes a list of types.
func schemaOf[Arguments any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err) // our own types
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type = property.Types[len(property.Types)-1] // the first is null
			property.Types = nil
		}
	}
	return schema
}

func callerOf(request *sdk.CallToolRequest) host.Caller {
	caller := host.Caller{Meta: func(members []string) string { return textIn(request.Params.Meta, members) }}
	if client := request.ClientInfo(); client != nil {
		caller.ClientName = client.Name
	}
	return caller
}

// textIn returns the string at a path of member names in a JSON object, or "".
func textIn(object map[string]any, members []string) string {
	if inner, isObject := object[members[0]].(map[string]any); isObject && len(members) > 1 {
		return textIn(inner, members[1:])
	}
	text, _ := object[members[0]].(string)
	return text
}

func (s Server) answer(ctx context.Context, args arguments, caller host.Caller) (text string, failed bool) {
	target := s.Target
	target.ID = cmp.Or(args.named(), target.ID)
	w, err := ops.OpenForTool(target, caller)
	c := call{Workplace: w, ctx: ctx, style: view.Style{Dialect: host.LikelyDialect(), Now: target.Now()}}
	if w.Session != nil {
		c.style.Flags = []string{"--session", w.Session.ID()} // the agent's shell may name another
		c.style.Dialect = chat.DialectOf(w.Session.Address, c.style.Dialect)
	}
	if err == nil && args.needsSession() {
		_, err = w.CertainSession()
	}
	if err == nil {
		text, err = args.call(c)
	}
	if err == nil {
		return text, false
	}
	if text == "" {
		text = view.ToolRefusal(err, c.style)
	}
	return text, true
}
