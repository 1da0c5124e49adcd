package mcp

import (
	"cmp"
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// withTools has few words, since every request to the model pays for them.
func (s Server) withTools() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: host.ServerName, Version: s.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	addTool[status](server, s, "status", reads, "The goal, the plan, and which checks still hold on the files as they are now.")
	addTool[add](server, s, "add", writes, "Add an item to the plan, or reword it.")
	addTool[start](server, s, "start", writes, "Make an item the active one, or delegate it.")
	addTool[done](server, s, "done", writes, "End an item. Refused, with the command to run, unless its checks are FRESH.")
	addTool[block](server, s, "block", writes, "Block an item on an open question.")
	addTool[note](server, s, "note", writes, "Keep what a summary would lose: the user's rules word for word, decisions, dead ends.")
	addTool[notes](server, s, "notes", reads, "Search the notes of the project and of every session.")
	addTool[update](server, s, "update", writes, "Set the next action, the goal or the phase. An empty text clears one.")
	addTool[check](server, s, "check", reads, "Succeeds only if every check that counts is FRESH. It runs nothing.")
	addTool[show](server, s, "show", reads, "A recorded run, with the end of its output.")
	return server
}

// A call is one use of a tool.
type call struct {
	ops.Workplace
	style view.Style
}

// write makes a write to the caller's session, which must exist.
func (c call) write(operation func(*state.Session) (ops.Written, error)) (string, error) {
	s, err := c.CertainSession()
	if err != nil {
		return "", err
	}
	written, err := operation(s)
	if err != nil {
		return "", err
	}
	return view.Outcome(written.Value), nil
}

// writeOrBegin creates the session if need be, since a client without a shell cannot run init.
func (c call) writeOrBegin(ctx context.Context, operation func(*state.Session) (ops.Written, error)) (string, error) {
	text, err := c.write(operation)
	if !fault.IsAbsent(err) {
		return text, err
	}
	created, err := ops.Init(ctx, c.Session, state.Settings{})
	if err != nil {
		return "", err
	}
	text, err = c.write(operation)
	if err != nil {
		text = view.ToolRefusal(err, c.style) + "\n"
	}
	return view.WithGuidance(view.Created(created.Value, c.Session.Project())+text, c.Session.Guidance(ctx), c.style), err
}

type status struct {
	Compact bool `json:"compact,omitempty" jsonschema:"At most 4,096 bytes; the default"`
	Full    bool `json:"full,omitempty" jsonschema:"Leave nothing out"`
	inSession
}

func (a status) call(ctx context.Context, c call) (string, error) {
	s, err := c.CertainSession()
	if err != nil {
		return "", err
	}
	assessed, err := ops.Status(ctx, s, false)
	switch {
	case fault.IsAbsent(err):
		return view.WithGuidance(view.ToolRefusal(err, c.style)+"\n", s.Guidance(ctx), c.style), err
	case err != nil:
		return "", err
	case a.Full:
		return view.Status(assessed.Value, c.style, true), nil
	}
	return view.Compact(assessed.Value, c.style, view.CompactLimit), nil
}

type add struct {
	ID      string   `json:"id" jsonschema:"A short name: letters, digits, dots, hyphens"`
	Summary string   `json:"summary"`
	After   []string `json:"after,omitempty" jsonschema:"The items that must be done first"`
	inSession
}

func (a add) call(ctx context.Context, c call) (string, error) {
	return c.writeOrBegin(ctx, func(s *state.Session) (ops.Written, error) {
		return ops.Add(ctx, s, state.AddRequest{ID: a.ID, Summary: a.Summary, After: a.After})
	})
}

type start struct {
	ID   string  `json:"id"`
	By   string  `json:"by,omitempty" jsonschema:"Who it is delegated to"`
	Next *string `json:"next,omitempty" jsonschema:"The next action"`
	inSession
}

func (a start) call(ctx context.Context, c call) (string, error) {
	return c.write(func(s *state.Session) (ops.Written, error) {
		return ops.Start(ctx, s, ops.StartRequest{ID: a.ID, By: a.By, Next: a.Next})
	})
}

type done struct {
	ID         string  `json:"id"`
	Unverified *string `json:"unverified,omitempty" jsonschema:"Why it ends without evidence; reviewers see this"`
	Next       *string `json:"next,omitempty" jsonschema:"The next action"`
	inSession
}

func (a done) call(ctx context.Context, c call) (string, error) {
	return c.write(func(s *state.Session) (ops.Written, error) {
		return ops.Done(ctx, s, ops.DoneRequest{ID: a.ID, Unverified: a.Unverified, Next: a.Next})
	})
}

type block struct {
	ID    string `json:"id"`
	Why   string `json:"why"`
	Until string `json:"until,omitempty" jsonschema:"What would unblock it"`
	inSession
}

func (a block) call(ctx context.Context, c call) (string, error) {
	return c.write(func(s *state.Session) (ops.Written, error) {
		return ops.Block(ctx, s, ops.BlockRequest{ID: a.ID, Why: a.Why, Until: a.Until})
	})
}

type note struct {
	Text    string `json:"text"`
	Kind    string `json:"kind,omitempty" jsonschema:"rule, decision or dead-end"`
	Project bool   `json:"project,omitempty" jsonschema:"Keep it in the repository, for every later session"`
	inSession
}

func (a note) call(ctx context.Context, c call) (string, error) {
	request := state.NoteRequest{Kind: cmp.Or(state.NoteKind(a.Kind), state.Plain), Text: a.Text}
	if !a.Project {
		return c.writeOrBegin(ctx, func(s *state.Session) (ops.Written, error) { return ops.Note(ctx, s, request) })
	}
	written, err := ops.NoteInProject(ctx, c.Workplace, request)
	if err != nil {
		return "", err
	}
	return view.Outcome(written.Value), nil
}

type notes struct {
	Words string `json:"words,omitempty" jsonschema:"All must occur"`
	inSession
}

func (a notes) call(ctx context.Context, c call) (string, error) {
	found := ops.Notes(ctx, c.Workplace, []string{a.Words})
	return view.FewNotes(found.Value, found.Diagnostics, c.style), nil
}

type update struct {
	Next  *string `json:"next,omitempty" jsonschema:"What to do next, for one who remembers nothing"`
	Goal  *string `json:"goal,omitempty"`
	Phase *string `json:"phase,omitempty"`
	inSession
}

func (a update) call(ctx context.Context, c call) (string, error) {
	if cmp.Or(a.Next, a.Goal, a.Phase) == nil {
		return "", fault.Misuse("give next, goal or phase")
	}
	return c.writeOrBegin(ctx, func(s *state.Session) (ops.Written, error) {
		return ops.Update(ctx, s, state.Settings{NextAction: a.Next, Goal: a.Goal, Phase: a.Phase})
	})
}

type check struct {
	Strict bool `json:"strict,omitempty" jsonschema:"Also want every item done, and none unverified"`
	inSession
}

// errClosed marks the answer as an error, so that no client takes a closed gate for a success.
var errClosed = errors.New("the gate is closed")

func (a check) call(ctx context.Context, c call) (string, error) {
	s, err := c.CertainSession()
	if err != nil {
		return "", err
	}
	gate, err := ops.Check(ctx, s, ops.CheckRequest{Strict: a.Strict})
	if err != nil {
		return "", err
	}
	_, text := view.Gate(gate, c.style)
	if !gate.Value.Open() {
		return text, errClosed
	}
	return text, nil
}

type show struct {
	Receipt string `json:"receipt,omitempty" jsonschema:"Such as r7, or a check's id; the latest by default"`
	inSession
}

func (a show) call(_ context.Context, c call) (string, error) {
	s, err := c.CertainSession()
	if err != nil {
		return "", err
	}
	run, err := ops.Show(s, a.Receipt)
	if err != nil {
		return "", err
	}
	return view.EndOfRun(*run.Value, c.style), nil
}
