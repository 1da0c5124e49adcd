package state

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
)

// format is the version of current.json and history.jsonl.
const format = 1

// Progress is what was declared of an item.
type Progress string

// The kinds of progress.
const (
	NotStarted Progress = "NOT_STARTED"
	InProgress Progress = "IN_PROGRESS"
	Blocked    Progress = "BLOCKED"
	Done       Progress = "DONE"
)

// A Basis is what a claim rests on. Only the first two can be declared.
type Basis string

// The bases.
const (
	Unverified      Basis = "UNVERIFIED"
	Declared        Basis = "AI_DECLARED"
	MachineObserved Basis = "MACHINE_OBSERVED"
	MachineVerified Basis = "MACHINE_VERIFIED"
)

// A NoteKind says how a note is shown.
type NoteKind string

// The kinds of note.
const (
	Plain    NoteKind = "note"
	Rule     NoteKind = "rule"
	Decision NoteKind = "decision"
	DeadEnd  NoteKind = "dead-end"
)

// A Note keeps what a summary would lose.
type Note struct {
	ID   string   `json:"note_id"`
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// A Question is open, and may block items.
type Question struct {
	ID      string   `json:"unresolved_id"`
	Summary string   `json:"summary"`
	ItemIDs []string `json:"affects_item_ids,omitempty"`
	Until   string   `json:"unlock_condition,omitempty"`
}

// An Origin is the session that this one was adopted from.
type Origin struct {
	SessionID  string    `json:"task_id"`
	Generation int       `json:"generation"`
	AdoptedAt  time.Time `json:"adopted_at"`
	Legacy     bool      `json:"dev_state_1_1,omitempty"`
}

// A DroppedCheck was taken from an item while it was not FRESH.
type DroppedCheck struct {
	ID      string   `json:"check_id"`
	Argv    []string `json:"argv"`
	Cwd     string   `json:"cwd"`
	Verdict Verdict  `json:"verdict"`
}

// A document is current.json. Keys that DEV_STATE 1.1 also has are spelled as it does.
type document struct {
	Format     int `json:"format"`
	Generation int `json:"generation"`
	// Revision counts commits. The start of a run is one, but raises no generation.
	Revision     int       `json:"revision"`
	HistoryFrom  int64     `json:"history_from,omitempty"` // where the last checkpoint starts
	HistoryBytes int64     `json:"history_bytes"`
	UpdatedAt    time.Time `json:"updated_at"`
	identity
	Goal string `json:"goal,omitempty"`
	focus
	Counters    counters       `json:"counters"`
	Items       []item         `json:"items,omitempty"`
	Notes       []Note         `json:"notes,omitempty"`
	Questions   []Question     `json:"unresolved,omitempty"`
	Authorities []observedFile `json:"authority_refs,omitempty"`
	Checks      []check        `json:"checks,omitempty"`
	Effects     []effect       `json:"once,omitempty"`
	Checksum    string         `json:"checksum"`
}

type identity struct {
	SessionID string    `json:"task_id"`
	CreatedAt time.Time `json:"created_at"`
	Owner     owner     `json:"owner_context"`
	Roots     []string  `json:"artifact_roots,omitempty"` // those outside the project
	Origin    *Origin   `json:"origin,omitempty"`
}

type owner struct {
	Host        string `json:"host,omitempty"`
	Environment string `json:"environment,omitempty"`
	ContextKey  string `json:"context_key,omitempty"`
	Folder      string `json:"root_fingerprint"`
	Project     string `json:"project,omitempty"` // with --root; relative to the folder if that is inside it
}

type focus struct {
	Phase      string `json:"phase,omitempty"`
	ActiveItem string `json:"active_item_id,omitempty"`
	NextAction string `json:"next_action,omitempty"`
	NextFor    string `json:"next_action_for,omitempty"` // the item whose end clears NextAction
}

// nextStarted as NextFor hands the next action to whichever item is started next.
const nextStarted = "*"

// counters only rise, so that an id never means two things in the history.
type counters struct {
	Checks    int `json:"checks,omitempty"`
	Receipts  int `json:"receipts,omitempty"`
	Notes     int `json:"notes,omitempty"`
	Questions int `json:"questions,omitempty"`
}

func nextID(prefix string, counter *int) string {
	*counter++
	return prefix + strconv.Itoa(*counter)
}

type item struct {
	ID          string         `json:"item_id"`
	Summary     string         `json:"summary"`
	Progress    Progress       `json:"progress"`
	Basis       Basis          `json:"basis"`
	After       []string       `json:"after,omitempty"`
	CheckIDs    []string       `json:"check_ids,omitempty"`
	DelegatedTo string         `json:"delegated_to,omitempty"`
	StartedAt   time.Time      `json:"started_at,omitzero"`
	Unverified  string         `json:"unverified,omitempty"`
	Dropped     []DroppedCheck `json:"dropped_checks,omitempty"`
	Files       []observedFile `json:"artifact_refs,omitempty"`
}

type observedFile struct {
	ID     string `json:"id,omitempty"`
	Path   string `json:"path"`
	Role   string `json:"role,omitempty"`
	SHA256 string `json:"sha256,omitempty"` // empty until observed
	Run    *run   `json:"run,omitempty"`
}

// A command is an argument vector in a folder. Argv is masked; Hash is of the real one.
type command struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	Hash string   `json:"command_sha256"`
}

func newCommand(argv []string, cwd string) command {
	return command{receipt.MaskArgs(argv), cwd, hashOf([]byte(cwd + "\x00" + strings.Join(argv, "\x00")))}
}

type check struct {
	ID string `json:"check_id"`
	command
	Terms    receipt.Terms `json:"terms,omitzero"`
	Run      *run          `json:"run,omitempty"` // the one that started last
	Outcomes []outcome     `json:"outcomes,omitempty"`
}

// An outcome is how a check has ended on one set of bytes.
type outcome struct {
	Fingerprint string `json:"fingerprint"`
	Passed      bool   `json:"passed,omitempty"`
	Failed      bool   `json:"failed,omitempty"`
}

// A run pins a receipt, or stands for one that is not written yet.
type run struct {
	ReceiptID string         `json:"receipt_id"`
	StartedAt time.Time      `json:"started_at"`
	SHA256    string         `json:"receipt_sha256,omitempty"`
	Result    receipt.Result `json:"result,omitempty"`
	// Distrusted says why a repair or an adoption stopped relying on the receipt.
	Distrusted string `json:"distrusted,omitempty"`
}

func (r *run) unfinished() bool { return r != nil && r.Result == "" }

func (r *run) pinned() bool { return r != nil && r.SHA256 != "" && r.Distrusted == "" }

// An effect is a command that once has started.
type effect struct {
	Key string `json:"key"`
	command
	Run *run `json:"run"`
}

type keyed interface{ key() string }

func (i item) key() string         { return i.ID }
func (n Note) key() string         { return n.ID }
func (q Question) key() string     { return q.ID }
func (f observedFile) key() string { return f.ID }
func (c check) key() string        { return c.ID }
func (e effect) key() string       { return e.Key }

func find[T keyed](list []T, key string) *T {
	if i := slices.IndexFunc(list, func(t T) bool { return t.key() == key }); i >= 0 {
		return &list[i]
	}
	return nil
}

func remove[T keyed](list []T, key string) []T {
	return slices.DeleteFunc(list, func(t T) bool { return t.key() == key })
}

func positions[T keyed](list []T) map[string]int {
	index := make(map[string]int, len(list))
	for i, t := range list {
		index[t.key()] = i
	}
	return index
}

// upsert replaces entries in place and appends new ones in order.
func upsert[T keyed](list []T, entries ...T) []T {
	if len(entries) == 0 {
		return list
	}
	index := positions(list)
	for _, entry := range entries {
		if i, known := index[entry.key()]; known {
			list[i] = entry
		} else {
			index[entry.key()], list = len(list), append(list, entry)
		}
	}
	return list
}

// without returns nil for an empty list, as decoding does, so that documents compare equal.
func without(list []string, value string) []string {
	return append([]string(nil), slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s == value })...)
}

func (d *document) checkFor(c command) *check {
	if i := slices.IndexFunc(d.Checks, func(known check) bool { return known.Hash == c.Hash }); i >= 0 {
		return &d.Checks[i]
	}
	return nil
}

// observedFiles returns the authorities and every item's files.
func (d *document) observedFiles() []*observedFile {
	var files []*observedFile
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

// runs returns every run that the document refers to.
func (d *document) runs() []*run {
	var runs []*run
	for _, c := range d.Checks {
		runs = append(runs, c.Run)
	}
	for _, e := range d.Effects {
		runs = append(runs, e.Run)
	}
	for _, f := range d.observedFiles() {
		runs = append(runs, f.Run)
	}
	return slices.DeleteFunc(runs, func(r *run) bool { return r == nil })
}
