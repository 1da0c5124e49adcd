package state

import (
	"os"
	"path/filepath"
	"testing"
)

// TestMain also lets the test binary serve as a check: "check DIR" leaves DIR/ran behind, and
// fails if DIR/fail exists.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "check" {
		_, _ = os.Stdout.WriteString("some output\n")
		if os.WriteFile(filepath.Join(os.Args[2], "ran"), nil, 0o600) != nil || exists(filepath.Join(os.Args[2], "fail")) {
			os.Exit(1)
		}
		os.Exit(0)
	}
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	m.Run()
}

// A fixture is a project outside Git, with one file.
type fixture struct {
	testing.TB
	project, outside string
}

func newFixture(t testing.TB) fixture {
	f := fixture{t, realPath(t.TempDir()), t.TempDir()}
	f.must(os.WriteFile(filepath.Join(f.project, "main.txt"), []byte("one\n"), 0o600))
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) open(id string) *Session {
	f.Helper()
	s, err := Open(Address{WorkDir: f.project, ID: id, Here: true})
	f.must(err)
	return s
}

func (f fixture) argv() []string {
	self, err := os.Executable()
	f.must(err)
	return []string{self, "check", f.outside}
}

func (f fixture) verify(s *Session) error {
	return errOf(s.Verify(f.Context(), VerifyRequest{CheckRequest: CheckRequest{Argv: f.argv()}, ItemIDs: []string{"a"}}))
}

// fill gives a session a plan, a note and a check that has passed three times.
func (f fixture) fill(id string) *Session {
	f.Helper()
	s := f.open(id)
	f.must(errOf(s.Init(f.Context(), Settings{Goal: new("the goal")})))
	f.must(errOf(s.Add(f.Context(), AddRequest{ID: "a", Summary: "first"})))
	f.must(errOf(s.Add(f.Context(), AddRequest{ID: "b", Summary: "second", After: []string{"a"}})))
	_, _, err := s.Note(f.Context(), Rule, "a rule")
	f.must(err)
	for range 3 {
		f.must(f.verify(s))
	}
	return s
}

func errOf[T any](_ T, err error) error { return err }
