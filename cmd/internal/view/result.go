package view

import (
	"bytes"
	"encoding/json"
	"slices"

	"example.com/devstate.git/state"
)

// A Result is the one line that --json prints; schemas/result.schema.json describes it.
type Result struct {
	Version     string             `json:"result_schema_version"`
	Operation   string             `json:"operation"`
	Status      state.Status       `json:"status"`
	SessionID   string             `json:"task_id"`
	Generation  *int               `json:"generation"`
	Changed     bool               `json:"changed"`
	Diagnostics []state.Diagnostic `json:"diagnostics"`
	// Data is a struct that depends on the operation.
	Data any `json:"data"`
}

// JSON returns the line, with its end.
func (r Result) JSON() []byte {
	r.Version = "1.0"
	if r.Diagnostics == nil {
		r.Diagnostics = []state.Diagnostic{}
	}
	if r.Data == nil {
		r.Data = struct{}{}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		panic(err) // our own types always encode
	}
	return line.Bytes()
}

// CompactResult gives r as much of the summary as fits into CompactLimit bytes, and counts
// the list entries that do not.
func CompactResult(r Result, whole state.Summary) Result {
	for entries, textLimit := 128, 1024; ; entries = entries * 3 / 4 {
		s := whole
		s.NextAction, s.Phase = cut(s.NextAction, textLimit), cut(s.Phase, min(textLimit, 128))
		s.AuthorityPaths, s.PathsToRecheck = first(s.AuthorityPaths, entries), first(s.PathsToRecheck, entries)
		s.Findings = slices.Clone(first(s.Findings, (entries+3)/4))
		s.Truncated = s.NextAction != whole.NextAction || s.Phase != whole.Phase
		for i, finding := range s.Findings {
			s.Findings[i].Summary = cut(finding.Summary, 300)
			s.Truncated = s.Truncated || s.Findings[i] != finding
		}
		s.OmittedCount = len(whole.Findings) - len(s.Findings) +
			len(whole.AuthorityPaths) - len(s.AuthorityPaths) + len(whole.PathsToRecheck) - len(s.PathsToRecheck)
		s.Truncated = s.Truncated || s.OmittedCount > 0
		if r.Data, r.Diagnostics = s, s.Findings; len(r.JSON()) <= CompactLimit || textLimit == 0 {
			return r
		}
		if entries == 0 {
			textLimit /= 2
		}
	}
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
