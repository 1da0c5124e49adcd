package store

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// fill sets every nested field to a non-zero value, and gives each list two entries.
// Values differ from each other, and by seed.
func fill(t *testing.T, value reflect.Value, seed *int) {
	*seed++
	kind := value.Kind()
	switch {
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Unix(int64(*seed), 0).UTC()))
	case kind == reflect.String:
		value.SetString(fmt.Sprint("text", *seed))
	case kind == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(int64(*seed))
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(t, value.Elem(), seed)
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(t, value.Index(0), seed)
		fill(t, value.Index(1), seed)
	case kind == reflect.Struct:
		for _, field := range value.Fields() {
			fill(t, field, seed)
		}
	default:
		t.Fatalf("fill does not know %s", value.Type())
	}
}

// fullContent returns content with every field filled and valid references.
func fullContent(t *testing.T, where place.Place, seed int) model.Content {
	d := &model.Document{}
	fill(t, reflect.ValueOf(&d.Content).Elem(), &seed)
	d.SessionID = where.ID()
	d.Owner.Folder = where.Owner().Folder
	d.Owner.Binding = where.Owner().Binding
	d.ActiveItem = d.Items[0].ID
	for i := range d.Items {
		d.Items[i].After = []string{d.Items[0].ID}
		d.Items[i].CheckIDs = []string{d.Checks[i].ID}
		d.Questions[i].ItemIDs = []string{d.Items[i].ID}
	}
	for _, track := range d.Tracks() {
		track.CoveredBy = d.Checks[0].ID
	}
	for _, ref := range d.RunRefs() {
		ref.ReceiptID = d.NextReceiptID()
	}
	return d.Content
}

func TestNoFieldIsLostBetweenAWriteALoadAndARebuild(t *testing.T) {
	root := place.RealPath(t.TempDir())
	s := Store{Place: place.Project{Root: root, WorkDir: root}.Session("s", ""), Disk: lock.OS(), Now: time.Now}
	reordered := fullContent(t, s.Place, 1000)
	slices.Reverse(reordered.Items)
	slices.Reverse(reordered.Notes)
	emptied := model.Content{Identity: model.Identity{SessionID: "s", Owner: s.Place.Owner()}}
	for _, step := range []struct {
		name    string
		content model.Content
	}{
		{"a checkpoint", fullContent(t, s.Place, 0)},
		{"a change of every field", fullContent(t, s.Place, 1000)},
		{"a change of order", reordered},
		{"a change to nothing", emptied},
	} {
		transaction, err := s.BeginOrCreate(t.Context(), Write{Operation: "test"})
		if err != nil {
			t.Fatal(err)
		}
		transaction.Content = step.content
		_, commitErr := transaction.Commit()
		transaction.End()
		loaded, loadErr := s.Load()
		var rebuilder format.Rebuilder
		if err := errors.Join(commitErr, loadErr, s.scanHistory(0, format.ToTheEnd, rebuilder.Add)); err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		if !reflect.DeepEqual(loaded.Content, step.content) {
			t.Errorf("%s: wrote\n%+v\nloaded\n%+v", step.name, step.content, loaded.Content)
		}
		// The loaded document has been checked above. Comparing bytes treats nil and empty lists as equal.
		if rebuilt := format.Encode(rebuilder.Document()); !bytes.Equal(rebuilt, loaded.Bytes) {
			t.Errorf("%s: loaded\n%s\nrebuilt\n%s", step.name, loaded.Bytes, rebuilt)
		}
	}
}
