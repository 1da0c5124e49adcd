package state_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/run"
)

// TestMain also lets the test binary serve as a check: "check DIR" leaves DIR/ran behind, and
// fails if DIR/fail exists.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "check" {
		_, _ = os.Stdout.WriteString("some output\n")
		if os.WriteFile(filepath.Join(os.Args[2], "ran"), nil, 0o600) != nil || place.Exists(filepath.Join(os.Args[2], "fail")) {
			os.Exit(1)
		}
		os.Exit(0)
	}
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	userState, err := os.MkdirTemp("", "devstate-user-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(userState) }()
	_ = os.Setenv("XDG_STATE_HOME", userState)
	m.Run()
}

// A fixture is a project outside Git, with one file.
type fixture struct {
	testing.TB
	project, outside string
}

func newFixture(t testing.TB) fixture {
	f := fixture{t, place.RealPath(t.TempDir()), t.TempDir()}
	f.must(os.WriteFile(filepath.Join(f.project, "main.txt"), []byte("one\n"), 0o600))
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) open(id string) *state.Session {
	f.Helper()
	s, err := state.Open(state.Address{WorkDir: f.project, ID: id, Here: true})
	f.must(err)
	if !place.Exists(f.home()) {
		return s
	}
	project := s.Store.Place.Project()
	project.Home = f.home()
	return state.ProjectAt(project, s.Store).Session(id)
}

// home, once it exists, stands for the project's folder in the user's state folder. It lies where a simDisk sees it.
func (f fixture) home() string { return filepath.Join(f.project, place.StoreName, "home") }

// fillAtHome is fill for the session "local" of a global install.
func (f fixture) fillAtHome() {
	f.must(os.MkdirAll(filepath.Join(f.home(), place.StoreName, place.SessionsName, "local"), 0o700))
	f.must(f.fill("local").Store.MakeToken())
}

// sandboxed makes a session's home read-only.
func (f fixture) sandboxed(s *state.Session) *state.Session {
	disk, isSimulated := s.Store.Disk.(*simDisk)
	if !isSimulated {
		disk = newSimDisk(f.project, readImage(f, f.project))
		s.Store.Disk = disk
	}
	disk.readOnly = f.home()
	return s
}

func (f fixture) argv() []string {
	self, err := os.Executable()
	f.must(err)
	return []string{self, "check", f.outside}
}

func (f fixture) verify(s *state.Session) error {
	return errOf(run.Verify(f.Context(), s, run.VerifyRequest{CheckRequest: state.CheckRequest{Argv: f.argv()}, ItemIDs: []string{"a"}}))
}

// fill gives a session a plan, a note and a check that has passed three times.
func (f fixture) fill(id string) *state.Session {
	f.Helper()
	s := f.open(id)
	f.must(errOf(plan.Init(f.Context(), s, plan.Settings{Goal: new("the goal")})))
	f.must(errOf(plan.Add(f.Context(), s, plan.AddRequest{ID: "a", Summary: "first"})))
	f.must(errOf(plan.Add(f.Context(), s, plan.AddRequest{ID: "b", Summary: "second", After: []string{"a"}})))
	_, err := plan.Note(f.Context(), s, plan.NoteRequest{Kind: model.Rule, Text: "a rule"})
	f.must(err)
	for range 3 {
		f.must(f.verify(s))
	}
	return s
}

func errOf[T any](_ T, err error) error { return err }

func doneErr(ctx context.Context, s *state.Session, id string, unverified *string) error {
	_, _, err := plan.Done(ctx, s, id, unverified, nil)
	return err
}

func refusalCode(err error) string {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code
	}
	return ""
}

// placeFormat1 makes a session that release 1 wrote the project's session "local".
func (f fixture) placeFormat1() {
	s := f.open("local")
	f.must(os.CopyFS(s.Dir(), os.DirFS("../selftest/e2e/testdata/format1")))
	sample, err := s.Store.LoadUnbound()
	f.must(err)
	for _, name := range []string{place.CurrentName, place.PreviousName, place.HistoryName} {
		data, err := os.ReadFile(s.Store.Path(name))
		f.must(err)
		data = bytes.ReplaceAll(data, []byte(sample.Owner.Folder), []byte(s.Store.Place.Owner().Folder))
		f.must(os.WriteFile(s.Store.Path(name), resealed(name, data), 0o600))
	}
}

// resealed gives a state, or each line of a history, the checksum that fits its bytes.
func resealed(name string, data []byte) []byte {
	const checksumKey = `"checksum":`
	parts := [][]byte{data}
	if name == place.HistoryName {
		parts = bytes.SplitAfter(data, []byte("\n"))
	}
	for _, part := range parts {
		if key := bytes.LastIndex(part, []byte(checksumKey)); key >= 0 {
			_, sum, _ := bytes.Cut(part[key+len(checksumKey):], []byte(`"`))
			copy(sum, model.Hash(part[:key]))
		}
	}
	return data
}
