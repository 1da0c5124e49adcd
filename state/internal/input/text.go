// Package input prepares what users type for storing. It refuses what cannot be stored, and
// masks the secrets in the rest.
package input

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLineFeeds converts CRLF and CR line ends to LF.
func WithLineFeeds(text string) string { return lineEnds.Replace(text) }

// Texts cleans the texts of one request. Err keeps the first error, so a caller checks it once, after the last text.
type Texts struct{ Err error }

// Optional returns a text trimmed and masked for storing. what names the text in an error.
func (t *Texts) Optional(what, text string) string {
	switch {
	case t.Err != nil:
	case len(text) > model.MaxText:
		t.Err = fault.Request(fault.TextLimit, "the %s is longer than the limit of 64 KiB; keep it in a file and name that instead", what)
	case strings.ContainsRune(text, 0):
		t.Err = fault.Request(fault.TextInvalid, "the %s holds a NUL character, as UTF-16 without a byte order mark does; remove that, or save it as UTF-8", what)
	case !utf8.ValidString(text):
		t.Err = fault.Request(fault.TextInvalid, "the %s is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8", what)
	default:
		return receipt.Mask(strings.TrimSpace(WithLineFeeds(text)))
	}
	return ""
}

// Required is Optional for a text that must not be empty.
func (t *Texts) Required(what, text string) string {
	text = t.Optional(what, text)
	if text == "" && t.Err == nil {
		t.Err = fault.Request(fault.TextEmpty, "the %s is empty", what)
	}
	return text
}

// IfGiven is Optional for a text that may be nil.
func (t *Texts) IfGiven(what string, text *string) *string {
	if text == nil {
		return nil
	}
	return new(t.Optional(what, *text))
}

// Question cleans the texts of a question.
func (t *Texts) Question(q model.Question) model.Question {
	q.Summary = t.Optional("question", q.Summary)
	q.Until = t.Optional("condition", q.Until)
	q.ItemIDs = model.Distinct(q.ItemIDs)
	return q
}

// CleanBatch returns a copy of a batch with every text cleaned.
func CleanBatch(batch model.Batch) (model.Batch, error) {
	batch.Items = slices.Clone(batch.Items)
	batch.Questions = slices.Clone(batch.Questions)
	batch.Authorities = slices.Clone(batch.Authorities)
	var texts Texts
	for i, edit := range batch.Items {
		batch.Items[i].Summary = texts.IfGiven("summary of "+edit.ID, edit.Summary)
	}
	batch.Goal = texts.IfGiven("goal", batch.Goal)
	batch.Phase = texts.IfGiven("phase", batch.Phase)
	batch.NextAction = texts.IfGiven("next action", batch.NextAction)
	for i, q := range batch.Questions {
		batch.Questions[i] = texts.Question(q)
	}
	for i, authority := range batch.Authorities {
		batch.Authorities[i].Role = texts.Optional("role", authority.Role)
	}
	return batch, texts.Err
}

// Clip trims and masks a text from a host, and cuts it to maxBytes. It cuts where Texts would refuse, because a
// hook has nobody to report an error to.
func Clip(text string, maxBytes int) string {
	text = receipt.Mask(strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")))
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}
