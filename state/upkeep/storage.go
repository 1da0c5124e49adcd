package upkeep

import (
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
)

// Storage says where a session lies or would lie, for doctor.
type Storage struct {
	Folder, Why string
	// IsInTree means that the session stays in the work tree.
	IsInTree bool
	// Tried is the folder in which this process would write the session, and WriteErr is why it cannot.
	Tried    string
	WriteErr error
}

// ExamineStorage finds a session's folder, and tries to write there.
func ExamineStorage(s *state.Session) Storage {
	project := s.Store.Place.Project()
	site, why := project.SiteOf(s.ID())
	storage := Storage{Folder: s.Dir(), Why: why, IsInTree: site == place.InTree}
	storage.Tried, storage.WriteErr = place.TryWriting(s.Store.Disk, s.Store.Place.StoreDir())
	if storage.WriteErr != nil && site == place.AtHome { // in a sandbox, the session would move into the work tree
		storage.Tried, storage.WriteErr = place.TryWriting(s.Store.Disk, project.StoreDir())
	}
	return storage
}
