package state

// A replay is a state that was rebuilt from the history.
type replay struct {
	*document
	// broken means that a line after the last checkpoint is damaged or missing.
	broken bool
	// lost are the events that could be read, but not applied for want of an earlier one.
	lost []Event
	// The highest numbers that any line has, so that none is used again.
	topGeneration, topRevision int
}

// replayHistory applies the records between two offsets to base, which it changes.
func (s *Session) replayHistory(base *document, from, to int64) (replay, error) {
	r := replay{document: base, topGeneration: base.Generation, topRevision: base.Revision}
	err := s.readHistory(from, to, func(line historyLine) {
		if line.record == nil {
			r.broken = true
			return
		}
		r.topGeneration, r.topRevision = max(r.topGeneration, line.Generation), max(r.topRevision, line.Revision)
		switch {
		case line.Revision == 0:
			return
		case line.Checkpoint:
			r.document, r.broken, r.lost = &document{HistoryFrom: line.start}, false, nil
		case line.Revision != r.Revision+1:
			r.broken, r.lost = true, append(r.lost, line.Event)
			return
		}
		line.Change.apply(r.document)
		r.Generation, r.Revision, r.UpdatedAt, r.HistoryBytes = line.Generation, line.Revision, line.At, line.end
	})
	return r, err
}
