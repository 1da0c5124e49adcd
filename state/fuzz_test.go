package state_test

import (
	"bytes"
	"errors"
	"maps"
	"strings"
	"testing"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/review"
	"example.com/devstate.git/state/upkeep"
)

// unsyncedDisk spares a fuzzer the wait for the device.
type unsyncedDisk struct{ lock.Disk }

func (unsyncedDisk) Sync(string) error                  { return nil }
func (unsyncedDisk) SyncNames(string) error             { return nil }
func (unsyncedDisk) SyncDir(string) error               { return nil }
func (d unsyncedDisk) Swap(path string, b []byte) error { return d.WriteAt(path, 0, b) }

func requireRefusal(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*fault.Error](err); !ok {
		t.Fatalf("%v is no refusal", err)
	}
}

// A fuzzedFolder holds the sample session of format 1, with some files replaced for each input.
type fuzzedFolder struct {
	fixture
	sample image
}

func newFuzzedFolder(f *testing.F) fuzzedFolder {
	folder := fuzzedFolder{fixture: newFixture(f)}
	folder.placeFormat1()
	folder.sample = readImage(f, folder.project)
	return folder
}

const sampleDir = place.StoreName + "/sessions/local/"

func (folder fuzzedFolder) seed(name string) []byte { return []byte(folder.sample[sampleDir+name]) }

// openWith puts the sample in place, changed by edit, and returns a session of its project.
func (folder fuzzedFolder) openWith(t testing.TB, id string, edit func(image)) *state.Session {
	files := maps.Clone(folder.sample)
	edit(files)
	for _, name := range []string{place.CurrentName, place.PreviousName, place.HistoryName} {
		files[sampleDir+name] = string(resealed(name, []byte(files[sampleDir+name])))
	}
	files.restore(t, folder.project)
	s := fixture{t, folder.project, folder.outside}.open(id)
	s.Store.Disk = unsyncedDisk{s.Store.Disk}
	return s
}

// Any state and history either load, or are refused; and what recover leaves can be loaded.
func FuzzState(f *testing.F) {
	folder := newFuzzedFolder(f)
	_, err := folder.openWith(f, "local", func(image) {}).Store.Load()
	folder.must(err) // else every input would stop at the owner or the checksum
	f.Add(folder.seed(place.CurrentName), folder.seed(place.HistoryName))
	f.Add([]byte("{"), folder.seed(place.HistoryName))
	upgraded := folder.openWith(f, "local", func(image) {})
	folder.must(errOf(plan.Update(f.Context(), upgraded, plan.Settings{Phase: new("upgraded")})))
	folder.must(errOf(plan.Add(f.Context(), upgraded, plan.AddRequest{ID: "new", Summary: "new"})))
	inFormat2 := readImage(f, folder.project)
	f.Add([]byte(inFormat2[sampleDir+place.CurrentName]), []byte(inFormat2[sampleDir+place.HistoryName]))
	f.Add([]byte("{"), []byte(inFormat2[sampleDir+place.HistoryName]))
	f.Fuzz(func(t *testing.T, current, history []byte) {
		s := folder.openWith(t, "local", func(files image) {
			files[sampleDir+place.CurrentName], files[sampleDir+place.HistoryName] = string(current), string(history)
		})
		for _, err := range []error{errOf(judge.Status(t.Context(), s, false)), errOf(review.Show(s, "")), doneErr(t.Context(), s, "first", new("why"))} {
			if err != nil {
				requireRefusal(t, err)
			}
		}
		if _, err := upkeep.Recover(t.Context(), s, ""); err != nil {
			requireRefusal(t, err)
		} else if _, err := s.Store.LoadUnbound(); err != nil {
			t.Fatalf("after recover: %v", err)
		}
	})
}

// A folder from elsewhere is refused, or gives a valid session that reads only the project.
func FuzzAdopt(f *testing.F) {
	folder := newFuzzedFolder(f)
	f.Add(folder.seed(place.CurrentName), folder.seed("receipts/r1.json"))
	f.Add(bytes.ReplaceAll(folder.seed(place.CurrentName), []byte("receipt_sha256"), []byte("unknown")), []byte{})
	f.Add(bytes.ReplaceAll(folder.seed(place.CurrentName), []byte(`"main.txt"`), []byte(`"../main.txt"`)), []byte{})
	f.Add([]byte(`{"schema_version":"1.0","task_id":"t","generation":2,"artifact_roots":["/p"],"items":[{"item_id":"a","summary":"A","progress":"DONE"}],`+
		`"authority_refs":[{"authority_id":"local","path":"/p/main.txt"}]}`),
		[]byte(`{"item_id":"a","result":"PASS","argv":["x"],"cwd":"/p","artifact_fingerprints":[{"path":"/p/x","sha256":"`+strings.Repeat("0", 64)+`"}]}`))
	f.Fuzz(func(t *testing.T, current, receiptFile []byte) {
		s := folder.openWith(t, "heir", func(files image) {
			if bytes.Contains(current, []byte("schema_version")) {
				maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "receipts/r") })
			}
			files[sampleDir+place.CurrentName], files[sampleDir+"receipts/r1.json"] = string(current), string(receiptFile)
		})
		if _, err := upkeep.Adopt(t.Context(), s, "local"); err != nil {
			requireRefusal(t, err)
			if place.Exists(s.Store.Path(place.CurrentName)) {
				t.Fatal("a refused adoption left a session")
			}
			return
		}
		a, err := upkeep.Validate(t.Context(), s, false)
		if err != nil {
			t.Fatal(err)
		}
		if len(a.Problems) > 0 {
			t.Fatalf("the adopted session is not valid: %+v", a.Problems)
		}
		for _, file := range a.Files {
			if file.Verdict != model.Pending && !lock.Within(place.Resolve(s.Project().Dir(), file.Path), s.Project().Dir()) {
				t.Fatalf("%s was read", file.Path)
			}
		}
	})
}
