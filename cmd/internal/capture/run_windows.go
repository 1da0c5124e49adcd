package capture

import "time"

// Run is never called, since no function is written for Windows.
func Run([]string, func() time.Time) (exitCode int) { return 126 }
