//go:build unix

package e2e

import (
	"testing"

	"example.com/devstate.git/state/model"
)

func TestAWitnessedPassIsInDoubtIfItsJUnitFolderHidesASource(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write("reports/old.xml", `<testsuite tests="1"/>`)
	h.Run("verify", "--junit", "reports", "--", "go", "test", "./...")
	const line = `go test ./... && echo '<testsuite tests="1"/>' >reports/new.xml`
	h.calls(line).Exits(0)
	h.Expect(model.Fresh)

	h.Write("reports/report.go", "package reports\n")
	h.calls(line).Exits(0)
	wantParts(t, h.Expect(model.Unknown).Reason, "takes reports/report.go out of the scope")
}
