package tree

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"example.com/devstate.git/lock"
)

// cacheMagic changes with the layout in codec.go; a file with another one is a miss.
const cacheMagic = "devstate listing 2\n"

func (t *Tree) cachePath(src source) string {
	name := "listing"
	if src != (source{}) {
		name = fmt.Sprintf("listing-%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", src)))
	}
	return filepath.Join(t.CacheDir, name)
}

// cacheKey holds what a listing depends on besides the disk.
func (t *Tree) cacheKey() string {
	return fmt.Sprintf("%s%q %q %q\n", cacheMagic, t.Root, t.Private, cacheNames)
}

// loadListing returns an empty listing for a miss.
func (t *Tree) loadListing(src source) *listing {
	l, err := t.readListing(t.cachePath(src))
	if err != nil {
		t.CacheMiss(err)
		return &listing{}
	}
	return l
}

func (t *Tree) readListing(path string) (*listing, error) {
	if t.Distrust {
		return nil, errors.New("every byte is to be read")
	}
	data, err := readLarge(path)
	if err != nil {
		return nil, err
	}
	body := len(data) - crc32.Size
	if body <= 0 || crc32.ChecksumIEEE(data[:body]) != binary.LittleEndian.Uint32(data[body:]) {
		return nil, fmt.Errorf("%s does not match its checksum", path)
	}
	// Names point into data, which nothing writes again; copies would double the load time.
	text, ok := strings.CutPrefix(unsafe.String(&data[0], body), t.cacheKey())
	if !ok {
		return nil, fmt.Errorf("%s is of another folder, or another version of devstate", path)
	}
	d := decoder{text: text}
	l := d.listing()
	if d.failed {
		return nil, fmt.Errorf("%s is malformed", path)
	}
	return l, nil
}

// readLarge reads a file that is only ever replaced whole.
func readLarge(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	const pieceSize = 2 << 20
	data := makeLarge[byte](int(info.Size()))
	pieces := slices.Collect(slices.Chunk(data, pieceSize))
	failures := make([]error, len(pieces))
	_ = parallel(context.Background(), len(pieces), func(i int) { _, failures[i] = file.ReadAt(pieces[i], int64(i)*pieceSize) })
	return data, errors.Join(failures...)
}

// SaveCache stores what this Tree has learned. A failure costs only speed.
func (t *Tree) SaveCache() {
	for src, l := range t.listings {
		if l.dirty && l.err == nil && t.saveListing(t.cachePath(src), l) == nil {
			l.dirty = false
		}
	}
}

// makeFolders makes none above these: if the store was removed meanwhile, as by git clean, it
// must not come back without its .gitignore.
func makeFolders(paths ...string) error {
	for _, path := range paths {
		if err := lock.OS().Mkdir(path); err != nil {
			return err
		}
	}
	return nil
}

// saveListing does not sync: the checksum turns a torn file into a miss.
func (t *Tree) saveListing(path string, l *listing) error {
	if err := makeFolders(t.CacheDir); err != nil {
		return err
	}
	file, err := os.CreateTemp(t.CacheDir, ".listing")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	checksum := crc32.NewIEEE()
	e := encoder{bufio.NewWriterSize(io.MultiWriter(file, checksum), 256<<10)}
	_, _ = e.WriteString(t.cacheKey())
	e.listing(l)
	err = e.Flush()
	if err == nil {
		err = binary.Write(file, binary.LittleEndian, checksum.Sum32())
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// UnusedListings returns the cached listings that none of these scopes reads, and the
// leftovers of interrupted saves.
func (t *Tree) UnusedListings(scopes []Scope) []string {
	used := map[string]bool{}
	for _, scope := range scopes {
		for _, src := range t.sources(scope) {
			used[t.cachePath(src)] = true
		}
	}
	var unused []string
	found, _ := os.ReadDir(t.CacheDir)
	for _, d := range found {
		if path := filepath.Join(t.CacheDir, d.Name()); strings.HasPrefix(strings.TrimPrefix(d.Name(), "."), "listing") && !used[path] {
			unused = append(unused, path)
		}
	}
	return unused
}
