package capture

import "time"

// Supported reports whether this system has capture.
const Supported = false

// Run is never called, since no function is written for Windows.
func Run([]string, func() time.Time) (exitCode int) { return 126 }
