package state

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
)

// An ObserveRequest names files whose change the session must notice.
type ObserveRequest struct {
	ItemID    string // the active item by default
	Authority bool   // the files belong to the session, not to an item
	Paths     []string
	Spec      io.Reader // instead of all the above
}

type observeSpec struct {
	ItemID       string         `json:"item_id"`
	Artifacts    []artifactSpec `json:"artifacts"`
	AuthorityIDs []string       `json:"authority_ids"`
}

// An observation is the files of one request, hashed.
type observation struct {
	itemID             string
	files, authorities []observedFile
}

// Observe records the hashes of files.
func (s *Session) Observe(ctx context.Context, request ObserveRequest) (*Outcome, error) {
	d, _, err := s.load()
	if err != nil {
		return nil, err
	}
	o, err := s.planObservation(d, request)
	if err != nil {
		return nil, err
	}
	r := &receipt.Receipt{Format: receipt.Format, Result: receipt.Observed}
	var paths []string
	for _, files := range [][]observedFile{o.files, o.authorities} {
		for i, f := range files {
			if files[i].SHA256, err = hashFile(ctx, resolve(s.project, f.Path)); err != nil {
				return nil, badRequest("FILE_UNREADABLE", "cannot observe %s: %v; name a readable file", f.Path, err)
			}
			r.Files, paths = append(r.Files, receipt.File{Path: f.Path, SHA256: files[i].SHA256}), append(paths, f.Path)
		}
	}
	return s.write(ctx, "observe", func(t *transaction) error {
		t.did("observed " + brief(strings.Join(paths, ", ")))
		var it *item
		if len(o.files) > 0 {
			if it, err = t.item(o.itemID); err != nil {
				return err
			}
			t.did(t.event.Summary+" for "+it.ID, it.ID)
		}
		// A caller with a spec counts on a receipt and a new generation.
		if request.Spec == nil && s.allKnown(t.Authorities, o.authorities) && (it == nil || s.allKnown(it.Files, o.files)) {
			return nil
		}
		r.ID, r.StartedAt, r.FinishedAt = nextID("r", &t.Counters.Receipts), t.event.At, t.event.At
		var pin *run
		t.files, pin = packReceipt(r, receipt.Output{})
		t.recorded(pin)
		for _, f := range o.files {
			it.Files = putFile(it.Files, f, pin)
		}
		for _, f := range o.authorities {
			f.Run = pin
			t.Authorities = upsert(t.Authorities, f)
		}
		return nil
	})
}

func (s *Session) allKnown(known, files []observedFile) bool {
	return !slices.ContainsFunc(files, func(f observedFile) bool {
		return !slices.ContainsFunc(known, func(k observedFile) bool {
			if !samePath(k.Path, f.Path) || k.SHA256 != f.SHA256 || !k.Run.pinned() {
				return false
			}
			_, err := s.readReceipt(k.Run.ReceiptID, k.Run.SHA256)
			return err == nil
		})
	})
}

// putFile replaces the file with the same path, or the same id.
func putFile(files []observedFile, f observedFile, pin *run) []observedFile {
	f.Run = pin
	return append(slices.DeleteFunc(files, func(known observedFile) bool { return samePath(known.Path, f.Path) || f.ID != "" && known.ID == f.ID }), f)
}

func (s *Session) planObservation(d *document, request ObserveRequest) (o observation, err error) {
	spec, base := observeSpec{ItemID: request.ItemID}, s.address.WorkDir
	if request.Spec != nil {
		if base, err = s.project, readSpec("observe", request.Spec, &spec); err != nil {
			return o, err
		}
	}
	for _, path := range request.Paths {
		if !request.Authority {
			spec.Artifacts = append(spec.Artifacts, artifactSpec{Path: path})
			continue
		}
		stored, err := s.storedPath(base, path)
		if err != nil {
			return o, err
		}
		before := len(spec.AuthorityIDs)
		for _, known := range d.Authorities {
			if samePath(known.Path, stored) {
				spec.AuthorityIDs = append(spec.AuthorityIDs, known.ID)
			}
		}
		if len(spec.AuthorityIDs) == before {
			o.authorities = append(o.authorities, observedFile{ID: "a-" + hashOf([]byte(stored))[:12], Path: stored})
		}
	}
	for _, id := range spec.AuthorityIDs {
		known := find(d.Authorities, id)
		if known == nil {
			return o, badRequest("AUTHORITY_MISSING", "no authority %s is declared", id).try("observe", "--authority", "PATH")
		}
		o.authorities = append(o.authorities, *known)
	}
	var texts textCleaner
	for _, artifact := range spec.Artifacts {
		f := observedFile{ID: artifact.ID, Role: texts.optional("role", artifact.Role)}
		if f.Path, err = s.artifactPath(d, base, artifact.Path); err != nil {
			return o, err
		}
		o.files = append(o.files, f)
	}
	o.itemID = cmp.Or(spec.ItemID, d.ActiveItem)
	switch {
	case spec.ItemID != "" && find(d.Items, spec.ItemID) == nil:
		return o, d.unknownItem(spec.ItemID)
	case len(o.files)+len(o.authorities) == 0:
		return o, badRequest("OBSERVE_EMPTY", "no file is named").try("observe", "PATH")
	case len(o.files) > 0 && o.itemID == "":
		return o, badRequest("ITEM_MISSING", "no item is active; name one, or use --authority for a file that the whole session depends on").
			try("observe", "--item", "ID", "PATH")
	}
	return o, texts.err
}

func hashFile(ctx context.Context, name string) (string, error) {
	file, err := openRegular(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
