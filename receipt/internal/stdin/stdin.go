// Package stdin hands a command what was piped or redirected into devstate, and tells whether the
// command read any of it.
//
// Three callers look alike. One means its input for the command. One, such as a "while read" loop or
// a Git hook, has input of its own, which should be left as it is. And a host leaves open a pipe on
// which nothing ever comes, and on which a command would wait for ever.
package stdin

import (
	"io"
	"io/fs"
	"os"
)

// smallestPipe is the least that a full pipe holds.
const smallestPipe = 4096

// An Offer is the input that one run may read.
type Offer struct {
	// File is the command's stdin. It is nil if there is no input.
	File *os.File
	end  func() (wasRead bool)
}

// End is called when the command has ended. It reports whether that read any input.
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

// From offers what a source holds, and leaves that for the caller to read too, where it can.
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

// Watch gives the command the source itself, whatever it holds. Of input that has yet to come, only
// what is left over shows that it was not read.
func Watch(source *os.File) Offer {
	start, seekErr := source.Seek(0, io.SeekCurrent)
	switch {
	case !Waiting(source):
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

// shared lets the command read the stream itself. A writer may refill a full one unseen, so that
// counts as read.
func shared(source *os.File) Offer {
	before := unread(source)
	return Offer{File: source, end: func() bool { return before >= smallestPipe || unread(source) != before }}
}
