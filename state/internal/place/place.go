// Package place knows where things are: the project, a session's folder, and the paths and globs
// that users type.
//
// A session lives in a DEV_STATE (native.go), which is in the work tree or in the user's state folder (site.go).
// Under DEV_STATE 1.1's rules it lives in a folder that its caller names with --root (rooted.go).
// Place says where each keeps its files.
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

// A Place says where one session lives and who must own it. It is a value: no method changes it.
type Place interface {
	ID() string
	Project() Project
	// Dir is the session's folder.
	Dir() string
	// Site is where that folder lies. At returns the place at one site, where it stays. At(0) follows the session again.
	Site() Site
	At(Site) Place
	// IsRooted reports a session under --root, which has no siblings and no chat.
	IsRooted() bool
	// StoreDir is the folder that holds the .gitignore.
	StoreDir() string
	// CacheDir, ChatsDir and HooksDir hold the cache, what is known of the project's conversations, and what hooks
	// remember of this session. They do not move with a session on loan.
	CacheDir() string
	ChatsDir() string
	HooksDir() string
	// PrivateFolders are left out of every check's scope. They are relative to the project.
	PrivateFolders() []string
	// FoldersToCreate are the folders that a new session needs, outermost first.
	FoldersToCreate() []string

	// Owner binds a document to this caller and this folder.
	Owner() model.Owner
	// Holds reports whether a stored document was written for this folder.
	Holds(stored model.Owner) bool
	// Admit refuses a document that belongs to another caller, so that not even adopt takes it over.
	Admit(stored model.Identity) error
	// Absent is the error for a session that is not there.
	Absent() error
	// AdoptionName is the argument of adopt that binds the session to its folder again.
	AdoptionName() string

	// InProject returns the place with another project root. Only a session under --root can change its project.
	InProject(root string) Place
	// WithRoots applies the artifact roots of a spec. It also returns the roots that lie outside the project.
	WithRoots(given []string) (Place, []string, error)
	// ValidateNew refuses a folder that must not become a session's.
	ValidateNew() error
	// ReportedPath is how a stored path appears in the summary.
	ReportedPath(stored string) string
}

// Pin returns the place at the site where its session is now. Whoever reads or writes several files needs that.
func Pin(p Place) Place { return p.At(p.At(0).Site()) }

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
