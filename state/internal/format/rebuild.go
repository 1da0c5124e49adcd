package format

import (
	"cmp"
	"encoding/json"
	"errors"

	"example.com/devstate.git/state/model"
)

// A Rebuilder replays history lines into a document. A session changes its format only at a checkpoint, so each
// change is applied in the format in which it was written, and the upgrade comes last. The zero value starts from
// an empty document.
type Rebuilder struct {
	// Broken means that a line since the last checkpoint is damaged or missing.
	Broken bool
	// Lost are the events that could be read, but not applied.
	Lost []model.Event
	// TopGeneration and TopRevision are the highest of any line, so that a repair does not reuse either number.
	TopGeneration, TopRevision int

	position model.Position
	version  int
	content  model.Content
}

// RebuildFrom starts from a stored state that Decode has accepted.
func RebuildFrom(data []byte) *Rebuilder {
	d, version, _ := parse("", data)
	return &Rebuilder{TopGeneration: d.Generation, TopRevision: d.Revision, position: d.Position, version: version, content: d.Content}
}

// Add applies the next line.
func (r *Rebuilder) Add(line Line) {
	if line.Record == nil {
		r.Broken = true
		return
	}
	r.TopGeneration = max(r.TopGeneration, line.Generation)
	r.TopRevision = max(r.TopRevision, line.Revision)
	if line.Revision == 0 {
		return
	}
	version := cmp.Or(line.Format, 1)
	if line.Checkpoint && version <= Current {
		*r = Rebuilder{TopGeneration: r.TopGeneration, TopRevision: r.TopRevision, version: version}
		r.position = model.Position{Revision: line.Revision - 1, HistoryFrom: line.Start}
	}
	if err := r.apply(line, version); err != nil {
		r.Broken = true
		r.Lost = append(r.Lost, line.Event)
		return
	}
	r.position.Generation = line.Generation
	r.position.Revision = line.Revision
	r.position.UpdatedAt = line.At
	r.position.HistoryBytes = line.End
}

func (r *Rebuilder) apply(line Line, version int) error {
	if line.Revision != r.position.Revision+1 || version != r.version {
		return errors.New("the line does not follow the one before")
	}
	var change Change
	if err := json.Unmarshal(line.Change, &change); err != nil {
		return err
	}
	if version == 1 {
		return change.applyV1(&r.content)
	}
	return change.apply(&r.content)
}

// Document returns the result of the lines added so far.
func (r *Rebuilder) Document() *model.Document {
	if r.version == 1 {
		upgradeV1(&r.content)
	}
	return &model.Document{Position: r.position, Content: r.content}
}
