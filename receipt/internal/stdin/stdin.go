// Package stdin hands a command what was piped or redirected into devstate, and tells whether the
// command read any of it.
//
// Three kinds of caller look alike. The first means its input for the command. The second, such as a
// "while read" loop or a Git hook, has input of its own, which should stay unread. The third is a host
// that leaves an empty pipe open, on which a command would wait for ever.
package stdin

import (
	"io"
	"io/fs"
	"os"
)

// smallestPipe is the smallest capacity of a pipe, in bytes.
const smallestPipe = 4096

// An Offer is the input that one run may read.
type Offer struct {
	// File is the command's stdin. It is nil if there is no input.
	File *os.File
	end  func() (wasRead bool)
}

// End reports whether the command read any input. Call it after the command has ended.
func (o Offer) End() (wasRead bool) { return o.end != nil && o.end() }

// Waiting reports whether a source, which may be nil, has input that nobody has read.
func Waiting(source *os.File) bool {
	info, err := source.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		position, err := source.Seek(0, io.SeekCurrent)
		return err == nil && position < info.Size()
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0:
		return unread(source) > 0 || isInPipeline(source) && !hasEnded(source)
	}
	return false
}

// From offers a source's input to the command. Where possible, the input stays there for the caller to read too.
func From(source *os.File) Offer {
	if !Waiting(source) {
		return Offer{}
	}
	start, err := source.Seek(0, io.SeekCurrent)
	if info, _ := source.Stat(); err != nil || !info.Mode().IsRegular() {
		return fromStream(source)
	}
	return Offer{File: source, end: func() bool {
		position, _ := source.Seek(0, io.SeekCurrent)
		_, _ = source.Seek(start, io.SeekStart)
		return position != start
	}}
}

// Watch gives the command the source itself, whatever it holds. Input that has yet to arrive counts
// as read unless some is left over at the end.
func Watch(source *os.File) Offer {
	start, seekErr := source.Seek(0, io.SeekCurrent)
	info, err := source.Stat()
	isOpenPipe := err == nil && info.Mode()&fs.ModeNamedPipe != 0 && !hasEnded(source)
	switch isWaiting := Waiting(source); {
	case !isWaiting && isOpenPipe: // a host's pipe stays open, but a slow writer ends
		return Offer{File: source, end: func() bool { return hasEnded(source) && unread(source) == 0 }}
	case !isWaiting:
		return Offer{File: source}
	case seekErr == nil:
		return Offer{File: source, end: func() bool {
			position, _ := source.Seek(0, io.SeekCurrent)
			return position != start
		}}
	case unread(source) == 0:
		return Offer{File: source, end: func() bool { return unread(source) == 0 }}
	}
	return shared(source)
}

// shared lets the command read the stream itself. A full stream counts as read, since a writer may refill it unseen.
func shared(source *os.File) Offer {
	before := unread(source)
	return Offer{File: source, end: func() bool { return before >= smallestPipe || unread(source) != before }}
}
