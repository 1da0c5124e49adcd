package schemas

import (
	"errors"
	"strings"
	"testing"
)

func TestEverySchemaCompilesAndRefusesNonsense(t *testing.T) {
	for _, name := range Names() {
		if _, refused := errors.AsType[*Error](Validate(name, []byte(`{"nonsense": 1}`))); !refused {
			t.Errorf("%s does not compile, or accepts anything", name)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	nested := func(depth int) string {
		return `{"ignore":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for text, want := range map[string]string{
		`{"ignore": ["a"]}`:            "",
		`{"ignore": ["a"]} {}`:         "JSON_INVALID",
		``:                             "JSON_INVALID",
		`{"ignore": [], "ignore": []}`: "JSON_INVALID",
		`{"Ignore": []}`:               "UNKNOWN_FIELD",
		`{"ignore": "a"}`:              "SCHEMA_VIOLATION",
		`{"required": [{"GO": 1}]}`:    "AUTHORITY_FIELD_PROHIBITED",
		nested(maxDepth):               "SCHEMA_VIOLATION",
		nested(maxDepth + 1):           "DEPTH_EXCEEDED",
	} {
		var config struct{ Ignore []string }
		got := ""
		if invalid, ok := errors.AsType[*Error](Decode("config", strings.NewReader(text), &config)); ok {
			got = invalid.Code
		}
		if got != want || want == "" && len(config.Ignore) != 1 {
			t.Errorf("%.40s gives %q and %v, want %q", text, got, config, want)
		}
	}
}
