package plan

import (
	"errors"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Whatever a spec is accepted with, the state that it leaves can be stored and loaded.
func FuzzSpec(f *testing.F) {
	f.Add(`{"spec_version":"1.0","set":{"goal":"g","active_item_id":"a"},"upsert_items":[{"item_id":"a","summary":"A","after":["b"]},{"item_id":"b","summary":"B","progress":"DONE"}]}`)
	f.Add(`{"spec_version":"1.0","upsert_unresolved":[{"unresolved_id":"q","summary":"?"}],"declare_authority_refs":[{"authority_id":"local","path":"x"}],"remove_authority_ids":["local"]}`)
	f.Add("\xff\xfe{\x00}\x00")
	where := place.Project{Root: f.TempDir()}.Session("local", "")
	f.Fuzz(func(t *testing.T, text string) {
		_, _, initErr := compat.ReadInit(strings.NewReader(text))
		batch, err := compat.ReadUpdate(strings.NewReader(text))
		d := &model.Document{}
		if err == nil {
			_, err = applyBatch(d, where, batch, time.Now())
		}
		_, observeErr := compat.ReadObserve(strings.NewReader(text))
		_, verifyErr := compat.ReadVerify(strings.NewReader(text))
		for _, err := range []error{err, initErr, observeErr, verifyErr} {
			if _, isRefusal := errors.AsType[*fault.Error](err); err != nil && !isRefusal {
				t.Fatalf("%v is no refusal", err)
			}
		}
		if err != nil {
			return
		}
		_, _, err = format.Decode(place.CurrentName, format.Encode(d))
		if err := errors.Join(err, format.ValidateState(format.Encode(d))); err != nil {
			t.Fatal(err)
		}
	})
}
