package review

import (
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/model"
)

// A HistoryFilter selects events. The zero value selects all.
type HistoryFilter struct {
	ItemID, CheckID string
	Last            int
}

func (f HistoryFilter) selects(e model.Event) bool {
	return (f.ItemID == "" || slices.Contains(e.ItemIDs, f.ItemID)) && (f.CheckID == "" || e.CheckID == f.CheckID)
}

// A History is what happened in a session, oldest first.
type History struct {
	Generation int           `json:"-"`
	Events     []model.Event `json:"events"`
	// Unreadable counts the entries that are damaged.
	Unreadable int `json:"unreadable"`
}

// Log returns the committed events that the filter selects.
func Log(s *state.Session, filter HistoryFilter) (*History, error) {
	if filter.Last < 0 {
		return nil, fault.Misuse("--last takes a positive number")
	}
	loaded, err := s.Store.Load()
	if err != nil {
		return nil, err
	}
	h := &History{Generation: loaded.Generation, Events: []model.Event{}}
	err = s.Store.ReadHistory(loaded.Document, func(line format.Line) {
		if line.Record == nil {
			h.Unreadable++
		} else if filter.selects(line.Event) {
			h.Events = append(h.Events, line.Event)
		}
	})
	if err != nil {
		return nil, err
	}
	if filter.Last > 0 {
		h.Events = model.Last(h.Events, filter.Last)
	}
	// What was dropped still has a history, so an id is unknown only if it has no events either.
	switch {
	case len(h.Events) > 0:
	case filter.ItemID != "" && loaded.Items.Find(filter.ItemID) == nil:
		return nil, loaded.UnknownItem(filter.ItemID)
	case filter.CheckID != "" && loaded.Checks.Find(filter.CheckID) == nil:
		return nil, model.UnknownCheck(filter.CheckID)
	}
	return h, nil
}
