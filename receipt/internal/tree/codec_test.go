package tree

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func testOptions(t *testing.T, root string) Options {
	return Options{Root: root, CacheDir: t.TempDir(), Now: time.Now, CacheMiss: func(reason error) { t.Log(reason) }}
}

// warmTree has a saved cache in which every file is settled.
func warmTree(t *testing.T) (options Options, fingerprint string) {
	options = testOptions(t, t.TempDir())
	for _, name := range []string{"a", "b", "c"} {
		if err := os.WriteFile(filepath.Join(options.Root, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options.Now = func() time.Time { return time.Now().Add(2 * SettleTime) }
	tree := New(options)
	fingerprint = fingerprintOf(t, tree)
	tree.SaveCache()
	return options, fingerprint
}

func fingerprintOf(t *testing.T, tree *Tree) string {
	t.Helper()
	s, err := tree.Snapshot(t.Context(), Scope{})
	if err != nil {
		t.Fatal(err)
	}
	return s.Fingerprint
}

// A planted hash shows whether a file was read.
func TestTheCacheIsUsedUnlessDistrusted(t *testing.T) {
	options, want := warmTree(t)
	tree := New(options)
	l := tree.loadListing(source{})
	if !l.folders[0].entries[0].settled {
		t.Skip("this file system's timestamps are not trusted")
	}
	l.folders[0].entries[0].sum[0]++
	if err := tree.saveListing(tree.cachePath(source{}), l); err != nil {
		t.Fatal(err)
	}
	if fingerprintOf(t, New(options)) == want {
		t.Error("an unchanged file was read again")
	}
	options.Distrust = true
	if fingerprintOf(t, New(options)) != want {
		t.Error("the cache was believed though distrusted")
	}
}

func TestAnyDamageToTheCacheIsAMiss(t *testing.T) {
	options, want := warmTree(t)
	path := New(options).cachePath(source{})
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := append([]byte(nil), whole...)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if fingerprintOf(t, New(options)) != want {
				t.Fatalf("damage at byte %d changed the fingerprint", i)
			}
		}
	}
}

func TestTheDecoderNoticesEveryCut(t *testing.T) {
	options, _ := warmTree(t)
	var encoded strings.Builder
	e := encoder{bufio.NewWriter(&encoded)}
	e.listing(New(options).loadListing(source{}))
	_ = e.Flush()
	for length := range encoded.Len() + 1 {
		d := decoder{text: encoded.String()[:length]}
		d.listing()
		if d.failed != (length < encoded.Len()) {
			t.Fatalf("with %d of %d bytes, failed is %t", length, encoded.Len(), d.failed)
		}
	}
}
