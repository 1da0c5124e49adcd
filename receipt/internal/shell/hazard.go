// Package shell finds shell scripts that can exit 0 though a command failed.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Hazard is a way in which a script can hide a failure.
type Hazard struct {
	Reason string
	Sound  []string
}

// HiddenFailure returns nil unless argv is a -c script that can hide a failure.
func HiddenFailure(argv []string) *Hazard {
	if len(argv) < 3 || !strings.HasSuffix(argv[0], "sh") || argv[1] != "-c" {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(argv[2]), "")
	if err != nil {
		return &Hazard{Reason: "the script could not be parsed"}
	}
	if len(file.Stmts) == 1 {
		if _, simple := file.Stmts[0].Cmd.(*syntax.CallExpr); simple {
			return nil
		}
	}
	return &Hazard{Reason: "the script is more than one command"}
}
