package state

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
)

// An Event is one entry of the history.
type Event struct {
	Generation int            `json:"generation"`
	At         time.Time      `json:"at"`
	Operation  string         `json:"operation"`
	Summary    string         `json:"summary"`
	ItemIDs    []string       `json:"item_ids,omitempty"`
	CheckID    string         `json:"check_id,omitempty"`
	ReceiptID  string         `json:"receipt_id,omitempty"`
	Result     receipt.Result `json:"result,omitempty"`
	// ReceiptSHA256 pins the receipt that the event recorded.
	ReceiptSHA256 string `json:"receipt_sha256,omitempty"`
	// From names the session in which it happened, if that was before an adoption.
	From string `json:"from,omitempty"`
}

// A record is one line of history.jsonl. One without a revision only tells of the past.
type record struct {
	Event
	Revision int `json:"revision,omitempty"`
	// Checkpoint means that Change builds the state from nothing.
	Checkpoint bool    `json:"checkpoint,omitempty"`
	Change     *change `json:"change,omitempty"`
	Checksum   string  `json:"checksum"`
}

func (r record) encode() []byte {
	r.Checksum = blankChecksum
	return seal(encodeJSON(r, ""))
}

// A historyLine is a complete line: a record, or nil if that is damaged.
type historyLine struct {
	*record
	start, end int64
}

// scanHistory calls visit for each line between two offsets. It passes over blank lines and
// an unfinished last one, which is what a crash leaves.
func scanHistory(file io.ReaderAt, from, to int64, visit func(historyLine)) error {
	reader := bufio.NewReader(io.NewSectionReader(file, from, to-from))
	for start := from; ; {
		text, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line := historyLine{start: start, end: start + int64(len(text))}
		if start = line.end; len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		if r := new(record); checkSeal(text) == nil && json.Unmarshal(text, r) == nil && (r.Revision == 0 || r.Change != nil) {
			line.record = r
		}
		visit(line)
	}
}

const toTheEnd = math.MaxInt64

// readHistory is scanHistory on the session's own file. A missing one is empty.
func (s *Session) readHistory(from, to int64, visit func(historyLine)) error {
	file, err := os.Open(s.path(historyName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		defer file.Close()
		err = scanHistory(file, from, to, visit)
	}
	if err != nil {
		return cannotRead(err)
	}
	return nil
}

func (s *Session) historySize() int64 {
	info, err := os.Stat(s.path(historyName))
	if err != nil {
		return 0
	}
	return info.Size()
}

// commitsAfter counts the commits that the history holds beyond d. A crash leaves at most
// one, which the next write overwrites.
func (s *Session) commitsAfter(d *document) (commits int) {
	if s.historySize() > d.HistoryBytes {
		_ = s.readHistory(d.HistoryBytes, toTheEnd, func(line historyLine) {
			if line.record != nil && line.Revision > d.Revision {
				commits++
			}
		})
	}
	return commits
}

// A HistoryFilter selects events. The zero value selects all.
type HistoryFilter struct {
	ItemID, CheckID string
	Last            int
}

// A History is what happened in a session, oldest first.
type History struct {
	Generation int     `json:"-"`
	Events     []Event `json:"events"`
	// Unreadable counts the entries that are damaged.
	Unreadable int `json:"unreadable"`
}

// History returns the committed events that the filter selects.
func (s *Session) History(filter HistoryFilter) (*History, error) {
	d, _, err := s.load()
	if err != nil {
		return nil, err
	}
	h := &History{Generation: d.Generation, Events: []Event{}}
	err = s.readHistory(0, d.HistoryBytes, func(line historyLine) {
		switch {
		case line.record == nil:
			h.Unreadable++
		case filter.ItemID != "" && !slices.Contains(line.ItemIDs, filter.ItemID):
		case filter.CheckID != "" && line.CheckID != filter.CheckID:
		default:
			h.Events = append(h.Events, line.Event)
		}
	})
	if filter.Last > 0 {
		h.Events = h.Events[max(0, len(h.Events)-filter.Last):]
	}
	switch {
	case err != nil || len(h.Events) > 0:
	case filter.ItemID != "" && find(d.Items, filter.ItemID) == nil:
		return nil, d.unknownItem(filter.ItemID)
	case filter.CheckID != "" && find(d.Checks, filter.CheckID) == nil:
		return nil, unknownCheck(filter.CheckID)
	}
	return h, err
}
