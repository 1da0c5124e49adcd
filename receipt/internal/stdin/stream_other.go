//go:build !linux || otherunix

package stdin

import "os"

// Only Linux can copy from a pipe without consuming it, or say who writes to a pipe.

func fromStream(source *os.File) Offer { return shared(source) }

func isInPipeline(*os.File) bool { return false }
