package chat

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
)

// IsRepeat reports whether the hook of the other level has had an event already. A host calls both the user's
// hook and the project's, but either may be untrusted or switched off, so neither can simply leave the event
// to the other. digest identifies the event.
func IsRepeat(ctx context.Context, chat, digest string, isGlobal bool) bool {
	const remembered = 64
	path := place.InUserDir(place.ChatsName, chat, "unpaired")
	if !input.IsID(chat) {
		return false
	}
	defer lockInUserDir(ctx, place.ChatsName, chat, "unpaired.lock")()
	own, other := "project:"+digest, "user:"+digest
	if isGlobal {
		own, other = other, own
	}
	text, _ := os.ReadFile(path)
	unpaired := strings.Fields(string(text))
	at := slices.Index(unpaired, other)
	if at >= 0 {
		unpaired = slices.Delete(unpaired, at, at+1)
	} else {
		unpaired = append(unpaired[max(0, len(unpaired)-remembered):], own)
	}
	_ = os.WriteFile(path, []byte(strings.Join(unpaired, "\n")), 0o600) // if this fails, both hooks act
	return at >= 0
}

// LockStop keeps the chat's other Stop hook waiting until release is called, or ctx ends.
func LockStop(ctx context.Context, chat string) (release func()) {
	if !input.IsID(chat) || len(GlobalHosts()) == 0 {
		return func() {}
	}
	return lockInUserDir(ctx, place.ChatsName, chat, "stop.lock")
}

// lockInUserDir locks a file in the user's state folder. Where it cannot, it locks nothing.
func lockInUserDir(ctx context.Context, names ...string) (release func()) {
	path := place.InUserDir(names...)
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return func() {}
	}
	release, err := lock.Acquire(ctx, path)
	if err != nil {
		return func() {}
	}
	return release
}
