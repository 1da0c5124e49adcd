package store

import (
	"bytes"
	"os"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Load reads the state, and checks that it belongs to this caller and this folder.
func (s Store) Load() (*State, error) {
	state, err := s.LoadUnbound()
	if err != nil {
		return nil, err
	}
	if err := state.Place.Admit(state.Identity); err != nil {
		return nil, err
	}
	sameFolder := state.Place.Holds(state.Owner)
	if sameFolder && state.SessionID == s.Place.ID() {
		return state, nil
	}
	mismatch := fault.RootFingerprintMismatch
	if sameFolder {
		mismatch = fault.OwnerMismatch
	}
	return nil, fault.New(fault.Mismatch, mismatch, "session %s was copied, renamed or moved here, so it is not used until you adopt it", state.SessionID).
		Try("adopt", s.Place.AdoptionName())
}

// LoadUnbound reads the state, whoever owns it.
func (s Store) LoadUnbound() (*State, error) {
	for {
		there := s.pinned()
		state, err := there.loadHere()
		// A reader takes no lock, so the session may have moved while it was read.
		if err == nil || s.pinned().Place.Site() == there.Place.Site() {
			return state, err
		}
	}
}

// loadHere reads the state at the store's own site.
func (s Store) loadHere() (*State, error) {
	data, err := s.readCurrent()
	if err != nil {
		return nil, err
	}
	d, version, err := format.Decode(place.CurrentName, data)
	if fault.Has(err, fault.LegacyState) {
		return nil, fault.New(fault.Mismatch, fault.LegacyState,
			"%s holds a session of DEV_STATE 1.1, which is never changed in place; import it into a new one (with --root, name a new folder)",
			s.Place.Dir()).Try("adopt", s.Place.Dir())
	}
	if err != nil {
		return nil, err
	}
	if s.commitsAfter(d.Position) > 1 {
		// Either writers have committed since the read, or the file is an old copy that would revive old passes.
		again, _ := lock.ReadFile(s.Path(place.CurrentName))
		if bytes.Equal(again, data) {
			return nil, fault.Damage("%s is older than the history: an earlier copy was put in its place", place.CurrentName)
		}
	}
	return &State{Document: d, Format: version, Bytes: data, Place: place.Locate(s.Place, d.Owner)}, nil
}

// readCurrent reads current.json. Its error tells a session that was never created from a session that lost its state.
func (s Store) readCurrent() ([]byte, error) {
	data, err := lock.ReadFile(s.Path(place.CurrentName))
	if place.IsMissing(err) && s.wasCommitted() {
		// The session may have been created since the read, so read again.
		data, err = lock.ReadFile(s.Path(place.CurrentName))
		if place.IsMissing(err) && s.wasCommitted() {
			return nil, fault.Damage("%s is missing", place.CurrentName)
		}
	}
	if place.IsMissing(err) {
		return nil, s.Place.Absent()
	}
	if err != nil {
		return nil, fault.CannotRead(err)
	}
	return data, nil
}

// wasCommitted reports whether the folder holds more than an interrupted init would leave.
func (s Store) wasCommitted() bool {
	return place.Exists(s.Path(place.PreviousName)) || s.commitsAfter(model.Position{}) > 1
}

func (s Store) loadPrevious() (*State, error) {
	data, err := lock.ReadFile(s.Path(place.PreviousName))
	if err != nil {
		return nil, err
	}
	d, version, err := format.Decode(place.PreviousName, data)
	if err != nil {
		return nil, err
	}
	return &State{Document: d, Format: version, Bytes: data, Place: s.Place}, nil
}

// LastWritten returns when the session last changed, without reading its state.
func (s Store) LastWritten() (at time.Time, exists bool) {
	info, err := os.Stat(s.Path(place.CurrentName))
	if err != nil {
		info, err = os.Stat(s.Place.Dir())
	}
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime().UTC(), true
}

// ExpectGeneration refuses a document that is not at the expected generation. A nil expected accepts any.
func ExpectGeneration(d *model.Document, expected *int) error {
	if expected == nil || *expected == d.Generation {
		return nil
	}
	return fault.New(fault.Conflict, fault.GenerationMismatch,
		"the session is at generation %d, not %d; read it again before you write", d.Generation, *expected).Try("status", "--compact")
}
