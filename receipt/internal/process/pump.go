package process

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// lateOutput is how long a helper that outlives the command, such as tee, may still write.
	lateOutput = 100 * time.Millisecond
	// stuckReader is how long an interrupted run waits for whoever reads the live output.
	stuckReader = killGrace + time.Second
)

// A pump copies a pipe to a Stream. A background child may hold the pipe open for ever, so
// the end of the command's own output is found by a marker written behind it: unlike a
// timer, that loses nothing on a busy machine or to a slow reader.
type pump struct {
	in, out *os.File
	marker  atomic.Pointer[[]byte]
	drained chan struct{} // the marker has come through
	closed  chan struct{} // no writer is left

	mutex  sync.Mutex
	stream Stream

	// passage is nil unless the command is attached.
	passage *passage
}

func startPump(stream Stream) (*pump, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	return pumpBetween(in, out, stream, nil), nil
}

func pumpBetween(in, out *os.File, stream Stream, attached *passage) *pump {
	p := &pump{in: in, out: out, stream: stream, passage: attached, drained: make(chan struct{}), closed: make(chan struct{})}
	go p.copy()
	return p
}

func (p *pump) copy() {
	defer close(p.closed)
	defer p.out.Close()
	buffer := make([]byte, 256<<10)
	held, searching := 0, true
	for {
		n, err := p.out.Read(buffer[held:])
		data := buffer[:held+n]
		held = 0
		marker := p.marker.Load()
		if marker == nil || !searching || err != nil {
			p.emit(data)
		} else if before, after, found := bytes.Cut(data, *marker); found {
			p.emit(before)
			p.emit(after)
			searching = false
			close(p.drained)
		} else {
			// The marker may be split between two reads.
			whole := max(0, len(data)-len(*marker))
			p.emit(data[:whole])
			held = copy(buffer, data[whole:])
		}
		if err != nil {
			p.passage.handOver(p.out, err)
			return
		}
		if marker == nil && p.passage.mustClose(n) {
			return
		}
	}
}

func (p *pump) emit(data []byte) {
	p.mutex.Lock()
	live := p.stream.Live
	if p.stream.Capture != nil {
		_, _ = p.stream.Capture.Write(data)
	}
	p.mutex.Unlock()
	if live == nil || len(data) == 0 {
		return
	}
	if _, err := live.Write(data); err != nil {
		p.passage.noteFailedWrite(err)
		p.mutex.Lock()
		p.stream.Live = nil
		p.mutex.Unlock()
	}
}

// finish returns once all that the command wrote has been passed on.
func (p *pump) finish(ctx context.Context) {
	marker := []byte(rand.Text())
	p.marker.Store(&marker)
	go func() {
		_, _ = p.in.Write(marker)
		_ = p.in.Close()
	}()
	abandoned := make(chan struct{})
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stuckReader, func() { close(abandoned) }) })()
	select {
	case <-p.drained:
	case <-p.closed:
	case <-abandoned:
	}
	select {
	case <-p.closed:
	case <-time.After(lateOutput):
		if p.passage != nil && p.out.SetReadDeadline(time.Now()) == nil {
			<-p.closed
		}
	}
	p.mutex.Lock()
	p.stream = Stream{}
	p.mutex.Unlock()
}
