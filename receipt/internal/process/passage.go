package process

import (
	"errors"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

// A command that fails often writes its last lines and exits at once. So its pipe stays open a little
// longer than its reader's, for as much as a pipe would have taken anyway.
const (
	lastWordsTime  = 100 * time.Millisecond
	lastWordsBytes = 32 << 10
)

// A passage makes a pump behave as if the command wrote to the caller's file itself. Its methods do
// nothing on nil.
type passage struct {
	to                 *os.File
	readerLeft, wasCut atomic.Bool
	// writeErr is why a write has failed, unless its reader has left.
	writeErr  atomic.Pointer[error]
	leftAt    time.Time
	readSince int
}

func (p *passage) noteFailedWrite(err error) {
	if p == nil {
		return
	}
	if !errors.Is(err, syscall.EPIPE) {
		p.writeErr.Store(&err)
	}
	p.leftAt = time.Now()
	p.readerLeft.Store(true)
}

// mustClose is asked after each read. The pipe closes only when the command writes on, since one
// that has fallen silent has had no write fail.
func (p *passage) mustClose(read int) bool {
	if p == nil || !p.readerLeft.Load() {
		return false
	}
	p.readSince += read
	p.wasCut.Store(p.readSince > lastWordsBytes || time.Since(p.leftAt) > lastWordsTime)
	return p.wasCut.Load()
}

// handOver leaves the pipe to cat, if the pump was stopped while a child of the command still has it.
func (p *passage) handOver(pipe *os.File, why error) {
	if p == nil || !errors.Is(why, os.ErrDeadlineExceeded) {
		return
	}
	pipe.Fd() // which makes it blocking, as cat expects
	cat := exec.Command("/bin/cat")
	cat.Stdin = pipe
	cat.Stdout = p.to
	cat.Dir = "/"
	_ = cat.Start()
}
