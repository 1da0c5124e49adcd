package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"example.com/devstate.git/lock"
)

const (
	codeAbsent  = "STATE_ABSENT"
	codeNewer   = "FORMAT_NEWER"
	codeDamaged = "STATE_DAMAGED"
	codeLegacy  = "LEGACY_STATE"
)

func damaged(format string, args ...any) *Refusal {
	return refuse(Damaged, codeDamaged, format, args...).try("recover")
}

// cannotRead is not for recover to mend: the file may well be whole.
func cannotRead(err error) *Refusal {
	return refuse(Damaged, "STATE_UNREADABLE", "cannot read the session: %v; make it readable for this user", err)
}

// decode parses and checks a state. It does not look at the owner.
func decode(name string, data []byte) (*document, error) {
	d := new(document)
	err := json.Unmarshal(data, d)
	if err == nil && d.Format == format {
		if err = checkSeal(data); err == nil {
			err = d.checkReferences()
		}
		if err == nil {
			return d, nil
		}
	}
	var version struct {
		Format int    `json:"format"`
		Legacy string `json:"schema_version"`
	}
	_ = json.Unmarshal(data, &version)
	switch {
	case version.Format > format:
		return nil, refuse(Damaged, codeNewer,
			"%s has format %d, which is newer than this devstate reads (%d); upgrade devstate", name, version.Format, format)
	case version.Format == 0 && version.Legacy != "":
		return nil, refuse(Mismatch, codeLegacy, "this is a session of DEV_STATE 1.1")
	case err == nil:
		err = errors.New("it has no format version")
	}
	return nil, damaged("%s is damaged: %.200s", name, err)
}

// loadUnbound reads the state, whoever owns it.
func (s *Session) loadUnbound() (*document, []byte, error) {
	data, err := lock.ReadFile(s.path(currentName))
	if isMissing(err) {
		if !exists(s.path(previousName)) && s.commitsAfter(&document{}) <= 1 {
			return nil, nil, s.absent()
		}
		// The session may have been created between the two looks.
		if data, err = lock.ReadFile(s.path(currentName)); isMissing(err) {
			return nil, nil, damaged("%s is missing", currentName)
		}
	}
	if err != nil {
		return nil, nil, cannotRead(err)
	}
	d, err := decode(currentName, data)
	if hasCode(err, codeLegacy) {
		return nil, nil, refuse(Mismatch, codeLegacy,
			"%s holds a session of DEV_STATE 1.1, which is never changed in place; import it into a new one (with --root, name a new folder)",
			s.dir).try("adopt", s.dir)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.commitsAfter(d) > 1 {
		// Either writers have moved on since the read, or an old copy would revive old passes.
		if again, _ := lock.ReadFile(s.path(currentName)); bytes.Equal(again, data) {
			return nil, nil, damaged("%s is older than the history: an earlier copy was put in its place", currentName)
		}
	}
	return d, data, nil
}

func (s *Session) absent() *Refusal {
	if s.rooted() {
		return refuse(Absent, codeAbsent, "there is no session in %s", s.dir).try("init", "--spec", "FILE")
	}
	return refuse(Absent, codeAbsent, "there is no session %s in %s", s.ID(), s.project).try("init", "--goal", "GOAL")
}

// load reads the state and makes sure that it is this address's.
func (s *Session) load() (*document, []byte, error) {
	d, data, err := s.loadUnbound()
	if err == nil {
		err = s.checkOwner(d)
	}
	if err != nil {
		return nil, nil, err
	}
	if want := s.owner(); d.Owner.Folder != want.Folder || d.SessionID != s.ID() {
		source := s.ID()
		if s.rooted() {
			source = s.dir
		}
		code := "ROOT_FINGERPRINT_MISMATCH"
		if d.Owner.Folder == want.Folder {
			code = "OWNER_MISMATCH"
		}
		return nil, nil, refuse(Mismatch, code,
			"session %s was copied, renamed or moved here, so it is not used until you adopt it", d.SessionID).try("adopt", source)
	}
	s.takeProject(d)
	return d, data, nil
}

// checkOwner refuses a state that is another caller's, even to adopt: one whose id leads to
// the same folder, or whose identity differs from what a caller with --root gives.
func (s *Session) checkOwner(d *document) error {
	if !s.rooted() && d.SessionID != s.ID() && strings.EqualFold(d.SessionID, s.ID()) && d.Owner.Folder == s.owner().Folder {
		return refuse(Mismatch, "OWNER_MISMATCH",
			"session %s exists, and ids that differ only in letter case would share its folder; give --session %[1]s, or another id", d.SessionID)
	}
	if !s.rooted() || d.SessionID == s.ID() && d.Owner.Environment == s.address.Environment && d.Owner.ContextKey == s.address.ContextKey {
		return nil
	}
	return refuse(Mismatch, "OWNER_MISMATCH",
		"the session in %s has another --task-id, --environment or --context-key; give its own, or adopt it into a new --root", s.dir)
}

func (s *Session) takeProject(d *document) {
	if s.rooted() && d.Owner.Project != "" {
		s.project = resolve(s.dir, d.Owner.Project)
	}
}

func (s *Session) loadPrevious() (*document, error) {
	data, err := lock.ReadFile(s.path(previousName))
	if err != nil {
		return nil, err
	}
	return decode(previousName, data)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
