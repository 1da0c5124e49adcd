package hook

import "testing"

// FuzzTranscript holds that figures are never negative, and that a compaction voids those before it.
func FuzzTranscript(f *testing.F) {
	f.Add([]byte(`{"message":{"usage":{"input_tokens":9,"cache_read_input_tokens":4294967295}}}` + "\n" + `{"type":"user"}`))
	f.Add([]byte(`{"payload":{"info":{"last_token_usage":{"total_tokens":5},"model_context_window":10}}}`))
	f.Add([]byte(`{"usageMetadata":{"promptTokenCount":1},"contextWindowSize":2}`))
	f.Fuzz(func(t *testing.T, tail []byte) {
		if used, limit := fillOf(tail, 0); used < 0 || limit < 0 {
			t.Errorf("%d of %d", used, limit)
		}
		if used, _ := fillOf(append(tail, "\n"+`{"type":"compacted"}`...), 10); used != 0 {
			t.Errorf("%d after a compaction", used)
		}
	})
}
