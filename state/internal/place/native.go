package place

import (
	"path/filepath"
	"strings"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// native is a session in DEV_STATE/sessions. Its project is the one around it.
type native struct {
	project  Project
	id, host string
}

// Session returns the place of one of the project's own sessions. host is only recorded.
func (p Project) Session(id, host string) Place { return native{project: p, id: id, host: host} }

func (n native) ID() string               { return n.id }
func (n native) Project() Project         { return n.project }
func (n native) Dir() string              { return filepath.Join(n.project.SessionsDir(), n.id) }
func (n native) StoreDir() string         { return n.project.StoreDir() }
func (n native) SessionsDir() string      { return n.project.SessionsDir() }
func (n native) ChatsDir() string         { return filepath.Join(n.StoreDir(), ChatsName) }
func (n native) PrivateFolders() []string { return []string{StoreName} }

// FoldersToCreate lists existing folders too, because a killed process may have left them unsynced.
func (n native) FoldersToCreate() []string {
	return []string{n.StoreDir(), n.project.SessionsDir(), n.Dir()}
}

func (n native) Owner() model.Owner { return model.Owner{Host: n.host, Folder: folderHash(n.Dir())} }

func (n native) Admit(stored model.Identity) error {
	differsInCase := stored.SessionID != n.id && strings.EqualFold(stored.SessionID, n.id)
	if differsInCase && stored.Owner.Folder == n.Owner().Folder {
		return fault.New(fault.Mismatch, fault.OwnerMismatch,
			"session %s exists, and ids that differ only in letter case would share its folder; give --session %[1]s, or another id", stored.SessionID)
	}
	return nil
}

func (n native) Absent() error {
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
