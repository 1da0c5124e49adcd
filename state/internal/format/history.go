package format

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/model"
)

// A Record is one line of history.jsonl. A record without a revision was imported by an adoption: it describes a
// past event and changes nothing.
type Record struct {
	model.Event
	Revision int `json:"revision,omitempty"`
	// Format says how Change is to be read. Lines of format 1 have none.
	Format int `json:"format,omitempty"`
	// Checkpoint means that Change builds the state from nothing.
	Checkpoint bool            `json:"checkpoint,omitempty"`
	Change     json.RawMessage `json:"change,omitempty"`
	Checksum   string          `json:"checksum"`
}

// EncodeCommit returns the line of a commit.
func EncodeCommit(event model.Event, revision int, checkpoint bool, change Change) []byte {
	record := Record{Event: event, Revision: revision, Format: Current, Checkpoint: checkpoint, Change: schemas.JSON(change, ""), Checksum: blankChecksum}
	return seal(schemas.JSON(record, ""))
}

// EncodePastEvent returns the line of an event from another session.
func EncodePastEvent(event model.Event) []byte {
	return seal(schemas.JSON(Record{Event: event, Checksum: blankChecksum}, ""))
}

// A Line is a complete line of the history, between two offsets. Record is nil if it is damaged.
type Line struct {
	*Record
	Start, End int64
}

// ToTheEnd is an offset beyond any history.
const ToTheEnd = math.MaxInt64

// ScanHistory calls visit for each line between two offsets. It skips blank lines, and the unfinished last line
// that a crash can leave.
func ScanHistory(file io.ReaderAt, from, to int64, visit func(Line)) error {
	reader := bufio.NewReader(io.NewSectionReader(file, from, to-from))
	for start := from; ; {
		text, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		end := start + int64(len(text))
		if len(bytes.TrimSpace(text)) > 0 {
			visit(Line{Record: decodeRecord(text), Start: start, End: end})
		}
		start = end
	}
}

func decodeRecord(text []byte) *Record {
	record := new(Record)
	if checkSeal(text) != nil || json.Unmarshal(text, record) != nil {
		return nil
	}
	if record.Revision != 0 && record.Change == nil {
		return nil
	}
	return record
}
