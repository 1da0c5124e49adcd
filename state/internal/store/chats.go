package store

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// What is known of a conversation apart from its session lies in DEV_STATE/chats, one file to a fact.
// It needs neither a session nor a lock, and it expires as a hook's memory does.

// The topics of chats.
const (
	Openings     Topic = "opening-"
	Predecessors Topic = "follows-"
	Processes    Topic = "process-"
	Told         Topic = "told-"
	// Unrecorded has the session's key, and then one more for each run. It lasts as long as that
	// session, since an earlier pass would be FRESH again without it.
	Unrecorded Topic = "unrecorded-"
)

func chatsDir(project place.Project) string {
	return filepath.Join(project.StoreDir(), place.ChatsName)
}

func chatFile(topic Topic, keys []string) string {
	name := string(topic)
	for _, key := range keys {
		name += model.Hash([]byte(key))[:24]
	}
	return name
}

// Jot keeps a fact as JSON.
func (s Store) Jot(fact any, topic Topic, keys ...string) error {
	dir := chatsDir(s.Place.Project())
	if err := s.Disk.Mkdir(dir); err != nil {
		return err
	}
	if !isRealFolder(dir) {
		return errors.New(dir + " is a link or a file")
	}
	return s.Disk.Swap(filepath.Join(dir, chatFile(topic, keys)), schemas.JSON(fact, ""))
}

// JotFirst keeps the fact true, and reports whether this call was the one that did.
func (s Store) JotFirst(topic Topic, keys ...string) bool {
	dir := chatsDir(s.Place.Project())
	if s.Disk.Mkdir(dir) != nil || !isRealFolder(dir) {
		return false
	}
	file, err := os.OpenFile(filepath.Join(dir, chatFile(topic, keys)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false
	}
	_, err = file.WriteString("true")
	return errors.Join(err, file.Close()) == nil
}

// Erase removes a fact, if it is there.
func (s Store) Erase(topic Topic, keys ...string) {
	_ = s.Disk.Remove(filepath.Join(chatsDir(s.Place.Project()), chatFile(topic, keys)))
}

// Jotted returns the facts whose keys begin with these, and that have not expired.
func Jotted[Fact any](s Store, topic Topic, keys ...string) (facts []Fact) {
	prefix := chatFile(topic, keys)
	for _, path := range entriesOf(chatsDir(s.Place.Project()), func(name string) bool { return strings.HasPrefix(name, prefix) }) {
		if s.hasExpired(path) {
			continue
		}
		var fact Fact
		data, _ := os.ReadFile(path)
		if err := json.Unmarshal(data, &fact); err == nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

func (s Store) hasExpired(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.Mode().IsRegular() || s.Now().Sub(info.ModTime()) > hookMemoryAge && !s.isEvidence(filepath.Base(path))
}

// isEvidence reports the file of an unrecorded run whose session is there.
func (s Store) isEvidence(name string) bool {
	isItsSession := func(id string) bool { return strings.HasPrefix(name, chatFile(Unrecorded, []string{id})) }
	return strings.HasPrefix(name, string(Unrecorded)) && slices.ContainsFunc(s.Place.Project().SessionIDs(), isItsSession)
}

// forgetChats removes every fact but for the evidence.
func (s Store) forgetChats() (err error) {
	dir := chatsDir(s.Place.Project())
	if !isRealFolder(dir) || len(entriesOf(dir, s.isEvidence)) == 0 {
		return s.Disk.Remove(dir)
	}
	for _, path := range entriesOf(dir, func(name string) bool { return !s.isEvidence(name) }) {
		err = errors.Join(err, s.Disk.Remove(path))
	}
	return err
}

// ExpiredChats returns the files of the facts that are no longer read.
func (s Store) ExpiredChats() []string {
	dir := chatsDir(s.Place.Project())
	if !isRealFolder(dir) {
		return nil
	}
	return entriesOf(dir, func(name string) bool { return s.hasExpired(filepath.Join(dir, name)) })
}
