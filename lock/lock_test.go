package lock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestLockExcludesUntilReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, err := Acquire(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	if held, err := Held(path); !held || err != nil {
		t.Fatalf("Held = %v, %v while the lock is taken", held, err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Acquire(brief, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("second Acquire = %v, want a timeout", err)
	}
	release()
	// The waiter that gave up must not keep the lock that it is handed late.
	if err := AwaitRelease(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	release, err = Acquire(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	release()
}

func TestProbesCreateNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if held, err := Held(path); held || err != nil {
		t.Errorf("Held = %v, %v for a missing file", held, err)
	}
	if err := AwaitRelease(t.Context(), path); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a probe created the lock file")
	}
}

func TestReplaceUnderAnOpenReader(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "current.json")
	if err := Replace(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = reader.Close() })
	if err := Replace(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, _ := ReadFile(path); string(data) != "new" {
		t.Errorf("contents = %q", data)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("files left: %v", entries)
	}
}

func TestWriteAtCutsWhatFollows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if err := errors.Join(OS().WriteAt(path, 0, []byte("one\ntorn tail")), OS().WriteAt(path, 4, []byte("two\n"))); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(path); string(data) != "one\ntwo\n" {
		t.Errorf("contents = %q", data)
	}
}

func TestIsTemporary(t *testing.T) {
	for name, want := range map[string]bool{
		".current.json8271635": true, "..gitignore12": true, ".writer.lock": false, "current.json": false, "r12": false,
	} {
		if IsTemporary(name) != want {
			t.Errorf("IsTemporary(%q) = %v", name, !want)
		}
	}
}
