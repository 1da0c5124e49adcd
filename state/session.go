// Package state keeps a session's declared plan apart from the evidence for it.
//
// Open a Session, change it through its methods, and call Assess to learn which claims the
// files still support. Verdicts are computed on reading and never stored. Methods that only
// read take no lock and write nothing. Every error is a *Refusal.
//
// The JSON form of Assessment is the data of "devstate status --json". The files are
// described in docs/format.md.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// The names of the files and folders, from the project down.
const (
	storeName    = "DEV_STATE"
	configName   = "config.json"
	cacheName    = "cache"
	sessionsName = "sessions"
	currentName  = "current.json"
	previousName = "previous.json"
	historyName  = "history.jsonl"
	statusName   = "STATUS.md"
	lockName     = ".writer.lock"
	receiptsName = "receipts"
	runsName     = "runs"
	hooksName    = "hooks"
	damagedName  = "damaged"
)

// An Address says which session is meant, and by whom.
type Address struct {
	WorkDir string // the project is looked for at and above it
	ID      string
	Host    string // recorded in a new session, for information
	Here    bool   // the project is WorkDir itself

	// Root, if set, is the session's own folder, as in DEV_STATE 1.1. Environment and
	// ContextKey then name its owner.
	Root, Environment, ContextKey string

	// ExpectedGeneration, if set, makes writes fail unless the session is at it.
	ExpectedGeneration *int
	// Progress, if set, is called now and then while hashing takes more than a second.
	Progress func(done, total int)
}

// A Session is a handle on one session, which need not exist. It is not safe for concurrent
// use; any number of handles and processes may use the same session.
type Session struct {
	address Address
	project string // with Root, what the state says once it is loaded
	dir     string
	disk    lock.Disk
}

// Open finds the project and the session's folder. It creates nothing.
func Open(address Address) (*Session, error) {
	if err := checkSessionID(address.ID); err != nil {
		return nil, err
	}
	workDir, err := filepath.Abs(address.WorkDir)
	if err != nil {
		return nil, badRequest("PATH_INVALID", "cannot find the working directory: %v", err)
	}
	address.WorkDir = realPath(workDir)
	s := &Session{address: address, project: address.WorkDir, disk: lock.OS()}
	if !address.Here {
		s.project = findProject(address.WorkDir)
	}
	s.dir = filepath.Join(s.project, storeName, sessionsName, address.ID)
	if address.Root != "" {
		s.dir = realPath(resolve(address.WorkDir, address.Root))
		if !slices.Contains([]string{"CODEX", "BIONIC", "OTHER"}, address.Environment) {
			return nil, badRequest("ENVIRONMENT_INVALID", "--root needs --environment CODEX, BIONIC or OTHER")
		}
		if address.ContextKey == "" || len(address.ContextKey) > 256 || !utf8.ValidString(address.ContextKey) {
			return nil, badRequest("CONTEXT_KEY_INVALID", "--root needs a --context-key of 1 to 256 bytes of UTF-8")
		}
	}
	return s, nil
}

func findProject(workDir string) string {
	for dir := workDir; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, storeName)); err == nil && info.IsDir() || receipt.HoldsRepository(dir) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return workDir
		}
	}
}

// ID returns the session's id.
func (s *Session) ID() string { return s.address.ID }

// Project returns the project's folder.
func (s *Session) Project() string { return s.project }

// Dir returns the session's folder.
func (s *Session) Dir() string { return s.dir }

// WorkDir returns the caller's folder, relative to the project if it is in it.
func (s *Session) WorkDir() string { return s.relative(s.address.WorkDir) }

func (s *Session) rooted() bool { return s.address.Root != "" }

func (s *Session) path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// storeDir is the folder that holds the .gitignore and the cache.
func (s *Session) storeDir() string {
	if s.rooted() {
		return s.dir
	}
	return filepath.Join(s.project, storeName)
}

// sibling returns another session of the same project.
func (s *Session) sibling(id string) *Session {
	return &Session{
		address: Address{WorkDir: s.address.WorkDir, ID: id},
		project: s.project, dir: filepath.Join(s.project, storeName, sessionsName, id), disk: s.disk,
	}
}

// files returns a new look at the project's files.
func (s *Session) files(readAll bool) *receipt.Project {
	private := []string{storeName}
	if s.rooted() && inside(s.dir, s.project) {
		private = append(private, s.relative(s.dir))
	}
	return receipt.Open(receipt.Options{
		Root: s.project, CacheDir: filepath.Join(s.storeDir(), cacheName), Private: private,
		ReadAll: readAll, Progress: s.address.Progress,
	})
}

// owner returns what binds a state to this address and folder.
func (s *Session) owner() owner {
	dir := s.dir
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		dir = strings.ToLower(dir) // the same folder can be typed in any case there
	}
	o := owner{Host: s.address.Host, Folder: hashOf([]byte(dir))}
	if s.rooted() {
		o.Environment, o.ContextKey, o.Project = s.address.Environment, s.address.ContextKey, s.project
		if rel, err := filepath.Rel(s.dir, s.project); err == nil && inside(s.dir, s.project) {
			o.Project = filepath.ToSlash(rel)
		}
	}
	return o
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
