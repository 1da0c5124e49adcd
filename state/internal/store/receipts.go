package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// AddReceipt queues a receipt's files for the commit, and returns the reference that pins the receipt.
func (t *Transaction) AddReceipt(r *receipt.Receipt, output receipt.Output) *model.RunRef {
	files, ref := format.EncodeReceipt(r, output)
	t.Files = append(t.Files, files...)
	t.Event.ReceiptID = ref.ReceiptID
	t.Event.Result = ref.Result
	t.Event.ReceiptSHA256 = ref.SHA256
	return ref
}

// writeReceiptFiles writes and syncs the files in place. That is safe, because nothing refers to them yet.
func (s Store) writeReceiptFiles(files []format.File) error {
	if len(files) == 0 {
		return nil
	}
	dir := s.Path(place.ReceiptsName)
	// A folder with a file in it was synced before that file was written.
	if !place.HasEntries(dir) {
		if err := s.makeFolder(dir); err != nil {
			return err
		}
	}
	for _, file := range files {
		path := s.Path(place.ReceiptsName, file.Name)
		data, err := file.Read()
		if err != nil {
			return err
		}
		if err := s.Disk.WriteAt(path, 0, data); err != nil {
			return err
		}
		if err := s.Disk.Sync(path); err != nil {
			return err
		}
	}
	return s.Disk.SyncNames(dir)
}

// ReadReceipt returns the receipt that has this id, if it still has this hash.
func (s Store) ReadReceipt(id, sha256 string) (*receipt.Receipt, error) {
	data, err := s.readRunFile(format.ReceiptName(id), sha256)
	if place.IsMissing(err) {
		return nil, fmt.Errorf("receipt %s is missing", id)
	}
	if err != nil {
		return nil, fmt.Errorf("receipt %s cannot be read: %w", id, errors.Unwrap(err))
	}
	return format.DecodeReceipt(data, id, sha256)
}

// readRunFile reads a receipt or a log. One of a session on loan may be whole only at its home: after a power cut,
// or if the session has moved back since it was loaded.
func (s Store) readRunFile(name, sha256 string) ([]byte, error) {
	data, err := os.ReadFile(s.Path(place.ReceiptsName, name))
	if s.Place.Site() == place.OnLoan && model.Hash(data) != sha256 {
		if atHome, homeErr := os.ReadFile(s.atSite(place.AtHome).Path(place.ReceiptsName, name)); homeErr == nil {
			return atHome, nil
		}
	}
	return data, err
}

// PeekReceipt returns the receipt that has this id, or nil. No hash vouches for it, so no pass may rest on it.
func (s Store) PeekReceipt(id string) *receipt.Receipt {
	data, _ := os.ReadFile(s.Path(place.ReceiptsName, format.ReceiptName(id)))
	r, _ := format.DecodeReceipt(data, id, model.Hash(data))
	return r
}

// RecentReceipts peeks at the receipts of a document's last runs, newest first.
func (s Store) RecentReceipts(d *model.Document) (receipts []*receipt.Receipt) {
	const runs = 40
	for number := d.Counters.Receipts; number > max(0, d.Counters.Receipts-runs); number-- {
		if r := s.PeekReceipt(fmt.Sprint("r", number)); r != nil {
			receipts = append(receipts, r)
		}
	}
	return receipts
}

// ReceiptProblem describes an error of ReadReceipt, with the code that DEV_STATE 1.1 has for it.
func ReceiptProblem(err error) fault.Diagnostic {
	if errors.Is(err, format.ErrEdited) {
		return fault.Problem(fault.ReceiptStale, "%v", err)
	}
	return fault.Problem(fault.ReceiptInvalid, "%v", err)
}

// ReadOutput returns a receipt's intact logs, and an error if a log is missing or edited.
func (s Store) ReadOutput(r *receipt.Receipt) (receipt.Output, error) {
	logs := format.LogsOf(r)
	stdout, stdoutErr := s.readLog(logs[0])
	stderr, stderrErr := s.readLog(logs[1])
	return receipt.Output{Stdout: stdout, Stderr: stderr}, cmp.Or(stdoutErr, stderrErr)
}

func (s Store) readLog(log format.Log) ([]byte, error) {
	if log.Bytes == 0 {
		return nil, nil
	}
	data, err := s.readRunFile(log.Name, log.SHA256)
	if err != nil && place.Exists(s.Path(place.ReceiptsName, log.Name+prunedSuffix)) {
		return nil, fmt.Errorf("the log %s %w", log.Name, errPruned)
	}
	if err != nil {
		return nil, fmt.Errorf("the log %s is gone", log.Name)
	}
	if err := log.Verify(data); err != nil {
		return nil, err
	}
	return data, nil
}
