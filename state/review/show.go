package review

import (
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/model"
)

// A Run is a receipt with its output.
type Run struct {
	Generation int              `json:"-"`
	Receipt    *receipt.Receipt `json:"receipt"`
	CheckID    string           `json:"check_id,omitempty"`
	Stdout     string           `json:"stdout"`
	Stderr     string           `json:"stderr"`
	// OutputProblem says why a log is not there, as after gc.
	OutputProblem string `json:"output_problem,omitempty"`
}

// Show returns a run. id is a receipt's id, a check's id for that check's last run, or "" for the latest run.
func Show(s *state.Session, id string) (*Run, error) {
	loaded, err := s.Store.Load()
	if err != nil {
		return nil, err
	}
	if check := loaded.Checks.Find(id); check != nil && check.Run.Pinned() { // after adopt, the history is not in the order of time
		id = check.Run.ReceiptID
	}
	for _, ref := range loaded.RunRefs() {
		if ref.ReceiptID == id && ref.RunsIn != "" {
			s = s.Project().Session(ref.RunsIn)
			loaded, err = s.Store.Load()
			break
		}
	}
	if err != nil {
		return nil, err
	}
	event, err := findResult(s, loaded.Document, id)
	if err != nil {
		return nil, err
	}
	r, err := s.Store.ReadReceipt(event.ReceiptID, event.ReceiptSHA256)
	if err != nil {
		return nil, fault.New(fault.Damaged, fault.ReceiptInvalid, "%v", err).Try("validate", "--full")
	}
	output, err := s.Store.ReadOutput(r)
	shown := &Run{Generation: loaded.Generation, Receipt: r, CheckID: event.CheckID, Stdout: string(output.Stdout), Stderr: string(output.Stderr)}
	if err != nil {
		shown.OutputProblem = err.Error()
	}
	return shown, nil
}

// findResult returns the event that recorded the receipt which id means.
func findResult(s *state.Session, d *model.Document, id string) (model.Event, error) {
	var result model.Event
	lastStarted := ""
	err := s.Store.ReadHistory(d, func(line format.Line) {
		if line.Record == nil || model.ReceiptNumber(line.ReceiptID) == 0 {
			return
		}
		if id != "" && id != line.ReceiptID && id != line.CheckID {
			return
		}
		lastStarted = line.ReceiptID
		if line.ReceiptSHA256 != "" {
			result = line.Event
		}
	})
	if err != nil {
		return model.Event{}, err
	}
	// The state may still pin a receipt whose line in the history is damaged.
	for _, ref := range d.RunRefs() {
		if ref.ReceiptID == id && ref.SHA256 != "" {
			result.ReceiptID = id
			result.ReceiptSHA256 = ref.SHA256
		}
	}
	switch {
	case result.ReceiptID != "":
		return result, nil
	case lastStarted != "":
		return model.Event{}, fault.New(fault.Absent, fault.ReceiptAbsent, "run %s has no result: it is still running, or was interrupted", lastStarted).Try("status")
	case id == "":
		return model.Event{}, fault.New(fault.Absent, fault.ReceiptAbsent, "nothing has been run in this session yet").Try("verify", "--", "CMD")
	}
	return model.Event{}, fault.Request(fault.ReceiptMissing, "there is no receipt %.80q", id).Try("log")
}
