package state

import (
	"bytes"
	"errors"
	"maps"
	"os"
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
	if key := bytes.LastIndex(data, []byte(checksumKey)); key >= 0 {
		_, sum, _ := bytes.Cut(data[key+len(checksumKey):], []byte(`"`))
		copy(sum, hashOf(data[:key]))
	}
	return data
}

func resealedLines(data []byte) (lines []byte) {
	for line := range bytes.Lines(data) {
		lines = append(lines, resealed(line)...)
	}
	return lines
}

// A fuzzedFolder holds the sample session of format 1, with some files replaced for each input.
type fuzzedFolder struct {
	fixture
	sample image
	// rebind moves a file of the sample to this folder.
	rebind *strings.Replacer
}

func newFuzzedFolder(f *testing.F) fuzzedFolder {
	folder := fuzzedFolder{fixture: newFixture(f)}
	s := folder.open("local")
	folder.must(os.CopyFS(s.dir, os.DirFS("../selftest/e2e/testdata/format1")))
	folder.sample = readImage(f, folder.project)
	d, _, err := s.loadUnbound()
	folder.must(err)
	folder.rebind = strings.NewReplacer(d.Owner.Folder, s.owner().Folder)
	return folder
}

const sampleDir = storeName + "/sessions/local/"

func (folder fuzzedFolder) seed(name string) []byte { return []byte(folder.sample[sampleDir+name]) }

// openWith puts the sample in place, changed by edit, and returns a session of its project.
func (folder fuzzedFolder) openWith(t testing.TB, id string, edit func(image)) *Session {
	files := maps.Clone(folder.sample)
	edit(files)
	for _, name := range []string{currentName, previousName, historyName} {
		data := []byte(folder.rebind.Replace(files[sampleDir+name]))
		if files[sampleDir+name] = string(resealed(data)); name == historyName {
			files[sampleDir+name] = string(resealedLines(data))
		}
	}
	files.restore(t, folder.project)
	s := fixture{t, folder.project, folder.outside}.open(id)
	s.disk = unsyncedDisk{s.disk}
	return s
}

// Any state and history either load, or are refused; and what recover leaves can be loaded.
func FuzzState(f *testing.F) {
	folder := newFuzzedFolder(f)
	_, _, err := folder.openWith(f, "local", func(image) {}).load()
	folder.must(err) // else every input would stop at the owner or the checksum
	f.Add(folder.seed(currentName), folder.seed(historyName))
	f.Add([]byte("{"), folder.seed(historyName))
	f.Fuzz(func(t *testing.T, current, history []byte) {
		s := folder.openWith(t, "local", func(files image) {
			files[sampleDir+currentName], files[sampleDir+historyName] = string(current), string(history)
		})
		for _, err := range []error{errOf(s.Assess(t.Context())), errOf(s.Show("")), errOf(s.Done(t.Context(), "first", new("why"), nil))} {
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
	f.Add(folder.seed(currentName), folder.seed("receipts/r1.json"))
	f.Add(bytes.ReplaceAll(folder.seed(currentName), []byte("receipt_sha256"), []byte("unknown")), []byte{})
	f.Add(bytes.ReplaceAll(folder.seed(currentName), []byte(`"main.txt"`), []byte(`"../main.txt"`)), []byte{})
	f.Add([]byte(`{"schema_version":"1.0","task_id":"t","generation":2,"artifact_roots":["/p"],"items":[{"item_id":"a","summary":"A","progress":"DONE"}],`+
		`"authority_refs":[{"authority_id":"s","path":"/p/main.txt"}]}`),
		[]byte(`{"item_id":"a","result":"PASS","argv":["x"],"cwd":"/p","artifact_fingerprints":[{"path":"/p/x","sha256":"`+blankChecksum+`"}]}`))
	f.Fuzz(func(t *testing.T, current, receiptFile []byte) {
		s := folder.openWith(t, "heir", func(files image) {
			if bytes.Contains(current, []byte("schema_version")) {
				maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "receipts/r") })
			}
			files[sampleDir+currentName], files[sampleDir+"receipts/r1.json"] = string(current), string(receiptFile)
		})
		if _, err := s.Adopt(t.Context(), "local"); err != nil {
			if requireRefusal(t, err); exists(s.path(currentName)) {
				t.Fatal("a refused adoption left a session")
			}
			return
		}
		a, err := s.Validate(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		if len(a.Problems) > 0 {
			t.Fatalf("the adopted session is not valid: %+v", a.Problems)
		}
		for _, file := range a.Files {
			if file.Verdict != Pending && !inside(resolve(s.project, file.Path), s.project) {
				t.Fatalf("%s was read", file.Path)
			}
		}
	})
}
