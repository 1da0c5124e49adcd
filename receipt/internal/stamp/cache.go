package stamp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

const (
	cacheFolder = "stamps"
	// lastPrefix begins the name of a file that has the hash of a place's last reading.
	lastPrefix = "last-"
)

// A Cache keeps readings on disk, each under its hash. Whatever is missing from it costs only time, or the names
// of what has changed.
type Cache struct {
	// Dir is the project's cache folder. Nothing is kept until that exists.
	Dir string
	// Signature returns a text that changes when a file or folder does, or "" if it cannot tell.
	Signature func(path string) string
}

// SHA256 returns the hash of a place's present reading. It reads installed packages only after an install.
// The reading is nil if it was spared.
func (c Cache) SHA256(ctx context.Context, place Place) (string, Reading) {
	signature, name := c.signatureOf(place), lastPrefix+kit.SHA256([]byte(place.Path))
	if sum, isSame := strings.CutPrefix(string(c.read(name)), signature+"\n"); isSame && signature != "" && len(sum) == len(kit.SHA256(nil)) {
		return sum, nil
	}
	reading := place.Read(ctx)
	sum := reading.SHA256()
	if signature != "" && ctx.Err() == nil {
		c.Keep(reading)
		c.write(name, []byte(signature+"\n"+sum))
	}
	return sum, reading
}

func (c Cache) signatureOf(place Place) string {
	if !place.Kind.HoldsPackages() {
		return ""
	}
	var signatures []string
	for _, path := range place.signsOfInstall() {
		target, _ := filepath.EvalSymlinks(path)
		signatures = append(signatures, c.Signature(target))
	}
	if slices.Contains(signatures, "") {
		return ""
	}
	return strings.Join(signatures, ", ")
}

// Keep stores a reading, so that a later change can be named.
func (c Cache) Keep(reading Reading) {
	if len(reading) > 0 && c.read(reading.SHA256()) == nil {
		c.write(reading.SHA256(), reading.encode())
	}
}

// Recall returns the reading that has a hash, or nil.
func (c Cache) Recall(sum string) Reading {
	reading := Reading{}
	_ = json.Unmarshal(c.read(sum), &reading)
	if reading.SHA256() != sum {
		return nil
	}
	return reading
}

// Unused returns the files of the cache that hold none of these readings.
func (c Cache) Unused(sums []string) (paths []string) {
	for _, name := range namesIn(filepath.Join(c.Dir, cacheFolder)) {
		if !slices.Contains(sums, name) {
			paths = append(paths, filepath.Join(c.Dir, cacheFolder, name))
		}
	}
	return paths
}

func (c Cache) read(name string) []byte {
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	data, _ := root.ReadFile(filepath.Join(cacheFolder, name))
	return data
}

func (c Cache) write(name string, data []byte) {
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return
	}
	defer root.Close()
	_ = root.Mkdir(cacheFolder, 0o700)
	_ = root.WriteFile(filepath.Join(cacheFolder, name), data, 0o600)
}
