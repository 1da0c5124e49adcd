package store

import (
	"os"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// ReadHistory calls visit for each line that a document has committed, oldest first.
func (s Store) ReadHistory(d *model.Document, visit func(format.Line)) error {
	return s.scanHistory(0, d.HistoryBytes, visit)
}

// scanHistory calls visit for each line between two offsets. A missing history counts as empty.
func (s Store) scanHistory(from, to int64, visit func(format.Line)) error {
	file, err := os.Open(s.Path(place.HistoryName))
	if place.IsMissing(err) {
		return nil
	}
	if err != nil {
		return fault.CannotRead(err)
	}
	defer file.Close()
	if err := format.ScanHistory(file, from, to, visit); err != nil {
		return fault.CannotRead(err)
	}
	return nil
}

func (s Store) historySize() int64 {
	info, err := os.Stat(s.Path(place.HistoryName))
	if err != nil {
		return 0
	}
	return info.Size()
}

// commitsAfter counts the history's commits beyond a position. A crash leaves at most one, which the next write overwrites.
func (s Store) commitsAfter(position model.Position) int {
	if s.historySize() <= position.HistoryBytes {
		return 0
	}
	commits := 0
	_ = s.scanHistory(position.HistoryBytes, format.ToTheEnd, func(line format.Line) {
		if line.Record != nil && line.Revision > position.Revision {
			commits++
		}
	})
	return commits
}
