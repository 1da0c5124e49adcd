package e2e

import (
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// testdata/releases holds what the binaries of releases 1 and 2 wrote, beside what they printed.
// make.sh in that folder shows how each sample was made. Samples are never regenerated.
const releases = "testdata/releases/"

// The samples were made in this project, by a binary at this path.
const (
	sampleProject = "/tmp/devstate-samples/project"
	sampleBinary  = "/tmp/devstate-samples/bin/devstate"
)

// readSample returns a file of a sample, with today's binary in the place of the release's.
func readSample(p *rig.Project, name string) string {
	p.Helper()
	data, err := os.ReadFile(releases + name)
	p.Check(err)
	return strings.ReplaceAll(string(data), sampleBinary, rig.Bin("devstate"))
}

// cloneOfSample returns a repository with the very commits that the sample was made on.
func cloneOfSample(t *testing.T, sample string) *rig.Project {
	rig.Need(t, "git")
	p := rig.NewFolder(t)
	p.Check(os.Remove(p.Path("main.txt")))
	p.Git("init", "-q", "-b", "main")
	importer := p.Command("git", "fast-import", "--quiet")
	importer.Stdin = strings.NewReader(readSample(p, sample+".commits"))
	importer.End().Exits(0)
	p.Git("reset", "-q", "--hard")
	return p
}

func TestRelease2sProjectNotesGoOnWorking(t *testing.T) {
	t.Parallel()
	p := cloneOfSample(t, "2/attested")
	wantAsStored(p, releases+"2/attested", "notes")
	wantParts(t, p.Run("notes").Stdout, "![changed")
	wantParts(t, hookSays(p, "claude", startOf("new", "startup")), "Do not touch vendor/")

	p.Write("a/TestOne", "edited")
	wantParts(t, p.Run("notes", "package").Stdout, "[changed since: a]")
	wantParts(t, p.Run("notes", "module").Stdout, "A second module", "![changed")

	p.Run("note", "--project", "--kind", "decision", "--about", "a", "One package is enough")
	p.Run("drop", "--note", "do-not-touch-vendor-eocjzvfy")
	listed := p.Run("notes").Stdout
	wantParts(t, listed, "![changed", "!vendor")
	if count := strings.Count(listed, "One package is enough"); count != 1 {
		t.Errorf("the note that was kept again is listed %d times", count)
	}
}

func TestRelease2sAttestationHoldsForItsTreeOnly(t *testing.T) {
	t.Parallel()
	p := cloneOfSample(t, "2/attested")
	statement := p.Outside("attestation.json")
	p.Write(statement, readSample(p, "2/attested.attestation.json"))
	wantAsStored(p, releases+"2/attested", "check", "--attestation", statement)
	p.Run("check", "--attestation", statement, "--policy", "main").Says("1 test ok [required]", "docs was marked done unverified")
	p.Try("check", "--attestation", statement, "--strict").Exits(1)

	p.Write("a/TestOne", "edited")
	p.Commit()
	p.Try("check", "--attestation", statement).Exits(1).Says("tree")
}
