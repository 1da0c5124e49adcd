package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/model"
)

// A File is a file to be written to receipts/. Its bytes are read only at that time, so that adopting a long
// session takes little memory.
type File struct {
	Name string
	Read func() ([]byte, error)
}

// FileOf returns a File whose bytes are already in memory.
func FileOf(name string, data []byte) File {
	return File{Name: name, Read: func() ([]byte, error) { return data, nil }}
}

// ReceiptName returns the name of a receipt's file.
func ReceiptName(id string) string { return id + ".json" }

// ReceiptOfFile returns the id that the name of a receipt, a log or a run's lock begins with.
func ReceiptOfFile(name string) string {
	id, _, _ := strings.Cut(name, ".")
	return id
}

// A Log is one of a receipt's two output streams. An empty log has no file.
type Log struct {
	Name string
	receipt.Log
}

// LogsOf returns a receipt's stdout and stderr.
func LogsOf(r *receipt.Receipt) [2]Log {
	return [2]Log{{r.ID + ".stdout.log", r.Stdout}, {r.ID + ".stderr.log", r.Stderr}}
}

// ErrEdited is wrapped by the error for a receipt or a log that differs from its hash.
var ErrEdited = errors.New("was edited")

// Verify checks data against the log's hash in the receipt.
func (l Log) Verify(data []byte) error {
	if model.Hash(data) != l.SHA256 {
		return fmt.Errorf("the log %s %w", l.Name, ErrEdited)
	}
	return nil
}

// EncodeReceipt returns the files of a receipt, and the reference that pins it.
func EncodeReceipt(r *receipt.Receipt, output receipt.Output) ([]File, *model.RunRef) {
	data := schemas.JSON(r, " ")
	files := []File{FileOf(ReceiptName(r.ID), data)}
	streams := [2][]byte{output.Stdout, output.Stderr}
	for i, log := range LogsOf(r) {
		if log.Bytes > 0 {
			files = append(files, FileOf(log.Name, streams[i]))
		}
	}
	return files, &model.RunRef{ReceiptID: r.ID, StartedAt: r.StartedAt, SHA256: model.Hash(data), Result: r.Result}
}

// DecodeReceipt reads a receipt that must have this id and this hash.
func DecodeReceipt(data []byte, id, sha256 string) (*receipt.Receipt, error) {
	r := new(receipt.Receipt)
	if model.Hash(data) != sha256 || json.Unmarshal(data, r) != nil || r.ID != id || r.Format != receipt.Format {
		return nil, fmt.Errorf("receipt %s %w", id, ErrEdited)
	}
	return r, nil
}

// ValidateReceipt checks a stored receipt against its schema.
func ValidateReceipt(data []byte) error { return schemas.Validate("receipt", data) }
