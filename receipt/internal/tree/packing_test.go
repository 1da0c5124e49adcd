package tree

import (
	"bytes"
	"compress/flate"
	"testing"
)

func TestAnObjectOfRelease1IsStillRead(t *testing.T) {
	chunk := append([]byte("a/b.go\x00f"), bytes.Repeat([]byte{0xff}, 32)...)
	var deflated bytes.Buffer
	writer, _ := flate.NewWriter(&deflated, flate.BestSpeed)
	_, _ = writer.Write(chunk)
	if err := writer.Close(); err != nil || !bytes.Equal(unpack(deflated.Bytes()), chunk) {
		t.Errorf("got %q, %v", unpack(deflated.Bytes()), err)
	}
}

// FuzzPacking holds that any paths come back as they were, and that no file makes unpack panic.
func FuzzPacking(f *testing.F) {
	f.Add([]byte("a/one.go\x00a/one.go.orig\x00a/two.go\x00b"))
	f.Add([]byte("\xff\x05\x01\x09a"))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		unpack(data)
		var chunk []byte
		for path := range bytes.SplitSeq(data, []byte{0}) {
			chunk = append(append(append(chunk, path...), 0, 'f'), make([]byte, recordTail-2)...)
		}
		if !bytes.Equal(unpack(packChunk(chunk)), chunk) || !bytes.Equal(unpack(packIndex(data)), data) {
			t.Errorf("%q does not come back", data)
		}
	})
}
