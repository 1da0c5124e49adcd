package inherit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/model"
)

// This file adds an inheritance to a session that already holds work. Nothing of either is lost: inherited ids
// are numbered on from the session's own, and of two results of one check, the later one counts.

// A merger has the new ids of what is inherited.
type merger struct {
	*Inheritance
	own             *model.Document
	checks, items   map[string]string
	receiptOffset   int
	hashesOfRenamed map[string]string // by the old hash
}

// MergeInto adds the inheritance to a document. It renames the inherited files and events to match.
func (in *Inheritance) MergeInto(own *model.Document) error {
	m := merger{
		Inheritance: in, own: own, checks: map[string]string{}, items: map[string]string{},
		receiptOffset: own.Counters.Receipts, hashesOfRenamed: map[string]string{},
	}
	if err := m.renumberRuns(); err != nil {
		return err
	}
	m.mergeChecks()
	m.mergeItems()
	m.mergeTexts()
	putNew(&own.Authorities, in.Authorities)
	putNew(&own.Effects, in.Effects)
	putNew(&own.Steering, in.Steering)
	putNew(&own.Ledger, in.Ledger)
	putNew(&own.Comparisons, in.Comparisons)
	for _, proof := range in.Proofs {
		proof.FailedIn, proof.ItemID = m.receiptID(proof.FailedIn), m.items[proof.ItemID]
		own.AddProof(proof)
	}
	for i, event := range in.History {
		event.ReceiptID, event.ReceiptSHA256 = m.receiptID(event.ReceiptID), m.hashesOfRenamed[event.ReceiptSHA256]
		event.CheckID, event.ItemIDs = m.checks[event.CheckID], renamed(event.ItemIDs, m.items)
		in.History[i] = event
	}
	return own.ValidateLimits()
}

func putNew[T model.Keyed](own *model.List[T], inherited model.List[T]) {
	for _, entry := range inherited {
		if own.Find(entry.Key()) == nil {
			own.Put(entry)
		}
	}
}

func renamed(ids []string, names map[string]string) (newIDs []string) {
	for _, id := range ids {
		newIDs = append(newIDs, names[id])
	}
	return model.Distinct(newIDs)
}

func (m merger) receiptID(id string) string {
	if number := model.ReceiptNumber(id); number > 0 {
		return "r" + strconv.Itoa(number+m.receiptOffset)
	}
	return id
}

// renumberRuns gives each receipt a new id. That is a part of the receipt, so its hash changes too.
func (m merger) renumberRuns() error {
	for i, file := range m.Files {
		id := format.ReceiptOfFile(file.Name)
		m.Files[i].Name = m.receiptID(id) + strings.TrimPrefix(file.Name, id)
		if file.Name != format.ReceiptName(id) {
			continue
		}
		data, err := file.Read()
		if err != nil {
			return err
		}
		r, err := format.DecodeReceipt(data, id, model.Hash(data))
		if err != nil {
			return err
		}
		r.ID = m.receiptID(id)
		files, ref := format.EncodeReceipt(r, receipt.Output{})
		m.Files[i] = files[0]
		m.hashesOfRenamed[model.Hash(data)] = ref.SHA256
	}
	for _, ref := range m.RunRefs() {
		if ref.IsOwn() {
			ref.ReceiptID, ref.SHA256 = m.receiptID(ref.ReceiptID), cmp.Or(m.hashesOfRenamed[ref.SHA256], ref.SHA256)
		}
	}
	tracks := m.Tracks()
	for _, entry := range m.Ledger {
		tracks = append(tracks, cmp.Or(entry.Track, &model.Track{}))
	}
	for _, track := range tracks {
		track.LastFailure = m.receiptID(track.LastFailure)
	}
	m.own.Counters.Receipts += m.Counters.Receipts
	return nil
}

func (m merger) mergeChecks() {
	for _, check := range m.Checks {
		terms := check.Terms
		if known := m.own.CheckFor(check.Command); known != nil {
			terms = known.Terms
		}
		m.checks[check.ID] = m.own.DefineCheck(check.Command, terms).ID
	}
	for _, check := range m.Checks {
		own := m.own.CheckFor(check.Command)
		own.RunnerSeen = own.RunnerSeen || check.RunnerSeen
		own.GaveWay = check.GaveWay && (own.GaveWay || own.Run == nil)
		for _, track := range check.Tracks() {
			track.CoveredBy = m.checks[track.CoveredBy]
			mergeTrack(own, *track)
		}
	}
}

func mergeTrack(own *model.Check, inherited model.Track) {
	same := own.TracksFor(inherited.Environment)
	switch {
	case inherited.Run == nil:
	case own.Run == nil:
		own.Track = inherited
	case len(same) == 0:
		own.Others = append(own.Others, inherited)
	default:
		kept := same[0]
		if !kept.Run.Unfinished() && inherited.Run.StartedAt.After(kept.Run.StartedAt) {
			*kept, inherited = inherited, *kept
		}
		kept.LastFailure = cmp.Or(kept.LastFailure, inherited.LastFailure)
		for _, turn := range inherited.Turns {
			if !turn.IsProof() {
				kept.AddTurn(turn)
			}
		}
	}
}

// mergeItems appends the inherited items. One in the same words as an item of the session's is that item.
func (m merger) mergeItems() {
	firstNew := len(m.own.Items)
	for _, it := range m.Items {
		it.CheckIDs, it.Joined = renamed(it.CheckIDs, m.checks), renamed(it.Joined, m.checks)
		for i, id := range it.Waived {
			it.Waived[i] = m.receiptID(id)
		}
		if at := slices.IndexFunc(m.own.Items[:firstNew], func(own model.Item) bool { return own.Summary == it.Summary }); at >= 0 {
			m.items[it.ID] = m.own.Items[at].ID
			for _, id := range it.CheckIDs {
				m.own.Items[at].Join(m.own.Checks.Find(id))
			}
			continue
		}
		oldID := it.ID
		for number := 2; m.own.Items.Find(it.ID) != nil; number++ {
			it.ID = fmt.Sprintf("%.56s-%d", oldID, number)
		}
		m.items[oldID] = it.ID
		m.own.Items = append(m.own.Items, it)
	}
	for i := range m.own.Items[firstNew:] {
		it := &m.own.Items[firstNew+i]
		it.After = renamed(it.After, m.items)
	}
	if m.own.ActiveItem == "" && m.ActiveItem != "" && m.own.Items.Find(m.items[m.ActiveItem]).Progress == model.InProgress {
		m.own.ActiveItem, m.own.Bookmark = m.items[m.ActiveItem], m.Bookmark
	}
}

// mergeTexts takes the notes and questions. A goal, phase or next action that the session has of its own stays,
// and the inherited one becomes a note.
func (m merger) mergeTexts() {
	notes := slices.Clone(m.Notes)
	for _, text := range []struct {
		own             *string
		inherited, what string
	}{{&m.own.Goal, m.Goal, "goal"}, {&m.own.Phase, m.Phase, "phase"}, {&m.own.NextAction, m.NextAction, "next action"}} {
		*text.own = cmp.Or(*text.own, text.inherited)
		if text.inherited != "" && text.inherited != *text.own {
			notes = append(notes, model.Note{Kind: model.Plain, At: m.UpdatedAt, Text: model.Brief("The adopted " + text.what + " was: " + text.inherited)})
		}
	}
	for _, note := range notes {
		if !slices.ContainsFunc(m.own.Notes, func(own model.Note) bool { return own.Kind == note.Kind && own.Text == note.Text }) {
			m.own.AddNote(note)
		}
	}
	for _, question := range m.Questions {
		if !slices.ContainsFunc(m.own.Questions, func(own model.Question) bool { return own.Summary == question.Summary }) {
			question.ItemIDs = renamed(question.ItemIDs, m.items)
			m.own.AddQuestion(question)
		}
	}
}
