package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// factLifetime is how long a fact stays valid. An older fact is ignored, and later removed.
const factLifetime = 7 * 24 * time.Hour

// A Topic is a kind of fact, and the prefix of those facts' file names.
type Topic string

// The topics of ChatFacts.
const (
	Openings     Topic = "opening-"
	Predecessors Topic = "follows-"
	Processes    Topic = "process-"
	Told         Topic = "told-"
	// Unrecorded has two keys: the session's id, and a key for the run. These facts last as long as their session,
	// because an earlier pass would be FRESH again without them.
	Unrecorded Topic = "unrecorded-"
)

// The topics of HookFacts.
const (
	Seen      Topic = "seen-"
	Subagents Topic = "agent-"
	Tasks     Topic = "task-"
)

// The topics of UserFacts.
const (
	Calls      Topic = "call-"
	EndedCalls Topic = "ended-"
	Places     Topic = "place-"
	Here       Topic = "here"
	Turns      Topic = "turn-"
)

// Facts is a folder with one small JSON file for each fact. Writing one takes no lock and raises no generation.
type Facts struct {
	store Store
	dir   string
	// keyDigits is how many digits of each key's hash go into a file's name.
	keyDigits int
}

// ChatFacts returns the facts about the project's conversations, which need not have sessions.
func (s Store) ChatFacts() Facts { return Facts{store: s, dir: s.Place.ChatsDir(), keyDigits: 24} }

// HookFacts returns the facts that hooks keep inside the session's folder.
func (s Store) HookFacts() Facts { return Facts{store: s, dir: s.Place.HooksDir(), keyDigits: 32} }

// UserFacts returns one folder of what hooks remember of a chat, in the user's state folder.
func (s Store) UserFacts(chat, folder string) Facts {
	return Facts{store: s, dir: place.InUserDir(place.ChatsName, chat, folder), keyDigits: 24}
}

func (f Facts) name(topic Topic, keys []string) string {
	name := string(topic)
	for _, key := range keys {
		name += model.Hash([]byte(key))[:f.keyDigits]
	}
	return name
}

func (f Facts) makeFolder() error {
	if err := place.MakeFolder(f.store.Disk, f.dir); err != nil {
		return fault.CannotWrite(err)
	}
	if !place.IsRealFolder(f.dir) {
		return fault.CannotWrite(errors.New(f.dir + " is a link or a file"))
	}
	return nil
}

// Put stores a fact under a topic and keys, replacing any earlier fact there.
func (f Facts) Put(fact any, topic Topic, keys ...string) error {
	if err := f.makeFolder(); err != nil {
		return err
	}
	return fault.CannotWrite(f.store.Disk.Swap(filepath.Join(f.dir, f.name(topic, keys)), schemas.JSON(fact, "")))
}

// PutFirst stores the fact true unless it exists. Among all processes, only the one that creates it gets isFirst.
func (f Facts) PutFirst(topic Topic, keys ...string) (isFirst bool, err error) {
	if err := f.makeFolder(); err != nil {
		return false, err
	}
	file, err := os.OpenFile(filepath.Join(f.dir, f.name(topic, keys)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err == nil {
		_, err = file.WriteString("true")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return false, fault.CannotWrite(err)
	}
	return true, nil
}

// Remove removes a fact, if it is there.
func (f Facts) Remove(topic Topic, keys ...string) error {
	return f.store.Disk.Remove(filepath.Join(f.dir, f.name(topic, keys)))
}

// Recall returns the facts of a topic whose keys begin with these. It skips any that have expired or do not parse.
func Recall[Fact any](f Facts, topic Topic, keys ...string) (facts []Fact) {
	prefix := f.name(topic, keys)
	for _, path := range entriesOf(f.dir, func(name string) bool { return strings.HasPrefix(name, prefix) && !f.hasExpired(name) }) {
		var fact Fact
		data, _ := os.ReadFile(path)
		if err := json.Unmarshal(data, &fact); err == nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

// RecallOne returns the fact that has these keys, or the zero value.
func RecallOne[Fact any](f Facts, topic Topic, keys ...string) (fact Fact) {
	if facts := Recall[Fact](f, topic, keys...); facts != nil {
		return facts[0]
	}
	return fact
}

// Expired returns the paths of the facts that are no longer read.
func (f Facts) Expired() []string {
	if !place.IsRealFolder(f.dir) {
		return nil
	}
	return entriesOf(f.dir, f.hasExpired)
}

func (f Facts) hasExpired(name string) bool {
	info, err := os.Lstat(filepath.Join(f.dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return true
	}
	return f.store.Now().Sub(info.ModTime()) > factLifetime && !f.isEvidence(name) && !strings.HasPrefix(name, string(Places))
}

// isEvidence reports whether a file lists an unrecorded run of a session that still exists.
func (f Facts) isEvidence(name string) bool {
	isItsSession := func(id string) bool { return strings.HasPrefix(name, f.name(Unrecorded, []string{id})) }
	return strings.HasPrefix(name, string(Unrecorded)) && slices.ContainsFunc(f.store.Place.Project().SessionIDs(), isItsSession)
}

// Clear removes every fact that is not evidence.
func (f Facts) Clear() (err error) {
	if !place.IsRealFolder(f.dir) || len(entriesOf(f.dir, f.isEvidence)) == 0 {
		return f.store.Disk.Remove(f.dir)
	}
	for _, path := range entriesOf(f.dir, func(name string) bool { return !f.isEvidence(name) }) {
		err = errors.Join(err, f.store.Disk.Remove(path))
	}
	return err
}
