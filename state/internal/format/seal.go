package format

import (
	"bytes"
	"errors"
	"strings"

	"example.com/devstate.git/state/model"
)

// The last key of a state and of a history line is a SHA-256 of all the bytes before it. So an
// edit or a flipped bit is damage even when it leaves valid JSON.
const checksumKey = `"checksum":`

var blankChecksum = strings.Repeat("0", 64)

// seal fills in the blank checksum of encoded JSON.
func seal(data []byte) []byte {
	key := bytes.LastIndex(data, []byte(checksumKey))
	blank := bytes.LastIndex(data, []byte(blankChecksum))
	copy(data[blank:], model.Hash(data[:key]))
	return data
}

func checkSeal(data []byte) error {
	key := bytes.LastIndex(data, []byte(checksumKey))
	if key < 0 || string(bytes.Trim(data[key+len(checksumKey):], "\"} \r\n")) != model.Hash(data[:key]) {
		return errors.New("its checksum does not match, so it was edited or corrupted")
	}
	return nil
}
