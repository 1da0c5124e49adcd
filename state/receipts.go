package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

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
