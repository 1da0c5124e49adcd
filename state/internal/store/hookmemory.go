package store

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// What hooks remember lies beside the state, one file to a fact. So it needs no lock and raises
// no generation, and losing it loses no claim.

// hookMemoryAge is how long gc leaves such a fact, and how long one of a chat is read.
const hookMemoryAge = 7 * 24 * time.Hour

// A Topic is a kind of fact. It is the start of its files' names.
type Topic string

// The topics.
const (
	Seen      Topic = "seen-"
	Subagents Topic = "agent-"
	Tasks     Topic = "task-"
)

func (s Store) factFile(topic Topic, key string) string {
	return s.Path(place.HooksName, string(topic)+model.Hash([]byte(key))[:32])
}

func (s Store) makeHookFolder() error {
	if !place.Exists(s.Path(place.CurrentName)) {
		return s.Place.Absent()
	}
	if err := place.RefuseLinks(s.Place); err != nil {
		return fault.CannotWrite(err)
	}
	if err := s.Disk.Mkdir(s.Path(place.HooksName)); err != nil {
		return fault.CannotWrite(err)
	}
	return nil
}

// RememberFirst reports true for a key once, among all processes.
func (s Store) RememberFirst(topic Topic, key string) (bool, error) {
	if err := s.makeHookFolder(); err != nil {
		return false, err
	}
	file, err := os.OpenFile(s.factFile(topic, key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, fault.CannotWrite(err)
	}
	_ = file.Close()
	return true, nil
}

// Remember keeps a fact under a key.
func (s Store) Remember(topic Topic, key string, fact []byte) error {
	if err := s.makeHookFolder(); err != nil {
		return err
	}
	if err := s.Disk.WriteAt(s.factFile(topic, key), 0, fact); err != nil {
		return fault.CannotWrite(err)
	}
	return nil
}

// Forget removes the fact under a key, if there is one.
func (s Store) Forget(topic Topic, key string) error {
	if err := place.RefuseLinks(s.Place); err != nil {
		return fault.CannotWrite(err)
	}
	if err := s.Disk.Remove(s.factFile(topic, key)); err != nil {
		return fault.CannotWrite(err)
	}
	return nil
}

// Recall returns the facts of a topic that can be read.
func (s Store) Recall(topic Topic) [][]byte {
	var facts [][]byte
	ofTopic := func(name string) bool { return strings.HasPrefix(name, string(topic)) }
	for _, path := range entriesOf(s.Path(place.HooksName), ofTopic) {
		if fact, err := os.ReadFile(path); err == nil {
			facts = append(facts, fact)
		}
	}
	return facts
}
