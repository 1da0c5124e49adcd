package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// The endings of a receipt's files.
const (
	receiptSuffix = ".json"
	stdoutSuffix  = ".stdout.log"
	stderrSuffix  = ".stderr.log"
)

// A receiptFile is a file of receipts/ that is yet to be written. Its bytes are fetched
// only then, so that adopting a long session takes little memory.
type receiptFile struct {
	name string
	data func() ([]byte, error)
}

func fileOf(name string, data []byte) receiptFile {
	return receiptFile{name, func() ([]byte, error) { return data, nil }}
}

// packReceipt returns the files of a receipt, and the run that pins it.
func packReceipt(r *receipt.Receipt, output receipt.Output) ([]receiptFile, *run) {
	data := encodeJSON(r, " ")
	files := []receiptFile{fileOf(r.ID+receiptSuffix, data)}
	if r.Stdout.Bytes > 0 {
		files = append(files, fileOf(r.ID+stdoutSuffix, output.Stdout))
	}
	if r.Stderr.Bytes > 0 {
		files = append(files, fileOf(r.ID+stderrSuffix, output.Stderr))
	}
	return files, &run{ReceiptID: r.ID, StartedAt: r.StartedAt, SHA256: hashOf(data), Result: r.Result}
}

func (t *transaction) recorded(r *run) {
	t.event.ReceiptID, t.event.Result, t.event.ReceiptSHA256 = r.ReceiptID, r.Result, r.SHA256
}

// storeReceiptFiles needs no atomic replacement: nothing names the files until they are whole.
func (s *Session) storeReceiptFiles(files []receiptFile) error {
	if len(files) == 0 {
		return nil
	}
	dir := s.path(receiptsName)
	if err := s.makeFolder(dir); err != nil {
		return err
	}
	for _, file := range files {
		data, err := file.data()
		if err == nil {
			err = s.disk.WriteAt(s.path(receiptsName, file.name), 0, data)
		}
		if err == nil {
			err = s.disk.Sync(s.path(receiptsName, file.name))
		}
		if err != nil {
			return err
		}
	}
	return s.disk.SyncDir(dir)
}

var errEdited = errors.New("was edited")

// receiptFaultCode gives the codes that DEV_STATE 1.1 has for an edited and a missing receipt.
func receiptFaultCode(err error) string {
	if errors.Is(err, errEdited) {
		return "RECEIPT_STALE"
	}
	return "RECEIPT_INVALID"
}

func parseReceipt(data []byte, id, pin string) (*receipt.Receipt, error) {
	r := new(receipt.Receipt)
	if hashOf(data) != pin || json.Unmarshal(data, r) != nil || r.ID != id || r.Format != receipt.Format {
		return nil, fmt.Errorf("receipt %s %w", id, errEdited)
	}
	return r, nil
}

func (s *Session) readReceipt(id, pin string) (*receipt.Receipt, error) {
	data, err := os.ReadFile(s.path(receiptsName, id+receiptSuffix))
	if isMissing(err) {
		return nil, fmt.Errorf("receipt %s is missing", id)
	}
	if err != nil {
		return nil, fmt.Errorf("receipt %s cannot be read: %w", id, errors.Unwrap(err))
	}
	return parseReceipt(data, id, pin)
}

// readOutput returns as much as is whole, and an error for a log that is not.
func (s *Session) readOutput(r *receipt.Receipt) (receipt.Output, error) {
	stdout, stdoutErr := s.readLog(r.ID+stdoutSuffix, r.Stdout)
	stderr, stderrErr := s.readLog(r.ID+stderrSuffix, r.Stderr)
	return receipt.Output{Stdout: stdout, Stderr: stderr}, cmp.Or(stdoutErr, stderrErr)
}

func (s *Session) readLog(name string, log receipt.Log) ([]byte, error) {
	if log.Bytes == 0 {
		return nil, nil
	}
	data, err := os.ReadFile(s.path(receiptsName, name))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the log %s is gone", name)
	case hashOf(data) != log.SHA256:
		return nil, fmt.Errorf("the log %s %w", name, errEdited)
	}
	return data, nil
}

// runLock is the file that a run holds locked for as long as it lives.
func (s *Session) runLock(receiptID string) string { return s.path(runsName, receiptID+".lock") }

// live errs towards true, which makes callers wait or keep, never start twice or prune.
func (s *Session) live(r *run) bool {
	if !r.unfinished() {
		return false
	}
	held, err := lock.Held(s.runLock(r.ReceiptID))
	return held || err != nil
}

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
