package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// testdata/release1 holds sessions that the binary of release 1 wrote, each beside what that
// binary said of it. They are never regenerated.
//
// "busy" has an override, a delegate, a once key, and both a check and a once that were killed.
// "imported" was adopted from DEV_STATE 1.1.
func forEachRelease1Session(t *testing.T, test func(p *rig.Project, sample string)) {
	t.Parallel()
	for _, name := range []string{"busy", "imported"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, sample := rig.NewFolder(t), "testdata/release1/"+name
			p.PlaceSample(sample)
			test(p, sample)
		})
	}
}

// undocumentedKeys are keys that a release printed, but that no doc or schema promises.
var undocumentedKeys = []string{"changed_during_run", "flaky", "last_activity", "ready"}

// leaves returns each plain value in a JSON text, with its path. It skips undocumented keys.
func leaves(path string, value json.RawMessage) (found []string) {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case value[0] == '[' && json.Unmarshal(value, &list) == nil:
		for i, element := range list {
			found = append(found, leaves(fmt.Sprintf("%s[%d]", path, i), element)...)
		}
	case value[0] == '{' && json.Unmarshal(value, &object) == nil:
		for key, member := range object {
			if !slices.Contains(undocumentedKeys, key) {
				found = append(found, leaves(path+"."+key, member)...)
			}
		}
	default:
		found = []string{path + " = " + string(value)}
	}
	return found
}

// wantAsStored compares the data of a command with what the sample's release printed. There may be
// more of it now.
func wantAsStored(p *rig.Project, sample, command string, flags ...string) {
	p.Helper()
	stored, err := os.ReadFile(sample + "." + command + ".json")
	p.Check(err)
	var then rig.Result[json.RawMessage]
	p.Check(json.Unmarshal(stored, &then))
	now := leaves("", rig.Parse[json.RawMessage](p.Run(append([]string{command, "--json"}, flags...)...)).Data)
	for _, leaf := range leaves("", then.Data) {
		// An adoption becomes the origin of the new session.
		toldAnew := len(flags) > 0 && strings.HasPrefix(leaf, ".origin.")
		if !slices.Contains(now, leaf) && !toldAnew {
			p.Errorf("%s no longer has %s", command, leaf)
		}
	}
}

func TestReadingARelease1SessionWritesNothing(t *testing.T) {
	forEachRelease1Session(t, func(p *rig.Project, sample string) {
		before := p.Listing(".")
		wantAsStored(p, sample, "status")
		wantAsStored(p, sample, "log")
		for _, command := range []string{"status --compact", "status --full", "show r1", "report", "sessions", "validate --full", "reconcile", "gc --dry-run"} {
			p.Run(strings.Fields(command)...)
		}
		p.Try("check", "--strict").Exits(1)
		wantParts(p, hookSays(p, "claude", startOf("local", "resume")), "FAILED c")
		if p.Listing(".") != before {
			p.Error("reading changed a file")
		}
	})
}

func TestARelease1SessionCanBeAdopted(t *testing.T) {
	forEachRelease1Session(t, func(p *rig.Project, sample string) {
		before := p.Listing(rig.LocalSession)
		p.Run("adopt", "local", "--session", "heir")
		wantAsStored(p, sample, "status", "--session", "heir")
		wantAsStored(p, sample, "log", "--session", "heir")
		p.Run("validate", "--full", "--session", "heir")
		if p.Listing(rig.LocalSession) != before {
			p.Error("the source was changed")
		}
	})
}

func TestARelease1SessionCanBeRecovered(t *testing.T) {
	forEachRelease1Session(t, func(p *rig.Project, sample string) {
		p.Write(rig.LocalSession+"/current.json", "{")
		p.Run("recover").Says("Nothing was lost")
		wantAsStored(p, sample, "status")
		wantAsStored(p, sample, "log")
		p.Run("validate", "--full")
	})
}

func storedFormat(p *rig.Project, name string) int {
	var stored struct{ Format int }
	p.Check(json.Unmarshal([]byte(p.Read(rig.LocalSession+"/"+name)), &stored))
	return stored.Format
}

func TestTheFirstWriteUpgradesARelease1Session(t *testing.T) {
	forEachRelease1Session(t, func(p *rig.Project, sample string) {
		history := p.Read(rig.LocalSession + "/history.jsonl")
		p.Run("update", "--phase", p.Status().Phase).Says("No change")
		if storedFormat(p, "current.json") != 1 {
			p.Error("a write that changed nothing upgraded the session")
		}
		p.Run("note", "in format 2")
		added, keptOldLines := strings.CutPrefix(p.Read(rig.LocalSession+"/history.jsonl"), history)
		if storedFormat(p, "current.json") != 2 || storedFormat(p, "previous.json") != 2 || !keptOldLines || strings.Count(added, "\n") != 1 {
			p.Fatalf("the upgrade was not one commit behind the old history: %s", added)
		}
		wantWhole := func(flags ...string) {
			wantAsStored(p, sample, "status", flags...)
			wantAsStored(p, sample, "log", flags...)
			p.Run(append([]string{"validate", "--full"}, flags...)...)
			p.Run(append([]string{"show", "r1"}, flags...)...)
			p.Run(append([]string{"log"}, flags...)...).Says("in format 2")
		}
		wantWhole()
		p.Run("adopt", "local", "--session", "heir")
		wantWhole("--session", "heir")
		p.Write(rig.LocalSession+"/current.json", "{")
		p.Run("recover").Says("Nothing was lost")
		wantWhole()
	})
}

func TestAHistoryOfBothFormatsAloneRebuildsThePlan(t *testing.T) {
	forEachRelease1Session(t, func(p *rig.Project, _ string) {
		p.Run("note", "first in format 2")
		p.Run("add", "new", "Second in format 2")
		before := p.Status()
		p.Check(os.Remove(p.Path(rig.LocalSession + "/current.json")))
		p.Check(os.Remove(p.Path(rig.LocalSession + "/previous.json")))
		p.Run("recover")
		after := p.Status()
		if !slices.Equal(after.Notes, before.Notes) || len(after.Items) != len(before.Items) || len(after.Checks) != len(before.Checks) {
			p.Errorf("had %+v\nhas %+v", before, after)
		}
	})
}
