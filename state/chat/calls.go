package chat

import (
	"os"
	"strconv"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
)

// A Call is a line with a check that an agent's host has given to a shell.
type Call struct {
	ID      string          `json:"id"`
	Line    string          `json:"line"`
	Dialect receipt.Dialect `json:"dialect,omitempty"`
	// Dir is the folder in which the line began, and StartedAt is when. The time is zero if it is not known.
	Dir       string    `json:"dir"`
	StartedAt time.Time `json:"started_at"`
	// Transcript is where the host may write how the call has ended.
	Transcript string `json:"transcript,omitempty"`
	// Before has the files as they were at the start, for the folder of each project that the line checks.
	Before map[string]receipt.Moment `json:"before,omitempty"`
}

// Read reads the call's line.
func (c Call) Read() *receipt.Line {
	return receipt.ReadLine(c.Line, receipt.Shell{Dialect: c.Dialect, Dir: c.Dir, Getenv: os.Getenv, IsCheck: IsCheck})
}

// Calls remembers a chat's calls from the hook before each to the hook after. It lies in the user's state
// folder, since a line may check any project.
type Calls struct{ open, ended store.Facts }

// CallsOf returns the calls of the chat at an address.
func CallsOf(address state.Address) (Calls, error) {
	s := store.Store{Disk: lock.OS(), Now: address.Clock()}
	return Calls{s.UserFacts(address.ID, "calls"), s.UserFacts(address.ID, "ended")}, input.ValidateSessionID(address.ID)
}

// Begin remembers a call, with its line masked.
func (c Calls) Begin(call Call) error {
	// A host without ids for its calls has the same id for each call of one line.
	for _, hasFailed := range []bool{false, true} {
		_ = c.ended.Remove(store.EndedCalls, call.ID, strconv.FormatBool(hasFailed))
	}
	call.Line = receipt.Mask(call.Line)
	return c.open.Put(call, store.Calls, call.ID)
}

// shellTopic is for the dialect of the chat's latest call.
const shellTopic store.Topic = "shell"

// NoteDialect remembers which shell the agent has used last.
func (c Calls) NoteDialect(dialect receipt.Dialect) error { return c.open.Put(dialect, shellTopic) }

// DialectOf returns the shell that a chat's agent has used last, or else the one that is assumed.
func DialectOf(address state.Address, assumed receipt.Dialect) receipt.Dialect {
	calls, err := CallsOf(address)
	if err != nil {
		return assumed
	}
	return append(store.Recall[receipt.Dialect](calls.open, shellTopic), assumed)[0]
}

// Open returns the calls that have begun and not ended. With an id, it returns that call alone.
func (c Calls) Open(id ...string) []Call { return store.Recall[Call](c.open, store.Calls, id...) }

// End forgets a call. It reports false if another hook has been told of the same end already.
func (c Calls) End(id string, hasFailed bool) (isFirst bool) {
	isFirst, err := c.ended.PutFirst(store.EndedCalls, id, strconv.FormatBool(hasFailed))
	_ = c.open.Remove(store.Calls, id)
	return isFirst || err != nil // a run had better be recorded twice than never
}
