package tree

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// batchSize splits a huge folder, so that it too keeps every core busy.
const batchSize = 512

// cores is taken at the start, so that a processor which the program adds later stays spare.
var cores = runtime.GOMAXPROCS(0)

// parallel calls work for each number below n, on all cores, until ctx ends.
func parallel(ctx context.Context, n int, work func(i int)) error {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(n, cores) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
	return context.Cause(ctx)
}
