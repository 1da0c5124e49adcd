package host

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestEventLimits(t *testing.T) {
	const head = `{"hook_event_name":"Stop","x":`
	nested := func(depth int) string {
		return head + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	sized := func(size int) string { return head + `"` + strings.Repeat("a", size-len(head)-3) + `"}` }
	for _, c := range []struct{ input, refusal string }{
		{nested(64), ""},
		{nested(65), "more than 64 deep"},
		{head + `1e999,"y":` + nested(64) + "}", "more than 64 deep"},
		{sized(8 << 20), ""},
		{sized(8<<20 + 1), "larger than 8 MiB"},
		{" \r\n", "no event"},
		{head, "not JSON"},
		{"null", "not a JSON object"},
		{"{}", "no hook_event_name"},
		{`{"hook_event_name":"Stop","session_id":7}`, "wrong type"},
	} {
		_, err := claude().Decode(strings.NewReader(c.input))
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%.60q: got %v, want %q", c.input, err, c.refusal)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"SessionStart","session_id":"a","cwd":"C:\\語","source":"compact"}`))
	f.Add([]byte("\xef\xbb\xbf{\r\n\"hook_event_name\":\"Stop\",\"stop_hook_active\":true,\"x\":[{}]}\r\n"))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, input []byte) {
		first, err := claude().Decode(bytes.NewReader(input))
		if err != nil {
			return
		}
		encoded, _ := json.Marshal(first.message)
		if second, err := claude().Decode(bytes.NewReader(encoded)); err != nil || !reflect.DeepEqual(second.message, first.message) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
