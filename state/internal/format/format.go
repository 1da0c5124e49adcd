// Package format turns documents, history records and receipts into the bytes that are stored,
// and back. It writes the current format, and reads every one that was released.
//
// The current format is the model's own JSON. Each older format has a file with its upgrade.
// docs/reference/files.md describes them.
package format

import (
	"encoding/json"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// Current is the version of the states and history lines that this package writes.
const Current = 2

// storedState is current.json in the current format.
type storedState struct {
	Format int `json:"format"`
	model.Document
	Checksum string `json:"checksum"`
}

// Encode returns a document in the current format.
func Encode(d *model.Document) []byte {
	return seal(schemas.JSON(storedState{Format: Current, Document: *d, Checksum: blankChecksum}, " "))
}

// Decode reads a state in any released format, upgrades it, and returns its stored version. It checks the checksum
// and the references, but not the owner. name is the file's name, for errors.
func Decode(name string, data []byte) (d *model.Document, version int, err error) {
	d, version, err = parse(name, data)
	if err != nil {
		return nil, 0, err
	}
	err = checkSeal(data)
	if err == nil {
		err = d.ValidateReferences()
	}
	if err != nil {
		return nil, 0, damaged(name, err)
	}
	return d, version, nil
}

// DecodeAgain returns another copy of a document that Decode has accepted.
func DecodeAgain(data []byte) *model.Document {
	d, _, _ := parse("", data)
	return d
}

func parse(name string, data []byte) (*model.Document, int, error) {
	// Try the current format before reading the version, because nearly every state has it.
	var stored storedState
	err := json.Unmarshal(data, &stored)
	if err == nil && stored.Format == Current {
		return &stored.Document, Current, nil
	}
	var marks struct {
		Format        int    `json:"format"`
		LegacyVersion string `json:"schema_version"`
	}
	_ = json.Unmarshal(data, &marks) // what cannot be read has no marks
	switch {
	case err == nil && marks.Format == 1:
		upgradeV1(&stored.Content)
		return &stored.Document, 1, nil
	case marks.Format > Current:
		return nil, 0, fault.New(fault.Damaged, fault.FormatNewer,
			"%s has format %d, which is newer than this devstate reads (%d); upgrade devstate", name, marks.Format, Current)
	case marks.Format == 0 && marks.LegacyVersion != "":
		return nil, 0, fault.New(fault.Mismatch, fault.LegacyState, "this is a session of DEV_STATE 1.1")
	case err == nil:
		return nil, 0, fault.Damage("%s is damaged: it has no format version", name)
	}
	return nil, 0, damaged(name, err)
}

func damaged(name string, err error) error { return fault.Damage("%s is damaged: %.200s", name, err) }

// ValidateState checks a stored state against its schema.
func ValidateState(data []byte) error { return schemas.Validate("state", data) }
