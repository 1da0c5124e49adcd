package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/words"
)

// This file stores the user's words. Only hooks write them, and only in the user's state folder. A chat has two
// files: a bounded selection, which the status quotes, and a log of all, which is only appended to.

const (
	// Lifetime is how long hooks remember a chat that is idle.
	Lifetime = 30 * 24 * time.Hour
	// Of a longer message, the two ends are kept.
	maxMessageBytes = 16 << 10
	// Once the log is this large, it becomes the older log, and replaces the one before.
	maxLogBytes = 8 << 20
)

// A Message is one prompt, answer or approved plan.
type Message struct {
	Number int        `json:"number"`
	At     time.Time  `json:"at"`
	Kind   words.Kind `json:"kind"`
	Text   string     `json:"text"`
	Path   string     `json:"path,omitempty"` // of a plan
}

// Words are the selection, with the time of the latest request.
type Words struct {
	words.Memory
	AskedAt time.Time `json:"asked_at"`
}

// wordsFile returns the path of a chat's selection or log. An id that the user has chosen may stand for other
// chats in other projects, so its files are the project's own.
func wordsFile(s *state.Session, isChosenID bool, extension string) string {
	name := "words"
	if isChosenID {
		name += "-" + s.Store.Place.Project().ID
	}
	return place.InUserDir(place.ChatsName, s.ID(), name+extension)
}

// readableFile is wordsFile for a reader. It is "" if the words have expired, or are not this session's.
func readableFile(s *state.Session, extension string) string {
	for _, isChosenID := range []bool{true, false} {
		info, err := os.Stat(wordsFile(s, isChosenID, ".json"))
		if err == nil && s.Store.Now().Sub(info.ModTime()) < Lifetime && !s.Store.Place.IsRooted() {
			return wordsFile(s, isChosenID, extension)
		}
	}
	return ""
}

// WordsOf returns the selection of a chat's words, or nil.
func WordsOf(s *state.Session) *Words { return readWords(readableFile(s, ".json")) }

func readWords(path string) *Words {
	var known Words
	if data, err := lock.ReadFile(path); err != nil || json.Unmarshal(data, &known) != nil {
		return nil
	}
	return &known
}

// AllWords returns every message of a chat, oldest first.
func AllWords(s *state.Session) []Message {
	messages := []Message{}
	for _, extension := range []string{".older.jsonl", ".jsonl"} {
		data, _ := lock.ReadFile(readableFile(s, extension))
		for line := range bytes.Lines(data) {
			var message Message
			if json.Unmarshal(line, &message) == nil { // a kill may have cut a line short
				messages = append(messages, message)
			}
		}
	}
	return messages
}

// Goal returns the declared goal, or else the user's latest request. A session of release 2 has the first instead.
func Goal(s *state.Session, d *model.Document) (goal string, isPrompt bool) {
	const maxGoalBytes = 500
	if d.Goal != "" {
		return d.Goal, false
	}
	if goal = d.Opening.FirstRequest(); goal != "" {
		return goal, true
	}
	if known := WordsOf(s); known != nil {
		goal = known.LatestRequest(maxGoalBytes)
	}
	return goal, goal != ""
}

// Hear keeps a message that the host has delivered from the user. isChosenID means that the session's id is not the host's.
func Hear(ctx context.Context, s *state.Session, isChosenID bool, message Message) error {
	message.At = s.Store.Now().UTC()
	message.Text = words.MaskPasswords(bothEnds(receipt.Mask(message.Text)))
	message.Path = receipt.Mask(message.Path)
	err := editWords(ctx, s, wordsFile(s, isChosenID, ".json"), func(known *Words) {
		known.Add(message.Kind, message.Text, message.Path)
		message.Number = known.Total
		if known.Latest == known.Total {
			known.AskedAt = message.At
		}
	})
	if err == nil {
		err = appendMessage(wordsFile(s, isChosenID, ".jsonl"), message)
	}
	return fault.CannotWrite(err)
}

// bothEnds leaves out the middle of a text that is too long. It cuts between words, so that no secret is cut in two.
func bothEnds(text string) string {
	if len(text) <= maxMessageBytes {
		return text
	}
	head, tail := text[:maxMessageBytes/2], text[len(text)-maxMessageBytes/2:]
	head = head[:strings.LastIndexAny(head, " \n")+1]
	_, tail, _ = strings.Cut(tail, " ")
	return head + "\n…\n" + tail
}

func editWords(ctx context.Context, s *state.Session, path string, edit func(*Words)) error {
	if path == "" {
		return nil // the user has no state folder, or the chat has no words
	}
	defer lockInUserDir(ctx, place.ChatsName, s.ID(), "words.lock")()
	known := cmp.Or(readWords(path), &Words{})
	edit(known)
	return s.Store.Disk.Swap(path, schemas.JSON(known, ""))
}

func appendMessage(path string, message Message) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, strings.TrimSuffix(path, ".jsonl")+".older.jsonl") // if this fails, the log grows on
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = log.Write(schemas.JSON(message, ""))
	return errors.Join(err, log.Close())
}
