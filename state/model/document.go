// Package model is a session's document and the transitions on it. It is pure: it reads no
// clock, disk or environment, and it never judges evidence.
//
// The JSON tags define the current format, so a new field is named only here and in the state's schema. Keys that
// DEV_STATE 1.1 also has keep its spelling.
package model

import (
	"slices"
	"strconv"
	"time"
)

// A Document is the whole state of a session.
type Document struct {
	Position
	Content
}

// A Position identifies the commit that wrote a document. Only the store sets it.
type Position struct {
	// Generation counts changes. It is the number that results report, and that a write can expect.
	Generation int `json:"generation"`
	// Revision counts commits. The start of a run is a commit, but does not raise the generation.
	Revision int `json:"revision"`
	// HistoryFrom is where the last checkpoint starts in the history.
	HistoryFrom int64 `json:"history_from,omitempty"`
	// HistoryBytes is the committed length of the history.
	HistoryBytes int64     `json:"history_bytes"`
	UpdatedAt    time.Time `json:"updated_at"`
}

// Content is the part of a document that a transition may change.
type Content struct {
	Identity
	Goal string `json:"goal,omitempty"`
	Focus
	// NextSet is when the next action was set, in a hands-free session.
	NextSet     *Milestone         `json:"next_action_set,omitempty"`
	Counters    Counters           `json:"counters"`
	Items       List[Item]         `json:"items,omitempty"`
	Notes       List[Note]         `json:"notes,omitempty"`
	Questions   List[Question]     `json:"unresolved,omitempty"`
	Authorities List[ObservedFile] `json:"authority_refs,omitempty"`
	Checks      List[Check]        `json:"checks,omitempty"`
	Effects     List[Effect]       `json:"once,omitempty"`
	Opening     *Opening           `json:"opening,omitempty"`
	Steering    List[Variable]     `json:"steering,omitempty"`
	Todos       []MirroredTodo     `json:"todos,omitempty"`
	Bookmark    *Bookmark          `json:"reflog_bookmark,omitempty"`
	Presence    *Presence          `json:"presence,omitempty"`
	Ledger      List[Entry]        `json:"ledger,omitempty"`
	Comparisons List[Comparison]   `json:"comparisons,omitempty"`
	Proofs      []Proof            `json:"proofs,omitempty"`
}

// An Identity says whose session this is, and where it came from.
type Identity struct {
	SessionID string    `json:"task_id"`
	CreatedAt time.Time `json:"created_at"`
	Owner     Owner     `json:"owner_context"`
	// Roots are the artifact roots that lie outside the project.
	Roots  []string `json:"artifact_roots,omitempty"`
	Origin *Origin  `json:"origin,omitempty"`
}

// An Owner binds a document to its caller and its folder.
type Owner struct {
	Host        string `json:"host,omitempty"`
	Environment string `json:"environment,omitempty"`
	ContextKey  string `json:"context_key,omitempty"`
	// Folder is a hash of the path of the session's folder.
	Folder string `json:"root_fingerprint"`
	// Binding is a hash of the project's identity and the session's id. Unlike Folder, it outlasts a rename.
	Binding string `json:"project_fingerprint,omitempty"`
	// Project is the project's path, set only under --root. It is relative to the session's folder if that lies inside.
	Project string `json:"project,omitempty"`
}

// An Origin is the session that this one was adopted from.
type Origin struct {
	SessionID  string    `json:"task_id"`
	Generation int       `json:"generation"`
	AdoptedAt  time.Time `json:"adopted_at"`
	Legacy     bool      `json:"dev_state_1_1,omitempty"`
}

// A Focus is what the session is working on.
type Focus struct {
	Phase      string `json:"phase,omitempty"`
	ActiveItem string `json:"active_item_id,omitempty"`
	NextAction string `json:"next_action,omitempty"`
	// NextFor is the item whose end clears NextAction.
	NextFor string `json:"next_action_for,omitempty"`
}

// Counters hold the last number used for each kind of id. They only rise, so that the history never reuses an id.
type Counters struct {
	Checks    int `json:"checks,omitempty"`
	Receipts  int `json:"receipts,omitempty"`
	Notes     int `json:"notes,omitempty"`
	Questions int `json:"questions,omitempty"`
	Todos     int `json:"todos,omitempty"`
}

func nextID(prefix string, counter *int) string {
	*counter++
	return prefix + strconv.Itoa(*counter)
}

// NextReceiptID allocates a receipt id.
func (d *Document) NextReceiptID() string { return nextID("r", &d.Counters.Receipts) }

// Blank reports whether the session has no goal, focus or records.
func (d *Document) Blank() bool {
	records := len(d.Items) + len(d.Notes) + len(d.Questions) + len(d.Authorities) + len(d.Checks) + len(d.Effects)
	return d.Goal == "" && d.Focus == Focus{} && records == 0
}

// ObservedFiles returns the authorities and every item's files.
func (d *Document) ObservedFiles() []*ObservedFile {
	var files []*ObservedFile
	for i := range d.Authorities {
		files = append(files, &d.Authorities[i])
	}
	for _, it := range d.Items {
		for i := range it.Files {
			files = append(files, &it.Files[i])
		}
	}
	return files
}

// RunRefs returns every reference to a run that the document holds.
func (d *Document) RunRefs() []*RunRef {
	var refs []*RunRef
	for _, track := range d.Tracks() {
		refs = append(refs, track.RunRefs()...)
	}
	for _, entry := range d.Ledger {
		if entry.Track != nil {
			refs = append(refs, entry.Track.Run)
		}
	}
	for _, e := range d.Effects {
		refs = append(refs, e.Run)
	}
	for _, f := range d.ObservedFiles() {
		refs = append(refs, f.Run)
	}
	return slices.DeleteFunc(refs, func(ref *RunRef) bool { return ref == nil })
}
