package cli

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// addSpareProcessor raises GOMAXPROCS by one, so that a processor is idle while every core is in a stat call.
// Otherwise the scheduler keeps moving processors between threads in mid-call, and Git starts late.
var addSpareProcessor = sync.OnceFunc(func() { runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) })

// postponeCollecting delays the first garbage collection until 32 MiB. A scan of the files keeps nearly all
// that it allocates, so collecting would only take a core from it. Later collections come early, to leave
// memory for the command that runs.
func postponeCollecting() {
	debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
}
