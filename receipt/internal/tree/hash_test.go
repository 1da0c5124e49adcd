package tree

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestProgressIsShownOnceAScanIsLong(t *testing.T) {
	calls := make(chan [2]int, 1000)
	tree := New(Options{Now: time.Now, Progress: func(done, total int) { calls <- [2]int{done, total} }})
	var done atomic.Int64
	done.Store(3)

	tree.scanStart = time.Now().Add(time.Hour)
	tree.reportProgress(&done, 10)()
	if len(calls) > 0 {
		t.Errorf("a short scan reported %v", <-calls)
	}

	tree.scanStart = time.Now().Add(-time.Second)
	stop := tree.reportProgress(&done, 10)
	first := <-calls
	stop()
	close(calls)
	var last [2]int
	for call := range calls {
		last = call
	}
	if first != [2]int{3, 10} || last != [2]int{10, 10} {
		t.Errorf("a long scan reported %v first and %v last", first, last)
	}
}
