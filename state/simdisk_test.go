package state_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/internal/place"
)

// A simDisk passes each operation on to real files, and keeps track of what a power cut would
// leave of them: bytes until their file is synced, and names until their folder is, may be lost.
// So may all that came after the last SyncDir, which alone empties the drive's cache.
type simDisk struct {
	top  string
	root *node
	ops  []string
	// flushed is all that was certain at the last SyncDir.
	flushed image
	// The operation with the number failAt meets the fault.
	failAt  int
	fault   faultKind
	crashed bool
	// A sync of a path with this ending does nothing.
	forgottenSync string
	// neverFlushes makes SyncDir no more than SyncNames.
	neverFlushes bool
	onSwap       func(path string)
	// readOnly is a folder below which no file can be written, as in a sandbox.
	readOnly string
}

type faultKind string

const (
	refusedOp  faultKind = "error"
	shortWrite faultKind = "short write"
	crash      faultKind = "crash"
	tornCrash  faultKind = "crash in mid-write"
)

var errInjected = errors.New("injected fault")

type node struct {
	isDir           bool
	data, synced    []byte
	names, lasting  map[string]*node
	unsyncedRenames []map[string]*node // each happens whole or not at all; a nil node removes
}

func newDir() *node {
	return &node{isDir: true, names: map[string]*node{}, lasting: map[string]*node{}}
}

func (n *node) set(change map[string]*node) {
	maps.Copy(n.names, change)
	n.unsyncedRenames = append(n.unsyncedRenames, change)
}

// An image is the files below a folder. A name that ends in a slash is a folder.
type image map[string]string

func readImage(t testing.TB, top string) image {
	t.Helper()
	files := image{}
	err := fs.WalkDir(os.DirFS(top), place.StoreName, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.Name() == place.CacheName:
			return fs.SkipDir
		case d.IsDir():
			files[name+"/"] = ""
		default:
			var data []byte
			data, err = os.ReadFile(filepath.Join(top, name))
			files[name] = string(data)
		}
		return err
	})
	if err != nil && !place.IsMissing(err) {
		t.Fatal(err)
	}
	return files
}

func (files image) restore(t testing.TB, top string) {
	t.Helper()
	err := os.RemoveAll(filepath.Join(top, place.StoreName))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, "/") {
			err = errors.Join(err, os.Mkdir(filepath.Join(top, name), 0o700))
		} else {
			err = errors.Join(err, os.WriteFile(filepath.Join(top, name), []byte(files[name]), 0o600))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

// newSimDisk takes all that is in the image to be synced.
func newSimDisk(top string, files image) *simDisk {
	d := &simDisk{top: top, root: newDir(), flushed: files, failAt: -1}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		n := &node{data: []byte(files[name]), synced: []byte(files[name])}
		if strings.HasSuffix(name, "/") {
			n = newDir()
		}
		parent, base := d.parent(filepath.Join(top, name))
		parent.names[base], parent.lasting[base] = n, n
	}
	return d
}

func (d *simDisk) node(path string) *node {
	if path == d.top {
		return d.root
	}
	parent, base := d.parent(path)
	return parent.names[base]
}

func (d *simDisk) parent(path string) (*node, string) {
	return d.node(filepath.Dir(path)), filepath.Base(path)
}

// step numbers an operation, and says whether it happens in half, and whether it fails.
func (d *simDisk) step(op, path string) (half bool, err error) {
	if d.crashed {
		return false, errInjected
	}
	if d.readOnly != "" && lock.Within(path, d.readOnly) {
		return false, fs.ErrPermission
	}
	d.ops = append(d.ops, op+" "+filepath.Base(path))
	if len(d.ops)-1 != d.failAt {
		return false, nil
	}
	d.crashed = d.fault == crash || d.fault == tornCrash
	return d.fault == shortWrite || d.fault == tornCrash, errInjected
}

func (d *simDisk) Mkdir(path string) error {
	if _, err := d.step("mkdir", path); err != nil {
		return err
	}
	if parent, base := d.parent(path); parent.names[base] == nil {
		parent.set(map[string]*node{base: newDir()})
	}
	return os.MkdirAll(path, 0o700)
}

func (d *simDisk) WriteAt(path string, offset int64, data []byte) error {
	half, err := d.step("write", path)
	if err != nil && !half {
		return err
	}
	parent, base := d.parent(path)
	if parent.names[base] == nil {
		parent.set(map[string]*node{base: {}})
	}
	n := parent.names[base]
	var rest []byte
	if half {
		data = data[:len(data)/2]
		rest = n.data[min(len(n.data), int(offset)+len(data)):]
	}
	n.data = slices.Concat(n.data[:offset], data, rest)
	return errors.Join(err, os.WriteFile(path, n.data, 0o600))
}

func (d *simDisk) Swap(path string, data []byte) error {
	half, err := d.step("swap", path)
	if half { // the temporary file stays behind
		path, data = filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"123"), data[:len(data)/2]
	} else if err != nil {
		return err
	}
	n := &node{data: data, synced: data}
	if d.forgets(path) {
		n.synced = nil
	}
	parent, base := d.parent(path)
	parent.set(map[string]*node{base: n})
	err = errors.Join(err, os.WriteFile(path, data, 0o600))
	if err == nil && d.onSwap != nil {
		d.onSwap(path)
	}
	return err
}

func (d *simDisk) forgets(path string) bool {
	return d.forgottenSync != "" && strings.HasSuffix(path, d.forgottenSync)
}

func (d *simDisk) Sync(path string) error {
	_, err := d.step("sync", path)
	if n := d.node(path); err == nil && !d.forgets(path) {
		n.synced = n.data
	}
	return err
}

func (d *simDisk) SyncNames(dir string) error { return d.syncNames("syncnames", dir) }

func (d *simDisk) SyncDir(path string) error {
	err := d.syncNames("syncdir", path)
	if err == nil && !d.neverFlushes {
		d.flushed = d.powerCut(loseAll)
	}
	return err
}

func (d *simDisk) syncNames(op, path string) error {
	_, err := d.step(op, path)
	if n := d.node(path); err == nil && !d.forgets(path) {
		n.lasting, n.unsyncedRenames = maps.Clone(n.names), nil
	}
	return err
}

func (d *simDisk) Rename(from, to string) error {
	if _, err := d.step("rename", from); err != nil {
		return err
	}
	parent, base := d.parent(from)
	parent.set(map[string]*node{base: nil, filepath.Base(to): parent.names[base]})
	return os.Rename(from, to)
}

func (d *simDisk) Remove(path string) error {
	if _, err := d.step("remove", path); err != nil {
		return err
	}
	isSimulated := lock.Within(path, d.top) && !strings.Contains(path, string(filepath.Separator)+place.CacheName)
	if isSimulated && place.Exists(path) {
		parent, base := d.parent(path)
		parent.set(map[string]*node{base: nil})
	}
	return os.RemoveAll(path)
}

func loseAll(int) int { return 0 }

// powerCut returns what is left if choose picks the fate of each thing that was not synced:
// 0 loses it, 1 keeps it and, for bytes, 2 keeps half.
func (d *simDisk) powerCut(choose func(fates int) int) image {
	files := image{}
	var visit func(prefix string, dir *node)
	visit = func(prefix string, dir *node) {
		names := maps.Clone(dir.lasting)
		for _, change := range dir.unsyncedRenames {
			if choose(2) == 1 {
				maps.Copy(names, change)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			switch n := names[name]; {
			case n == nil:
			case n.isDir:
				files[prefix+name+"/"] = ""
				visit(prefix+name+"/", n)
			case string(n.data) == string(n.synced):
				files[prefix+name] = string(n.data)
			default:
				torn := n.data[:(min(len(n.synced), len(n.data))+len(n.data))/2]
				files[prefix+name] = string([][]byte{n.synced, n.data, torn}[choose(3)])
			}
		}
	}
	visit("", d.root)
	return files
}

// everyPowerCut returns the image for each combination of fates.
func (d *simDisk) everyPowerCut() (images []image) {
	var picks, fates []int
	for {
		asked := 0
		images = append(images, d.powerCut(func(n int) int {
			asked++
			if asked > len(picks) {
				picks, fates = append(picks, 0), append(fates, n)
			}
			return picks[asked-1]
		}))
		for len(picks) > 0 && picks[len(picks)-1]+1 == fates[len(picks)-1] {
			picks, fates = picks[:len(picks)-1], fates[:len(picks)-1]
		}
		if len(picks) == 0 {
			return images
		}
		picks[len(picks)-1]++
	}
}
