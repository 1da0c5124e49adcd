package process

import (
	"errors"
	"os"
)

// RunAttached needs process groups and signals, which Windows lacks.
func RunAttached(Command, *os.File, *os.File) (Exit, error) { return Exit{}, errors.ErrUnsupported }
