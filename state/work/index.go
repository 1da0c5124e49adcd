package work

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// indexName is the file in the project's home that spares a reader the loading of every session. It is a cache:
// an entry counts only while its session's state has the same size and time.
const indexName = "chats.json"

// A Chat is what the index has of one session.
type Chat struct {
	ID    string `json:"id"`
	Stamp string `json:"stamp"`
	// BeganAt is zero for a session that was begun by hand, or cannot be read.
	BeganAt   time.Time `json:"began_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// OpenedOn is the commit at its first prompt. Follows has the chats that it was cleared from or has adopted.
	OpenedOn string          `json:"opened_on,omitempty"`
	Follows  []string        `json:"follows,omitempty"`
	Presence *model.Presence `json:"presence,omitempty"`
	Marks    []model.Mark    `json:"marks,omitempty"`
}

func summarize(d *model.Document) Chat {
	if !d.IsHandsFree() {
		return Chat{}
	}
	follows := []string{d.Opening.Follows}
	if d.Origin != nil {
		follows = append(follows, d.Origin.SessionID)
	}
	return Chat{
		BeganAt: d.Opening.At, UpdatedAt: d.UpdatedAt, OpenedOn: d.Opening.GitHead,
		Follows: model.Distinct(follows), Presence: d.Presence, Marks: d.Marks(),
	}
}

// An Index has every session of a project. Several sessions can share one, and with it Git's answers.
type Index struct {
	project *state.Project
	branch  string
	chats   []Chat
	// isOutdated means that the stored index lacks something.
	isOutdated bool
	documents  map[string]*model.Document
	reached    map[string]bool
	dirty      func() ([]string, error)
}

// ReadIndex reads the index, and loads the sessions that have changed since it was saved.
func ReadIndex(ctx context.Context, p *state.Project) *Index {
	x := &Index{
		project: p, branch: git.Branch(ctx, p.Dir()), documents: map[string]*model.Document{}, reached: map[string]bool{},
		dirty: sync.OnceValues(func() ([]string, error) { return git.Dirty(ctx, p.Dir(), nil) }),
	}
	var stored []Chat
	if data, err := lock.ReadFile(p.Place.HomeFile(indexName)); err != nil || json.Unmarshal(data, &stored) != nil {
		stored = nil
	}
	known := map[string]Chat{}
	for _, c := range stored {
		known[c.ID] = c
	}
	stamps := stampsOf(p.Place)
	for _, id := range slices.Sorted(maps.Keys(stamps)) {
		c := known[id]
		if c.Stamp != stamps[id] {
			c = summarize(x.Document(id))
			c.ID, c.Stamp = id, stamps[id]
			x.isOutdated = true
		}
		x.chats = append(x.chats, c)
	}
	return x
}

// stampsOf returns the size and the time of each session's state, in whichever folders it has one.
func stampsOf(p place.Project) map[string]string {
	stamps := map[string]string{}
	for _, dir := range p.SessionsDirs() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := os.Stat(filepath.Join(dir, entry.Name(), place.CurrentName)); err == nil && input.IsID(entry.Name()) {
				stamps[entry.Name()] += strconv.FormatInt(info.Size(), 36) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 36)
			}
		}
	}
	return stamps
}

// Save stores the index, for the readers to come. A failure costs only speed.
func (x *Index) Save() {
	if x.isOutdated && x.project.Place.Register() == nil {
		_ = lock.OS().Swap(x.project.Place.HomeFile(indexName), schemas.JSON(x.chats, ""))
	}
}

// Document returns a session's state. It is empty if the session can be neither read nor rebuilt.
func (x *Index) Document(id string) *model.Document {
	if x.documents[id] == nil {
		x.documents[id] = &model.Document{}
		if d, err := x.project.Session(id).Store.Salvage(); err == nil {
			x.documents[id] = d
		}
	}
	return x.documents[id]
}

// Latest returns the hands-free chat that was last at work on the branch that is checked out. If there is none, it
// returns the chat from whose files the branch has been made, or "".
func (x *Index) Latest(ctx context.Context) string {
	id := x.latest(func(at *model.Presence) bool { return at == nil || at.Branch == x.branch })
	if id != "" || !slices.ContainsFunc(x.chats, func(c Chat) bool { return c.Presence != nil }) {
		return id
	}
	head, base := git.Head(ctx, x.project.Dir()), git.ForkPoint(ctx, x.project.Dir())
	return x.latest(func(at *model.Presence) bool {
		return at != nil && at.GitHead != "" && (at.GitHead == head || at.HasUncommitted && at.GitHead == base)
	})
}

func (x *Index) latest(wasHere func(*model.Presence) bool) (id string) {
	var at time.Time
	for _, c := range x.chats {
		if !c.BeganAt.IsZero() && wasHere(c.Presence) && c.UpdatedAt.After(at) {
			id, at = c.ID, c.UpdatedAt
		}
	}
	return id
}
