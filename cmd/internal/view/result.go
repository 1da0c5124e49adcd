package view

import (
	"slices"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// JSON returns the line that --json prints, with its newline.
func JSON(r ops.Result) []byte {
	r.Version = "1.0"
	if r.Diagnostics == nil {
		r.Diagnostics = []fault.Diagnostic{}
	}
	if r.Data == nil {
		r.Data = struct{}{}
	}
	return schemas.JSON(r, "")
}

// CompactResult gives r as much of the summary as fits into CompactLimit bytes, and counts
// the list entries that do not.
func CompactResult(r ops.Result, whole judge.Summary) ops.Result {
	// The diagnostics after the findings are notices, which are clipped but never left out.
	notices := slices.Clone(r.Diagnostics[min(len(r.Diagnostics), len(whole.Findings)):])
	for i := range notices {
		notices[i].Summary = plain.Cut(notices[i].Summary, plainText/2)
	}
	for entries, textLimit := 128, 1024; ; entries = entries * 3 / 4 {
		s := whole
		s.NextAction, s.Phase = plain.Cut(s.NextAction, textLimit), plain.Cut(s.Phase, min(textLimit, 128))
		s.AuthorityPaths, s.PathsToRecheck = model.First(s.AuthorityPaths, entries), model.First(s.PathsToRecheck, entries)
		s.Findings = slices.Clone(model.First(s.Findings, (entries+3)/4))
		s.Truncated = s.NextAction != whole.NextAction || s.Phase != whole.Phase
		for i, finding := range s.Findings {
			s.Findings[i].Summary = plain.Cut(finding.Summary, 300)
			s.Truncated = s.Truncated || s.Findings[i] != finding
		}
		s.OmittedCount = len(whole.Findings) - len(s.Findings) +
			len(whole.AuthorityPaths) - len(s.AuthorityPaths) + len(whole.PathsToRecheck) - len(s.PathsToRecheck)
		s.Truncated = s.Truncated || s.OmittedCount > 0
		r.Data = s
		r.Diagnostics = slices.Concat(s.Findings, notices)
		if len(JSON(r)) <= CompactLimit || textLimit == 0 {
			return r
		}
		if entries == 0 {
			textLimit /= 2
		}
	}
}
