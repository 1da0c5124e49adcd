//go:build !otherunix

package stdin

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// isInPipeline reports whether a sibling of this process writes the stream, as in "slow | devstate".
// This distinguishes a writer that has yet to begin from a host, which will never write.
func isInPipeline(stream *os.File) bool {
	own, err := stream.Stat()
	if err != nil {
		return false
	}
	siblings, _ := os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", os.Getppid()))
	return slices.ContainsFunc(strings.Fields(string(siblings)), func(sibling string) bool {
		output, err := os.Stat("/proc/" + sibling + "/fd/1")
		return err == nil && os.SameFile(own, output)
	})
}

// A relay copies a stream into a pipe of the command's own. It takes nothing out of the stream until
// the command has read all of the copy and there is more to come.
type relay struct {
	source, reading, writing *os.File
	stopped, done            chan struct{}
	// copied is how many bytes went into the pipe before the command could have read any.
	copied  int
	drained bool
}

func fromStream(source *os.File) Offer {
	reading, writing, err := os.Pipe()
	if err != nil {
		return shared(source)
	}
	r := &relay{source: source, reading: reading, writing: writing, stopped: make(chan struct{}), done: make(chan struct{})}
	go r.run()
	return Offer{File: reading, end: r.end}
}

func (r *relay) run() {
	hasMore := r.lend()
	close(r.done)
	if hasMore {
		_, _ = io.CopyN(io.Discard, r.source, int64(r.copied))
		_, _ = io.Copy(r.writing, r.source)
	}
	_ = r.writing.Close()
}

// lend copies the stream's first bytes, and reports whether the command wants more than those.
func (r *relay) lend() (hasMore bool) {
	if !r.waitUntil(func() bool { return unread(r.source) > 0 || hasEnded(r.source) }) {
		return false
	}
	r.copied = r.peek()
	isAll := func() bool { return hasEnded(r.source) && unread(r.source) <= r.copied }
	if !r.waitUntil(func() bool { return isAll() || unread(r.reading) == 0 && r.sourceHasMore() }) {
		return false
	}
	r.drained = !isAll()
	return r.drained
}

// sourceHasMore reports whether the source has more than was copied, or is so full that its writer may be blocked.
func (r *relay) sourceHasMore() bool {
	return unread(r.source) > r.copied || r.copied >= smallestPipe
}

// peek copies the source's bytes without consuming them: with tee for a pipe, and MSG_PEEK for a socket.
func (r *relay) peek() (copied int) {
	control(r.source, func(source int) {
		control(r.writing, func(pipe int) {
			teed, err := unix.Tee(source, pipe, 1<<20, unix.SPLICE_F_NONBLOCK)
			if err == nil {
				copied = int(teed)
				return
			}
			buffer := make([]byte, smallestPipe)
			if n, _, err := unix.Recvfrom(source, buffer, unix.MSG_PEEK|unix.MSG_DONTWAIT); err == nil {
				copied, _ = unix.Write(pipe, buffer[:n])
			}
		})
	})
	return max(copied, 0)
}

func (r *relay) waitUntil(condition func() bool) (met bool) {
	for !condition() {
		select {
		case <-r.stopped:
			return false
		case <-time.After(2 * time.Millisecond):
		}
	}
	return true
}

func (r *relay) end() (wasRead bool) {
	close(r.stopped)
	<-r.done
	defer r.reading.Close()
	return r.drained || unread(r.reading) < r.copied
}
