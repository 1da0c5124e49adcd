// Devstate tells a coding agent which of its claims the files on disk still support.
package main

import (
	"os"

	"example.com/devstate.git/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
