package place

import (
	"crypto/rand"
	"io"
	"path/filepath"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/model"
)

// A Site is the kind of folder in which a session lies.
type Site int

// The sites.
const (
	// InTree is DEV_STATE in the work tree, or a folder that --root names.
	InTree Site = iota + 1
	// AtHome is the project's folder in the user's state folder.
	AtHome
	// OnLoan is the work tree, for a session that belongs at home. A sandboxed command has moved it there
	// because it could not write at home. The end of the agent's turn moves it back.
	OnLoan
)

// LoanName is the file in the folder of a session on loan that ties the folder to the session's home.
const LoanName = "loan"

// SiteOf is the one rule for where a session lies. It also says why, for doctor.
func (p Project) SiteOf(id string) (site Site, why string) {
	inTree := filepath.Join(p.StoreDir(), SessionsName, id)
	loan := readText(filepath.Join(inTree, LoanName))
	switch {
	case p.IsGone:
		return AtHome, "its work tree was removed"
	case p.Home == "":
		return InTree, "the user has no state folder"
	case loan != "" && loan == p.LoanOf(id):
		return OnLoan, "a sandboxed command had to write to it; the end of the turn moves it back"
	case IsFolder(p.inHome(SessionsName, id)):
		return AtHome, "it was made in the user's state folder, or brought back there"
	case Exists(inTree) && loan == "":
		return InTree, "it was made in the work tree"
	case len(GlobalHosts()) > 0:
		return AtHome, "devstate is installed with --global"
	case !Exists(p.markPath()) && p.IsOptedIn():
		return AtHome, "the project has opted in, but not in this work tree's DEV_STATE"
	}
	return InTree, "devstate is not installed with --global"
}

// LoanOf returns what the loan file of a session must hold, or "" if no token was made for the session.
//
// That is a hash of the token, which no clone can know, and of the session's state at home. So once the home
// has been written again, an old copy in the work tree is void, even if git stash pop brings it back.
func (p Project) LoanOf(id string) string {
	token := readText(p.TokenFile(id))
	if token == "" {
		return ""
	}
	const checksumBytes = 100 // a state ends in its checksum
	var ending []byte
	if file, err := OpenRegular(p.inHome(SessionsName, id, CurrentName)); err == nil {
		defer file.Close()
		_, _ = file.Seek(-checksumBytes, io.SeekEnd)
		ending, _ = io.ReadAll(file)
	}
	return model.Hash(append([]byte(token), ending...))
}

// TryWriting creates and removes a file in a folder or, if that is missing, in the nearest above it.
// Only a try can tell: some sandboxes let the system's own answer stay yes.
func TryWriting(disk lock.Disk, dir string) (tried string, err error) {
	for !IsFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	probe := filepath.Join(dir, ".devstate-probe-"+rand.Text())
	if err := disk.WriteAt(probe, 0, nil); err != nil {
		return dir, err
	}
	_ = disk.Remove(probe) // an empty file that stays does no harm
	return dir, nil
}
