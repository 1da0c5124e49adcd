package plan

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An ObserveRequest names files whose change the session must notice.
type ObserveRequest struct {
	ItemID    string // the active item by default
	Authority bool   // the files belong to the session, not to an item
	Paths     []string
	Spec      io.Reader // instead of all the above
}

// An observation is the files of one request.
type observation struct {
	loaded             *store.State
	itemID             string
	files, authorities []model.ObservedFile
}

// Observe records the hashes of files.
func Observe(ctx context.Context, s *state.Session, request ObserveRequest) (*state.Outcome, error) {
	if (request.Spec == nil) == (len(request.Paths) == 0) {
		return nil, fault.Misuse("give either paths or --spec")
	}
	loaded, err := chat.Load(s)
	if err != nil {
		return nil, err
	}
	o := &observation{loaded: loaded, itemID: request.ItemID}
	if err := o.name(request); err != nil {
		return nil, err
	}
	// Hashing may take long, so it is done before the lock is taken.
	if err := o.hash(ctx); err != nil {
		return nil, err
	}
	return chat.Write(ctx, s, s.WriteOf("observe"), func(t *store.Transaction) error {
		it := &model.Item{}
		t.Did("observed " + model.Brief(strings.Join(o.paths(), ", ")))
		if len(o.files) > 0 {
			it, err = t.Item(o.itemID)
			if err != nil {
				return err
			}
			t.Did(t.Event.Summary+" for "+it.ID, it.ID)
		}
		nothingNew := holdsAll(s.Store, t.Authorities, o.authorities) && holdsAll(s.Store, it.Files, o.files)
		// Callers of DEV_STATE 1.1, who give a spec, expect a receipt and a new generation even if nothing is new.
		if !nothingNew || request.Spec != nil {
			o.record(t, it)
		}
		return nil
	})
}

// name collects the files that a request names, and picks their item.
func (o *observation) name(request ObserveRequest) error {
	base := o.loaded.Place.Project().WorkDir
	if request.Spec != nil {
		if err := o.addSpec(request.Spec); err != nil {
			return err
		}
	}
	for _, path := range request.Paths {
		var err error
		if request.Authority {
			err = o.addAuthority(base, path)
		} else {
			err = o.addFile(base, compat.Artifact{Path: path})
		}
		if err != nil {
			return err
		}
	}
	if o.itemID != "" && o.loaded.Items.Find(o.itemID) == nil {
		return o.loaded.UnknownItem(o.itemID)
	}
	o.itemID = cmp.Or(o.itemID, o.loaded.ActiveItem)
	switch {
	case len(o.files)+len(o.authorities) == 0:
		return fault.Request(fault.ObserveEmpty, "no file is named").Try("observe", "PATH")
	case len(o.files) > 0 && o.itemID == "":
		return fault.Request(fault.ItemMissing, "no item is active; name one, or use --authority for a file that the whole session depends on").
			Try("observe", "--item", "ID", "PATH")
	}
	return nil
}

func (o *observation) addSpec(r io.Reader) error {
	spec, err := compat.ReadObserve(r)
	if err != nil {
		return err
	}
	o.itemID = cmp.Or(spec.ItemID, o.itemID)
	for _, id := range spec.AuthorityIDs {
		declared := o.loaded.Authorities.Find(id)
		if declared == nil {
			return fault.Request(fault.AuthorityMissing, "no authority %s is declared", id).Try("observe", "--authority", "PATH")
		}
		o.authorities = append(o.authorities, *declared)
	}
	for _, artifact := range spec.Artifacts {
		if err := o.addFile(o.loaded.Place.Project().Root, artifact); err != nil {
			return err
		}
	}
	return nil
}

func (o *observation) addFile(base string, artifact compat.Artifact) error {
	stored, err := o.loaded.Place.Project().ArtifactPath(o.loaded.Roots, base, artifact.Path)
	if err != nil {
		return err
	}
	var texts input.Texts
	o.files = append(o.files, model.ObservedFile{ID: artifact.ID, Path: stored, Role: texts.Optional("role", artifact.Role)})
	return texts.Err
}

// addAuthority adds the declared authorities that have this path. If there is none, it makes one up.
func (o *observation) addAuthority(base, path string) error {
	stored, err := o.loaded.Place.Project().StoredPath(base, path)
	if err != nil {
		return err
	}
	declared := slices.DeleteFunc(slices.Clone(o.loaded.Authorities), func(f model.ObservedFile) bool { return !model.SamePath(f.Path, stored) })
	if len(declared) == 0 {
		declared = append(declared, model.ObservedFile{ID: "a-" + model.Hash([]byte(stored))[:12], Path: stored})
	}
	o.authorities = append(o.authorities, declared...)
	return nil
}

func (o *observation) hash(ctx context.Context) error {
	for _, files := range [][]model.ObservedFile{o.files, o.authorities} {
		for i, file := range files {
			sha256, err := place.HashFile(ctx, o.loaded.Place.Project().Abs(file.Path))
			if err != nil {
				return fault.Request(fault.FileUnreadable, "cannot observe %s: %v; name a readable file", file.Path, err)
			}
			files[i].SHA256 = sha256
		}
	}
	return nil
}

func (o *observation) paths() []string {
	var paths []string
	for _, file := range slices.Concat(o.files, o.authorities) {
		paths = append(paths, file.Path)
	}
	return paths
}

func (o *observation) record(t *store.Transaction, it *model.Item) {
	r := &receipt.Receipt{Format: receipt.Format, ID: t.NextReceiptID(), Result: receipt.Observed, StartedAt: t.Event.At, FinishedAt: t.Event.At}
	for _, file := range slices.Concat(o.files, o.authorities) {
		r.Files = append(r.Files, receipt.File{Path: file.Path, SHA256: file.SHA256})
	}
	ref := t.AddReceipt(r, receipt.Output{})
	for _, file := range o.files {
		file.Run = ref
		it.PutFile(file)
	}
	for _, authority := range o.authorities {
		authority.Run = ref
		t.Authorities.Put(authority)
	}
}

// holdsAll reports whether each of the files has been observed with the same bytes already, and that receipt is undamaged.
func holdsAll(s store.Store, known, files []model.ObservedFile) bool {
	for _, file := range files {
		isTheSame := func(k model.ObservedFile) bool {
			if !model.SamePath(k.Path, file.Path) || k.SHA256 != file.SHA256 || !k.Run.Pinned() {
				return false
			}
			_, err := s.ReadReceipt(k.Run.ReceiptID, k.Run.SHA256)
			return err == nil
		}
		if !slices.ContainsFunc(known, isTheSame) {
			return false
		}
	}
	return true
}
