package place

import (
	"path/filepath"
	"strings"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// native is a session in a DEV_STATE/sessions, of the work tree or of the project's home.
type native struct {
	project  Project
	id, host string
	// pinned is zero while the place follows the session from site to site.
	pinned Site
}

// Session returns the place of one of the project's own sessions. host is only recorded.
func (p Project) Session(id, host string) Place { return native{project: p, id: id, host: host} }

func (n native) ID() string               { return n.id }
func (n native) Project() Project         { return n.project }
func (n native) IsRooted() bool           { return false }
func (n native) Dir() string              { return filepath.Join(n.StoreDir(), SessionsName, n.id) }
func (n native) ChatsDir() string         { return filepath.Join(n.lasting().StoreDir(), ChatsName) }
func (n native) CacheDir() string         { return filepath.Join(n.lasting().StoreDir(), CacheName) }
func (n native) HooksDir() string         { return filepath.Join(n.lasting().Dir(), HooksName) }
func (n native) PrivateFolders() []string { return []string{StoreName} }

func (n native) Site() Site {
	if n.pinned != 0 {
		return n.pinned
	}
	site, _ := n.project.SiteOf(n.id)
	return site
}

func (n native) At(site Site) Place {
	n.pinned = site
	return n
}

// lasting returns the place to which the session belongs, even while it is on loan.
func (n native) lasting() Place {
	if site := n.Site(); site != OnLoan {
		return n.At(site)
	}
	return n.At(AtHome)
}

func (n native) StoreDir() string {
	if n.Site() == AtHome {
		return n.project.inHome()
	}
	return n.project.StoreDir()
}

// FoldersToCreate includes those that exist: a killed process may have left them unsynced.
func (n native) FoldersToCreate() []string {
	folders := []string{n.StoreDir(), filepath.Dir(n.Dir()), n.Dir()}
	if n.Site() == AtHome {
		return append([]string{n.project.Home}, folders...)
	}
	return folders
}

func (n native) Owner() model.Owner {
	return model.Owner{Host: n.host, Folder: folderHash(n.lasting().Dir()), Binding: folderHash(n.project.ID + "/" + n.id)}
}

// Holds goes by the project's identity, which outlasts a rename. Failing that it goes by the path, as releases
// 1 and 2 did. But a stranger can guess the path and commit a session for it. So under a global install, whose
// hooks read every clone, the path is not enough for a session that Git tracks.
func (n native) Holds(stored model.Owner) bool {
	switch own := n.Owner(); {
	case stored.Binding == own.Binding:
		return true
	case stored.Folder != own.Folder:
		return false
	}
	return n.Site() != InTree || len(GlobalHosts()) == 0 || !git.Tracks(n.project.Root, filepath.Join(n.Dir(), CurrentName))
}

func (n native) Admit(stored model.Identity) error {
	differsInCase := stored.SessionID != n.id && strings.EqualFold(stored.SessionID, n.id)
	if differsInCase && n.Holds(stored.Owner) {
		return fault.New(fault.Mismatch, fault.OwnerMismatch,
			"session %s exists, and ids that differ only in letter case would share its folder; give --session %[1]s, or another id", stored.SessionID)
	}
	return nil
}

func (n native) Absent() error {
	if Exists(filepath.Join(n.project.KeptDir(n.id), CurrentName)) {
		return fault.New(fault.Absent, fault.StateAbsent,
			"there is no session %s in %s any more, as after git clean, but its plan, notes and failures were kept", n.id, n.project.Root).Try("recover")
	}
	return fault.New(fault.Absent, fault.StateAbsent, "there is no session %s in %s", n.id, n.project.Root).Try("init", "--goal", "GOAL")
}

func (n native) AdoptionName() string   { return n.id }
func (n native) InProject(string) Place { return n }

func (n native) WithRoots(given []string) (Place, []string, error) {
	outer, err := n.project.outerRoots(n.project.Root, given)
	return n, outer, err
}

func (n native) ValidateNew() error                { return nil }
func (n native) ReportedPath(stored string) string { return stored }
