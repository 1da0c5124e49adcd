package state

import (
	"bytes"
	"path/filepath"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// OptedInHosts returns the hosts for which this very folder has opted in to capture.
func (p *Project) OptedInHosts() []string { return store.MarkedHosts(p.place) }

// OptIn makes these the hosts. Without any, it opts out and forgets the prompts that have no session.
func (p *Project) OptIn(hosts []string) (err error) {
	if err := p.store.Mark(p.place, model.SortedSet(hosts)); err != nil {
		return fault.CannotWrite(err)
	}
	return nil
}

// OptedIn reports whether hooks and capture may write to this session unasked.
func (s *Session) OptedIn() bool {
	return s.store.Place.Native() && store.MarkedHosts(s.store.Place.Project()) != nil
}

// Captures reports whether a command that is typed in the working directory is one to record. It is
// asked of every command, so it reads as little as it can.
func (p *Project) Captures(argv []string) bool {
	isCheck := receipt.PurposeOf(argv, p.place.WorkDir).Kind() != "" || p.requires(argv)
	return isCheck && p.OptedInHosts() != nil
}

func (p *Project) requires(argv []string) bool {
	path := filepath.Join(p.place.Root, config.Name)
	file, err := place.OpenRegular(path)
	if err != nil {
		return false
	}
	_ = file.Close()
	text, _ := lock.ReadFile(path)
	// Loading takes milliseconds. Without an escape or the zeros of UTF-16, a word stands there as it is typed.
	if !bytes.Contains(text, []byte(argv[len(argv)-1])) && !bytes.ContainsAny(text, "\\\x00") {
		return false
	}
	loaded, _ := config.Load(p.place)
	return loaded.RequirementFor(input.Command(argv, p.place.Relative(p.place.WorkDir))) != nil
}
