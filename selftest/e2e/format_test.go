package e2e

import (
	"fmt"
	"os"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// testdata/format1 is a session as the first release stored it. It is never regenerated: every
// later release must open it whole, and compute the same fingerprints.
func TestFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	for i := range 600 { // enough for several chunks
		p.Write(fmt.Sprintf("src/%d/file-%d.txt", i%7, i), fmt.Sprintln(i))
	}
	p.Write("out.bin", "built")
	p.Check(os.CopyFS(p.Path("DEV_STATE/sessions/local"), os.DirFS("testdata/format1")))
	p.Try("status").Exits(1).Says("adopt local")
	p.Run("adopt", "local")
	opensWhole := func() {
		p.Run("validate", "--full")
		p.Run("status", "--full").Says(
			"Goal:  Keep format 1 readable\n       | 日本語", "Phase: testing", "Next:  Fix second", "From:  session earlier",
			"Do not touch vendor/", "Decision: Flat files", "Dead end: A database", "Note: Plain",
			"done      first   Passes  (FRESH c1 c2)", "active    second  Fails  (FAILED c3)",
			"delegated third   Is delegated  (PENDING c4; to helper",
			"done      fourth  Is forced  (declared, no evidence; unverified: no time; dropped c5 fake out dropped while PENDING)",
			"blocked   fifth   Is blocked  (files observed, no check; after second)", "q1  Which one?  Until: Someone picks",
			"[--only src --ignore src/3 --artifact out.bin --ok-exit 3]", "Observed authority main.txt: unchanged", "Once: publish (fake out published) ran",
		)
		p.Run("show", "c3").Says("FAIL, exit 1", "the failure")
		p.Run("log").Says("created session earlier", "(overriding")
		p.Run("once", "publish", "--", "fake", "out", "published").Says("published", "was not run again")
	}
	opensWhole()
	p.Check(os.Remove(p.Path("DEV_STATE/sessions/local/current.json")))
	p.Run("recover").Says("Nothing was lost")
	opensWhole()
	if _, err := rig.CheckStored(p.Dir); err != nil {
		t.Error(err)
	}
}

// testdata/format2 is a captured session with its project's config, one of its notes and its attestation, beside what
// the binary that wrote them said. They are never regenerated.
const format2 = "testdata/format2/"

func placeFormat2Project(p *rig.Project) {
	p.Write("a/TestOne", "")
	p.Write("a/Vet", "")
	for name, place := range map[string]string{"config.json": "DEV_STATE/config.json", "rule.txt": "DEV_STATE/notes/rule.txt"} {
		stored, err := os.ReadFile(format2 + name)
		p.Check(err)
		p.Write(place, string(stored))
	}
}

func TestFormat2OpensWhole(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	placeFormat2Project(p)
	p.PlaceSample(format2 + "session")
	opensWhole := func(flags ...string) {
		wantAsStored(p, format2+"session", "status", flags...)
		wantAsStored(p, format2+"session", "log", flags...)
		p.Run(append([]string{"validate", "--full"}, flags...)...)
		p.Run(append([]string{"show", "c1"}, flags...)...).Says("--- FAIL: TestOne")
	}
	opensWhole()
	p.Run("adopt", "local", "--session", "heir")
	opensWhole("--session", "heir")
	for _, name := range []string{"current.json", "previous.json"} {
		p.Check(os.Remove(p.Path(rig.LocalSession + "/" + name)))
	}
	p.Run("recover")
	p.Run("status", "--full").Says("Keep format 2 readable 日本語", "A todo", "SLOW=1", "Flat files [about main.txt]")
	p.Run("report").Says("Mend the first test")
}

func TestAnAttestationOfFormat2IsAccepted(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	placeFormat2Project(p)
	p.Check(os.Rename(p.Path("DEV_STATE/notes/rule.txt"), p.Path("DEV_STATE/notes/do-not-touch-vendor-gwbyfcxs.txt")))
	p.Commit()
	statement, err := os.ReadFile(format2 + "attestation.json")
	p.Check(err)
	p.Feed(string(statement), "check", "--attestation", "-").Exits(0).Says("fake [required]", "forced was marked done unverified")
}
