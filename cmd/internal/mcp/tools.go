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
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/review"
)

// withTools returns the server with its tools. The descriptions are short, since every request to the model includes them.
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
	ctx   context.Context
	style view.Style
}

// wrote words the outcome of a write. A write that has created the session also tells the project's rules.
func (c call) wrote(outcome *state.Outcome, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case outcome.Created:
		text := "created session " + c.Session.ID() + "\n" + view.Created(outcome, c.Project.Dir())
		return view.WithGuidance(text, judge.ReadGuidance(c.ctx, c.Session), c.style), nil
	}
	return view.Outcome(outcome), nil
}

type status struct {
	Compact bool `json:"compact,omitempty" jsonschema:"At most 4,096 bytes; the default"`
	Full    bool `json:"full,omitempty" jsonschema:"Leave nothing out"`
	inSession
}

func (a status) call(c call) (string, error) {
	assessed, err := judge.Status(c.ctx, c.Session, false)
	switch {
	case fault.IsAbsent(err):
		return view.WithGuidance(view.ToolRefusal(err, c.style)+"\n", judge.ReadGuidance(c.ctx, c.Session), c.style), err
	case err != nil:
		return "", err
	case a.Full:
		return view.Status(assessed, c.style, true), nil
	}
	return view.Compact(assessed, c.style, view.CompactLimit), nil
}

type add struct {
	ID      string   `json:"id" jsonschema:"A short name: letters, digits, dots, hyphens"`
	Summary string   `json:"summary"`
	After   []string `json:"after,omitempty" jsonschema:"The items that must be done first"`
	inSession
}

func (a add) call(c call) (string, error) {
	return c.wrote(plan.Add(c.ctx, c.Session, plan.AddRequest{ID: a.ID, Summary: a.Summary, After: a.After}))
}

type start struct {
	ID   string  `json:"id"`
	By   string  `json:"by,omitempty" jsonschema:"Who it is delegated to"`
	Next *string `json:"next,omitempty" jsonschema:"The next action"`
	inSession
}

func (a start) call(c call) (string, error) {
	return c.wrote(plan.Start(c.ctx, c.Session, a.ID, a.By, a.Next))
}

type done struct {
	ID         string  `json:"id"`
	Unverified *string `json:"unverified,omitempty" jsonschema:"Why it ends without evidence; reviewers see this"`
	Next       *string `json:"next,omitempty" jsonschema:"The next action"`
	inSession
}

func (a done) call(c call) (string, error) {
	outcome, met, err := plan.Done(c.ctx, c.Session, a.ID, a.Unverified, a.Next)
	if err != nil {
		return "", err
	}
	return view.Outcome(outcome, met...), nil
}

type block struct {
	ID    string `json:"id"`
	Why   string `json:"why"`
	Until string `json:"until,omitempty" jsonschema:"What would unblock it"`
	inSession
}

func (a block) call(c call) (string, error) {
	return c.wrote(plan.Block(c.ctx, c.Session, a.ID, a.Why, a.Until))
}

type note struct {
	Text    string `json:"text"`
	Kind    string `json:"kind,omitempty" jsonschema:"rule, decision or dead-end"`
	Project bool   `json:"project,omitempty" jsonschema:"Keep it in the repository, for every later session"`
	inSession
}

func (a note) call(c call) (string, error) {
	request := plan.NoteRequest{Kind: cmp.Or(model.NoteKind(a.Kind), model.Plain), Text: a.Text}
	if a.Project {
		return c.wrote(plan.ProjectNote(c.ctx, c.Project, request))
	}
	return c.wrote(plan.Note(c.ctx, c.Session, request))
}

func (a note) needsSession() bool { return !a.Project }

type notes struct {
	Words string `json:"words,omitempty" jsonschema:"All must occur"`
	inSession
}

func (a notes) call(c call) (string, error) {
	found, problems := review.FindNotes(c.ctx, c.Project, []string{a.Words})
	return view.FewNotes(found, problems, c.style), nil
}

func (notes) needsSession() bool { return false }

type update struct {
	Next  *string `json:"next,omitempty" jsonschema:"What to do next, for one who remembers nothing"`
	Goal  *string `json:"goal,omitempty"`
	Phase *string `json:"phase,omitempty"`
	inSession
}

func (a update) call(c call) (string, error) {
	if cmp.Or(a.Next, a.Goal, a.Phase) == nil {
		return "", fault.Misuse("give next, goal or phase")
	}
	return c.wrote(plan.Update(c.ctx, c.Session, plan.Settings{NextAction: a.Next, Goal: a.Goal, Phase: a.Phase}))
}

type check struct {
	Strict bool `json:"strict,omitempty" jsonschema:"Also want every item done, and none unverified"`
	inSession
}

// errClosed marks the answer as an error, so that no client takes a closed gate for a success.
var errClosed = errors.New("the gate is closed")

func (a check) call(c call) (string, error) {
	checked, err := judge.CheckGate(c.ctx, c.Session, judge.GateRequest{Strict: a.Strict})
	if err != nil {
		return "", err
	}
	if !checked.Gate.Open() {
		err = errClosed
	}
	return view.Checked(checked, c.style), err
}

type show struct {
	Receipt string `json:"receipt,omitempty" jsonschema:"Such as r7, or a check's id; the latest by default"`
	inSession
}

func (a show) call(c call) (string, error) {
	shown, err := review.Show(c.Session, a.Receipt)
	if err != nil {
		return "", err
	}
	return view.EndOfRun(*shown, c.style), nil
}
