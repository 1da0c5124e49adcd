package schemas

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// reference compiles a schema with a full library, which also checks that it is a valid schema.
func reference(t *testing.T, name string) *jsonschema.Schema {
	source, _ := Source(name)
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("devstate:///"+name, document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("devstate:///" + name)
}

// mutate changes each part of a value in turn, calls try, and puts the part back. set replaces the value itself.
func mutate(value any, set func(any), try func()) {
	for _, other := range []any{nil, true, -1.0, 0.0, 0.5, 1e9, "", "? ?", []any{}, []any{value, value}, map[string]any{}} {
		set(other)
		try()
	}
	set(value)
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			mutate(value[0], func(other any) { value[0] = other }, try)
		}
	case map[string]any:
		for _, key := range slices.Collect(maps.Keys(value)) {
			kept := value[key]
			delete(value, key)
			try()
			mutate(kept, func(other any) { value[key] = other }, try)
		}
		value["unheard_of"] = "text"
		try()
		delete(value, "unheard_of")
	}
}

func TestValidateAgreesWithALibrary(t *testing.T) {
	stored := func(path string) string {
		data, err := os.ReadFile("../selftest/e2e/testdata/releases/2/" + path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	samples := map[string]string{
		"state":       stored("chat/DEV_STATE/sessions/local/current.json"),
		"receipt":     stored("chat/DEV_STATE/sessions/local/receipts/r1.json"),
		"result":      stored("chat.status.json"),
		"attestation": stored("attested.attestation.json"),
		"config":      `{"ignore": ["a"], "required": [{"argv": ["make"], "junit": "j.xml", "ok_exits": [0], "trust_exit": true}]}`,
		"spec":        `{"spec_version": "1.0", "item_id": "a", "argv": ["make"], "timeout_seconds": 5}`,
	}
	for _, name := range Names() {
		library := reference(t, name)
		var document any
		if err := json.Unmarshal([]byte(samples[name]), &document); err != nil || library.Validate(document) != nil {
			t.Fatalf("the sample of %s is not valid: %v, %v", name, err, library.Validate(document))
		}
		mutate(document, func(other any) { document = other }, func() {
			text := JSON(document, "")
			if got, want := Validate(name, text), library.Validate(document); (got == nil) != (want == nil) {
				t.Fatalf("%s: got %v, want %v, for %s", name, got, want, text)
			}
		})
	}
}

func TestEveryReferenceIsFound(t *testing.T) {
	for _, name := range Names() {
		source, _ := Source(name)
		root, _ := load(name)
		for _, match := range regexp.MustCompile(`"\$ref":\s*"(.*?)"`).FindAllSubmatch(source, -1) {
			if root.find(string(match[1])) == nil {
				t.Errorf("%s: %s is not found", name, match[1])
			}
		}
	}
}
