package notebook

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/model"
)

// A note's file is some header lines, all optional, and then the text:
//
//	Kind: rule
//	Date: 2026-03-01T10:00:00Z
//	About: slug.go (was 0f3a9c1b27d4e865)
//
//	Do not add dependencies.

// maxFileBytes leaves room for the header beside the longest text.
const maxFileBytes = 2 * model.MaxText

var (
	aboutValue   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?)(?:\s+\(was ([0-9a-f]+)\))?$`) })
	conflictMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?ms)^<<<<<<< .*^>>>>>>> `) })
)

func encode(note model.Note) []byte {
	text := fmt.Appendf(nil, "Kind: %s\nDate: %s\n", note.Kind, note.At.Format(time.RFC3339))
	for _, subject := range note.About {
		text = fmt.Appendf(text, "About: %s (was %s)\n", subject.Path, subject.Digest)
	}
	return fmt.Appendf(text, "\n%s\n", note.Text)
}

// decode parses a note's file, which may be hand-written. The caller sets the id.
func decode(file io.Reader) (model.Note, error) {
	data, err := io.ReadAll(io.LimitReader(schemas.Text(file), maxFileBytes+1))
	if err != nil {
		return model.Note{}, err
	}
	if len(data) > maxFileBytes {
		return model.Note{}, fmt.Errorf("the file is larger than the limit of %d KiB", maxFileBytes>>10)
	}
	rest := strings.TrimSpace(input.WithLineFeeds(string(data)))
	if err := validateText(rest); err != nil {
		return model.Note{}, err
	}
	note := model.Note{Kind: model.Plain}
	for {
		line, after, _ := strings.Cut(rest, "\n")
		isHeader, err := readHeader(&note, line)
		if err != nil {
			return model.Note{}, err
		}
		if !isHeader {
			break
		}
		rest = after
	}
	var texts input.Texts
	note.Text = texts.Required("note", rest)
	return note, texts.Err
}

func validateText(text string) error {
	if strings.Contains(text, "<<<<<<< ") && conflictMark().MatchString(text) {
		return fault.Request(fault.TextInvalid, "the note holds the marks of a merge conflict")
	}
	return nil
}

func readHeader(note *model.Note, line string) (isHeader bool, err error) {
	key, value, hasColon := strings.Cut(line, ":")
	if !hasColon {
		return false, nil
	}
	value = strings.TrimSpace(value)
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "kind":
		note.Kind = model.NoteKind(strings.ReplaceAll(strings.ToLower(value), " ", "-"))
		return true, model.ValidateKind(note.Kind)
	case "date":
		note.At, err = parseDate(value)
		return true, err
	case "about":
		parts := aboutValue().FindStringSubmatch(value)
		subject := model.Subject{Path: cleanPath(parts[1]), Digest: parts[2]}
		note.About = append(note.About, subject)
		return true, validateSubjects(note.About)
	}
	return false, nil
}

func parseDate(value string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, value); err == nil && at.Year() > 0 && at.Year() < 9999 { // JSON holds no other
			return at.UTC(), nil
		}
	}
	return time.Time{}, errors.New("its date is not written as in 2026-03-01")
}
