//go:build unix

package e2e

import "testing"

func TestAnAdoptedPassMakesNobodyListAFolderOutsideTheProject(t *testing.T) {
	p := newWork(t)
	p.Write("go.mod", "module m\n\nreplace lib => "+p.Outside("lib")+"\n")
	p.Write(p.Outside("lib/lib.go"), "package lib\n")
	first, _ := begins(p, "first", "startup", "Add a parser")
	first.runs("go test ./...")
	first.Run("status").Says("FRESH c1")

	second, _ := begins(p, "second", "clear", "Go on")
	second.Run("adopt", "first").Says("names files outside the project")
	p.Run("gc", "first")
	p.Write(p.Outside("lib/private.go"), "package lib\n")
	wantNone(t, second.Run("status").Says("UNKNOWN c1").Stdout, "private.go")

	second.runs("go test ./...")
	second.Run("status").Says("FRESH c1")
}
