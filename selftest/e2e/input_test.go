package e2e

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/devstate.git/selftest/internal/rig"
)

// savedForms are the ways in which editors and shells write a text.
func savedForms(t *testing.T, text string) map[string]string {
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	return map[string]string{
		"clean": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"blank lines": "\n\n" + text + "\n\n", "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const text = "Résumé 日本語\nsecond line"
	specs := savedForms(t, "{\"spec_version\": \"1.0\",\n\"items\": [{\"item_id\": \"a\", \"summary\": \"Résumé\"}]}\n")
	configs := savedForms(t, "{\"required\": [\n{\"argv\": [\"fake\", \"out\", \"é\"]}]}\n")
	for form, saved := range savedForms(t, text+"\n") {
		p := rig.NewFolder(t)
		p.Write("mes notes/but é.txt", saved)
		p.Write("DEV_STATE/config.json", configs[form])
		p.Feed(specs[form], "init", "--spec", "-", "--goal-file", "mes notes/but é.txt").Exits(0)
		p.Feed(saved, "note", "--file", "-").Exits(0)
		if a := p.Status(); a.Goal != text || a.Notes[0].Text != text || a.Items[0].Summary != "Résumé" || a.Checks[0].Argv[2] != "é" {
			t.Errorf("%s gives %q, %q, %q and %q", form, a.Goal, a.Notes[0].Text, a.Items[0].Summary, a.Checks[0].Argv)
		}
	}
}

func TestAnAmbiguousFileIsRefusedWithTheCause(t *testing.T) {
	p := newSession(t)
	for _, saved := range []string{"R\xe9sum\xe9", "n\x00o\x00 \x00B\x00O\x00M\x00"} {
		p.Feed(saved, "note", "--file", "-").Exits(2).Says("save it as UTF-8")
		p.Feed(`{"spec_version":"1.0","set":{"phase":"`+saved+`"}}`, "update", "--spec", "-").Exits(2).Says("save it as UTF-8")
	}
	p.Feed("\n", "update", "--goal-file", "-").Exits(2).Says("the file is empty")
	if generation := p.Status().Generation; generation != 1 {
		t.Errorf("the generation is %d", generation)
	}
}
