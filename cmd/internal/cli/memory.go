package cli

import (
	"runtime"
	"runtime/debug"
)

// postponeCollecting suits a look at the files: nearly all that it allocates stays in use, so
// the collections on the way to 32 MiB would only take a core from the stats. Later ones come
// early, since a command that runs needs the memory more.
func postponeCollecting() {
	debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
}
