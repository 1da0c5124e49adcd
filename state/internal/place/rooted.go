package place

import (
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// rooted is a session in a folder of its caller's choice. The folder does not identify the project, so the session
// stores the project's path.
type rooted struct {
	project Project
	dir     string
	caller  Caller
}

// A Caller is the identity that DEV_STATE 1.1 asks for with every call.
type Caller struct{ ID, Host, Environment, ContextKey string }

// Rooted returns the place of a session under --root. The session belongs to this project unless its spec or its
// stored document names another.
func (p Project) Rooted(root string, caller Caller) (Place, error) {
	if !slices.Contains([]string{"CODEX", "BIONIC", "OTHER"}, caller.Environment) {
		return nil, fault.Request(fault.EnvironmentInvalid, "--root needs --environment CODEX, BIONIC or OTHER")
	}
	if caller.ContextKey == "" || len(caller.ContextKey) > 256 || !utf8.ValidString(caller.ContextKey) {
		return nil, fault.Request(fault.ContextKeyInvalid, "--root needs a --context-key of 1 to 256 bytes of UTF-8")
	}
	return rooted{project: p, dir: RealPath(Resolve(p.WorkDir, root)), caller: caller}, nil
}

func (r rooted) ID() string       { return r.caller.ID }
func (r rooted) Project() Project { return r.project }
func (r rooted) Dir() string      { return r.dir }
func (r rooted) StoreDir() string { return r.dir }
func (r rooted) Site() Site       { return InTree }
func (r rooted) At(Site) Place    { return r }
func (r rooted) IsRooted() bool   { return true }
func (r rooted) CacheDir() string { return filepath.Join(r.dir, CacheName) }
func (r rooted) HooksDir() string { return filepath.Join(r.dir, HooksName) }
func (r rooted) ChatsDir() string { return "" }

func (r rooted) PrivateFolders() []string {
	if lock.Within(r.dir, r.project.Root) {
		return []string{StoreName, r.project.Relative(r.dir)}
	}
	return []string{StoreName}
}

func (r rooted) FoldersToCreate() []string {
	folders := []string{r.dir}
	for parent := filepath.Dir(r.dir); parent != folders[0] && !Exists(parent); parent = filepath.Dir(parent) {
		folders = slices.Insert(folders, 0, parent)
	}
	return folders
}

func (r rooted) Owner() model.Owner {
	owner := model.Owner{
		Host: r.caller.Host, Environment: r.caller.Environment, ContextKey: r.caller.ContextKey,
		Folder: folderHash(r.dir), Project: r.project.Root,
	}
	// A relative path lets the project be moved together with the session in it.
	if rel, err := filepath.Rel(r.dir, r.project.Root); err == nil && lock.Within(r.dir, r.project.Root) {
		owner.Project = filepath.ToSlash(rel)
	}
	return owner
}

func (r rooted) Holds(stored model.Owner) bool { return stored.Folder == r.Owner().Folder }

func (r rooted) Admit(stored model.Identity) error {
	if stored.SessionID == r.caller.ID && stored.Owner.Environment == r.caller.Environment && stored.Owner.ContextKey == r.caller.ContextKey {
		return nil
	}
	return fault.New(fault.Mismatch, fault.OwnerMismatch,
		"the session in %s has another --task-id, --environment or --context-key; give its own, or adopt it into a new --root", r.dir)
}

func (r rooted) Absent() error {
	return fault.New(fault.Absent, fault.StateAbsent, "there is no session in %s", r.dir).Try("init", "--spec", "FILE")
}

func (r rooted) AdoptionName() string { return r.dir }

func (r rooted) InProject(root string) Place {
	r.project = ProjectAt(root, r.project.WorkDir)
	return r
}

// WithRoots makes the first root the project.
func (r rooted) WithRoots(given []string) (Place, []string, error) {
	if len(given) > 0 {
		r.project.Root = RealPath(Resolve(r.project.WorkDir, given[0]))
	}
	outer, err := r.project.outerRoots(r.project.WorkDir, given)
	return r, outer, err
}

// ValidateNew refuses a folder that holds the project's sources, because a session's folder is in no check's scope.
func (r rooted) ValidateNew() error {
	if Exists(filepath.Join(r.dir, CurrentName)) || Exists(filepath.Join(r.dir, LockName)) {
		return nil // it is not new
	}
	entries, _ := os.ReadDir(r.dir)
	// Allow JSON and Markdown, because callers of DEV_STATE 1.1 keep their specs and pointers in this folder.
	holdsSources := slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !slices.Contains([]string{".json", ".md"}, filepath.Ext(entry.Name()))
	})
	amongSources := lock.Within(r.dir, r.project.Root) && !lock.Within(r.dir, r.project.Abs(StoreName))
	if lock.Within(r.project.Root, r.dir) || holdsSources && amongSources {
		return fault.Request(fault.RootInvalid, "--root %s holds files of the project, which would escape every check; name a new or empty folder", r.dir)
	}
	return nil
}

// ReportedPath returns an absolute path, as DEV_STATE 1.1 did.
func (r rooted) ReportedPath(stored string) string { return r.project.Abs(stored) }
