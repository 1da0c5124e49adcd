package notebook

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

func TestATextThatLooksLikeTheFormatIsKept(t *testing.T) {
	for _, text := range []string{"Kind: rule\nAbout: ../x", "Date: never", "a\n\n\nb", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other"} {
		note := model.Note{Kind: model.Decision, Text: text, At: time.Unix(1e9, 0).UTC(), About: []model.Subject{{Path: "a (was 1)", Digest: "2f"}}}
		read, err := decode(bytes.NewReader(encode(note)))
		if isRefused := validateText(text) != nil; isRefused != (err != nil) || !isRefused && !reflect.DeepEqual(read, note) {
			t.Errorf("%q comes back as %+v, %v", text, read, err)
		}
	}
}

// FuzzDecode checks that a decoded note has a kind and a text, and is about nothing outside the project.
func FuzzDecode(f *testing.F) {
	f.Add([]byte("Kind: rule\r\nDate: 2026-03-01\r\nAbout: a/b.go (was 0f3a)\r\n\r\nText"))
	f.Add([]byte("\xff\xfeT\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		note, err := decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		if model.ValidateKind(note.Kind) != nil || note.Text == "" || note.At.Year() > 9999 || note.At.Year() < 0 {
			t.Errorf("%+v", note)
		}
		for _, subject := range note.About {
			if !lock.Within(place.Resolve("/project", subject.Path), place.Resolve("/project", ".")) {
				t.Errorf("%q leads outside", subject.Path)
			}
		}
	})
}
