// Package stamp notices changes in what a check runs on but Git does not list: ignored settings, installed
// packages, and folders outside the project.
//
// A Place says where to look, and reading it gives a name and a state for each thing there. A receipt keeps only the
// hash of that. places.go finds a command's places, and cache.go keeps readings so that a change can be named.
package stamp

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/secret"
	"example.com/devstate.git/receipt/internal/tree"
)

// A Kind says how a place is read.
type Kind string

// The kinds.
const (
	EnvFiles       Kind = "env_files"       // the .env files in a folder
	GoWork         Kind = "go_work"         // go.work in a folder, or above it
	Files          Kind = "files"           // a file, or the files in a folder and below
	NodePackages   Kind = "node_packages"   // a node_modules folder
	PythonPackages Kind = "python_packages" // a site-packages folder
)

// HoldsPackages reports a kind whose readings have versions. The others have the metadata of files.
func (k Kind) HoldsPackages() bool { return k == NodePackages || k == PythonPackages }

// A Place is a file or a folder, by its absolute path, with the way to read it.
type Place struct {
	Kind Kind
	Path string
	// Except are the names that a reading leaves out.
	Except []string
}

// A Reading has the state of each thing in a place, by name.
type Reading map[string]string

// SHA256 returns the reading's hash.
func (r Reading) SHA256() string { return kit.SHA256(r.encode()) }

func (r Reading) encode() []byte {
	encoded, _ := json.Marshal(r) // this sorts the names
	return encoded
}

// Differing returns the sorted names whose state is not the same in both readings.
func (r Reading) Differing(other Reading) []string {
	names := kit.SortedSet(slices.Collect(maps.Keys(r)), slices.Collect(maps.Keys(other)))
	return slices.DeleteFunc(names, func(name string) bool { return r[name] == other[name] })
}

// Read looks at the place. It leaves out what it cannot read, and stops early if ctx ends.
func (p Place) Read(ctx context.Context) Reading {
	reading := Reading{}
	switch p.Kind {
	case NodePackages:
		reading.addNodePackages(ctx, p.Path)
	case PythonPackages:
		reading.addPythonPackages(p.Path)
	default:
		for name, path := range p.files(ctx) {
			metadata, _ := tree.Metadata(path)
			reading[name] = metadata
		}
	}
	maps.DeleteFunc(reading, func(name, state string) bool { return state == "" || slices.Contains(p.Except, name) })
	return reading
}

// WasWrittenSince reports whether something in the place was written or installed after a moment.
func (p Place) WasWrittenSince(ctx context.Context, moment time.Time) bool {
	for name, path := range p.files(ctx) {
		if _, writtenAt := tree.Metadata(path); !writtenAt.Before(moment) && !slices.Contains(p.Except, name) {
			return true
		}
	}
	return false
}

// Contents returns a hash of each .env file's bytes. It must stay in memory: a weak secret could be guessed from it.
func (p Place) Contents(ctx context.Context) Reading {
	contents := Reading{}
	for name, path := range p.files(ctx) {
		contents[name] = kit.SHA256(kit.ReadText(path))
	}
	return contents
}

// files returns the path of each file whose metadata speaks for the place, by its name in a reading.
func (p Place) files(ctx context.Context) map[string]string {
	files := map[string]string{}
	switch p.Kind {
	case EnvFiles:
		for _, name := range secret.EnvFiles(p.Path) {
			files[name] = filepath.Join(p.Path, name)
		}
	case GoWork:
		files["go.work"] = goWorkOf(p.Path)
	case NodePackages:
		for _, name := range nodeRecords {
			files[name] = filepath.Join(p.Path, name)
		}
	case PythonPackages:
		for _, name := range namesIn(p.Path) {
			if strings.HasSuffix(name, ".dist-info") {
				files[name] = filepath.Join(p.Path, name, "RECORD")
			}
		}
	case Files:
		top, _ := filepath.EvalSymlinks(p.Path)
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			name, _ := filepath.Rel(filepath.Dir(top), path)
			switch {
			case err != nil:
			case path == top || isSource(entry.Name()) && !slices.Contains(p.Except, filepath.ToSlash(name)):
				files[filepath.ToSlash(name)] = path
			case entry.IsDir():
				return filepath.SkipDir
			}
			return ctx.Err()
		})
	}
	return files
}

// isSource reports whether a file or folder of another project may go into a build of this one.
func isSource(name string) bool {
	isOutput := slices.Contains([]string{"target", "Cargo.lock", "node_modules", "__pycache__", "venv", "DEV_STATE"}, name)
	return !isOutput && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, "_test.go")
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// exists follows links, unlike kit.Exists: a tool looks further if it finds a broken one.
func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}
