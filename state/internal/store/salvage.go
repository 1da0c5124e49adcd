package store

import (
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// Salvage returns the session's document. If current.json is damaged, it returns what recover would make of the
// other files, so that the session's failures still count for related chats. It writes nothing.
func (s Store) Salvage() (*model.Document, error) {
	loaded, err := s.Load()
	if err == nil {
		return loaded.Document, nil
	}
	r := repairer{Store: s.pinned()}
	if !fault.Has(err, fault.StateDamaged) || r.rebuild() != nil || !r.Place.Holds(r.base.Owner) {
		return nil, err
	}
	return r.base, nil
}
