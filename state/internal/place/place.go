// Package place knows where things are: the project, a session's folder, and the paths and globs
// that users type.
//
// A session lives either in the project's DEV_STATE (native.go) or, as under DEV_STATE 1.1, in a
// folder that its caller names with --root (rooted.go). Place says where each keeps its files.
package place

import (
	"runtime"
	"strings"

	"example.com/devstate.git/state/model"
)

// The names in a project's store.
const (
	StoreName    = "DEV_STATE"
	ConfigName   = "config.json"
	CacheName    = "cache"
	SessionsName = "sessions"
	NotesName    = "notes"
	ChatsName    = "chats"
	// NoteSuffix ends the name of a note's file. Formatters and linters leave such a file as it is.
	NoteSuffix = ".txt"
)

// The names in a session's folder.
const (
	CurrentName  = "current.json"
	PreviousName = "previous.json"
	HistoryName  = "history.jsonl"
	StatusName   = "STATUS.md"
	LockName     = ".writer.lock"
	ReceiptsName = "receipts"
	RunsName     = "runs"
	HooksName    = "hooks"
	DamagedName  = "damaged"
)

// A Place is where one session lives, and whose it must be. It is a value: no method changes it.
type Place interface {
	ID() string
	Project() Project
	// Dir is the session's folder.
	Dir() string
	// StoreDir is the folder that holds the .gitignore and the cache.
	StoreDir() string
	// SessionsDir holds this session and its siblings, and ChatsDir what is known of their conversations.
	// A session under --root has neither, so both are empty.
	SessionsDir() string
	ChatsDir() string
	// PrivateFolders are relative to the project, and in no check's scope.
	PrivateFolders() []string
	// FoldersToCreate are those that a new session needs, outermost first.
	FoldersToCreate() []string

	// Owner is what binds a document to this caller and this folder.
	Owner() model.Owner
	// Admit refuses a document that is another caller's, so that not even adopt takes it over.
	Admit(stored model.Identity) error
	// Absent is the error for a session that is not there.
	Absent() error
	// AdoptionName is what adopt takes to bind the session to its folder again.
	AdoptionName() string

	// InProject returns the place with another project, if its session may choose one.
	InProject(root string) Place
	// WithRoots takes the artifact roots of a spec. It also returns those outside the project.
	WithRoots(given []string) (Place, []string, error)
	// ValidateNew refuses a folder that must not become a session's.
	ValidateNew() error
	// ReportedPath is how a stored path appears in the summary.
	ReportedPath(stored string) string
}

// Locate returns the place with the project that a stored document names, if it names one.
func Locate(p Place, owner model.Owner) Place {
	if owner.Project == "" {
		return p
	}
	return p.InProject(Resolve(p.Dir(), owner.Project))
}

func folderHash(dir string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		dir = strings.ToLower(dir) // the same folder can be typed in any case there
	}
	return model.Hash([]byte(dir))
}
