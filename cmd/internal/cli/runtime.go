package cli

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// addSpareProcessor leaves Go's scheduler an idle processor while every core is busy with stats. Without one
// it keeps moving them between threads in mid-call, and Git is started late.
var addSpareProcessor = sync.OnceFunc(func() { runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) })

// postponeCollecting suits a look at the files: nearly all that it allocates stays in use, so
// the collections on the way to 32 MiB would only take a core from the stats. Later ones come
// early, since a command that runs needs the memory more.
func postponeCollecting() {
	debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
}
