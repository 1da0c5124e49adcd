package state

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/schemas"
)

// unsyncedDisk spares a fuzzer the wait for the device.
type unsyncedDisk struct{ lock.Disk }

func (unsyncedDisk) Sync(string) error                  { return nil }
func (unsyncedDisk) SyncDir(string) error               { return nil }
func (d unsyncedDisk) Swap(path string, b []byte) error { return d.WriteAt(path, 0, b) }

func requireRefusal(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*Refusal](err); !ok {
		t.Fatalf("%v is no refusal", err)
	}
}

// Whatever a spec is accepted with, the state that it leaves can be stored and loaded.
func FuzzSpec(f *testing.F) {
	f.Add(`{"spec_version":"1.0","set":{"goal":"g","active_item_id":"a"},"upsert_items":[{"item_id":"a","summary":"A","after":["b"]},{"item_id":"b","summary":"B","progress":"DONE"}]}`)
	f.Add(`{"spec_version":"1.0","upsert_unresolved":[{"unresolved_id":"q","summary":"?"}],"declare_authority_refs":[{"authority_id":"s","path":"x"}],"remove_authority_ids":["s"]}`)
	f.Add("\xff\xfe{\x00}\x00")
	s := newFixture(f).open("s")
	f.Fuzz(func(t *testing.T, text string) {
		for operation, spec := range map[string]any{"init": &initSpec{}, "observe": &observeSpec{}, "verify": &verifySpec{}} {
			if err := readSpec(operation, strings.NewReader(text), spec); err != nil {
				requireRefusal(t, err)
			}
		}
		var spec updateSpec
		changed := &transaction{document: &document{}}
		err := readSpec("update", strings.NewReader(text), &spec)
		if err == nil {
			err = s.applySpec(changed, spec)
		}
		if err != nil {
			requireRefusal(t, err)
			return
		}
		_, err = decode(currentName, changed.encode())
		if err = errors.Join(err, schemas.Validate("state", changed.encode())); err != nil {
			t.Fatal(err)
		}
	})
}

// resealed gets a mutated file past its checksum, to the code behind it.
func resealed(data []byte) []byte {
	key := bytes.LastIndex(data, []byte(checksumKey))
	if key < 0 {
		return data
	}
	return seal(append(data[:key:key], checksumKey+`"`+blankChecksum+"\"}\n"...))
}

func resealedLines(data []byte) (lines []byte) {
	for line := range bytes.Lines(data) {
		lines = append(lines, resealed(line)...)
	}
	return lines
}

// A fuzzedFolder is the sample session, with two of its files replaced for each input.
type fuzzedFolder struct {
	fixture
	files image
}

const sampleDir = storeName + "/sessions/sample/"

func newFuzzedFolder(f *testing.F) fuzzedFolder {
	folder := fuzzedFolder{fixture: newFixture(f)}
	s := folder.fill("sample")
	folder.must(errOf(s.Observe(f.Context(), ObserveRequest{ItemID: "b", Paths: []string{"main.txt"}})))
	folder.files = readImage(f, folder.project)
	return folder
}

func (folder fuzzedFolder) with(t *testing.T, replaced image) fixture {
	folder.files.restore(t, folder.project)
	for name, text := range replaced {
		if err := os.WriteFile(filepath.Join(folder.project, sampleDir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return fixture{t, folder.project, folder.outside}
}

func (f fixture) openUnsynced(id string) *Session {
	s := f.open(id)
	s.disk = unsyncedDisk{s.disk}
	return s
}

// Any state and history either load, or are refused; and what recover leaves is valid.
func FuzzState(f *testing.F) {
	folder := newFuzzedFolder(f)
	f.Add([]byte(folder.files[sampleDir+currentName]), []byte(folder.files[sampleDir+historyName]))
	f.Add([]byte("{"), []byte(folder.files[sampleDir+historyName]))
	f.Fuzz(func(t *testing.T, current, history []byte) {
		s := folder.with(t, image{currentName: string(resealed(current)), historyName: string(resealedLines(history))}).openUnsynced("sample")
		for _, err := range []error{errOf(s.Validate(t.Context(), true)), errOf(s.Show("")), errOf(s.Done(t.Context(), "a", nil, nil))} {
			if err != nil {
				requireRefusal(t, err)
			}
		}
		if _, err := s.Recover(t.Context(), ""); err != nil {
			requireRefusal(t, err)
		} else if _, _, err := s.loadUnbound(); err != nil {
			t.Fatalf("after recover: %v", err)
		}
	})
}

// A folder from elsewhere is refused, or gives a valid session that reads only the project.
func FuzzAdopt(f *testing.F) {
	folder := newFuzzedFolder(f)
	f.Add([]byte(folder.files[sampleDir+currentName]), []byte(folder.files[sampleDir+"receipts/r1.json"]))
	f.Add([]byte(`{"schema_version":"1.0","task_id":"t","generation":2,"artifact_roots":["/p"],"items":[{"item_id":"a","summary":"A","progress":"DONE"}],`+
		`"authority_refs":[{"authority_id":"s","path":"/p/main.txt"}]}`),
		[]byte(`{"item_id":"a","result":"PASS","argv":["x"],"cwd":"/p","artifact_fingerprints":[{"path":"/p/x","sha256":"`+blankChecksum+`"}]}`))
	f.Fuzz(func(t *testing.T, current, receiptFile []byte) {
		fixture := folder.with(t, image{currentName: string(resealed(current)), "receipts/r1.json": string(receiptFile)})
		if bytes.Contains(current, []byte("schema_version")) {
			for _, name := range []string{"r2", "r3", "r4"} {
				fixture.must(os.Remove(filepath.Join(folder.project, sampleDir, receiptsName, name+receiptSuffix)))
			}
		}
		s := fixture.openUnsynced("heir")
		if _, err := s.Adopt(t.Context(), "sample"); err != nil {
			if requireRefusal(t, err); exists(s.path(currentName)) {
				t.Fatal("a refused adoption left a session")
			}
			return
		}
		a, err := s.Validate(t.Context(), false)
		if err != nil || len(a.Problems) > 0 {
			t.Fatalf("the adopted session is not valid: %v %+v", err, a)
		}
		for _, file := range a.Files {
			if file.Verdict != Pending && !inside(resolve(s.project, file.Path), s.project) {
				t.Fatalf("%s was read", file.Path)
			}
		}
	})
}
