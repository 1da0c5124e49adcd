package state

import "example.com/devstate.git/receipt"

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

// Show returns a run by its receipt's id, the last one of a check by the check's id, or for
// "" the latest.
func (s *Session) Show(id string) (*Run, error) {
	d, _, err := s.load()
	if err != nil {
		return nil, err
	}
	var found, latest Event
	err = s.readHistory(0, d.HistoryBytes, func(line historyLine) {
		if line.record != nil && receiptNumber(line.ReceiptID) > 0 && (id == "" || id == line.ReceiptID || id == line.CheckID) {
			if latest = line.Event; line.ReceiptSHA256 != "" {
				found = line.Event
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, pinned := range d.runs() {
		if pinned.ReceiptID == id && pinned.SHA256 != "" { // the history may have lost it
			found.ReceiptID, found.ReceiptSHA256 = id, pinned.SHA256
		}
	}
	switch {
	case found.ReceiptID != "":
		return s.showRun(d, found)
	case latest.ReceiptID != "":
		return nil, refuse(Absent, "RECEIPT_ABSENT", "run %s has no result: it is still running, or was interrupted", latest.ReceiptID).try("status")
	case id == "":
		return nil, refuse(Absent, "RECEIPT_ABSENT", "nothing has been run in this session yet").try("verify", "--", "CMD")
	}
	return nil, badRequest("RECEIPT_MISSING", "there is no receipt %.80q", id).try("log")
}

func (s *Session) showRun(d *document, e Event) (*Run, error) {
	r, err := s.readReceipt(e.ReceiptID, e.ReceiptSHA256)
	if err != nil {
		return nil, refuse(Damaged, "RECEIPT_INVALID", "%v", err).try("validate", "--full")
	}
	output, err := s.readOutput(r)
	shown := &Run{Generation: d.Generation, Receipt: r, CheckID: e.CheckID, Stdout: string(output.Stdout), Stderr: string(output.Stderr)}
	if err != nil {
		shown.OutputProblem = err.Error()
	}
	return shown, nil
}
