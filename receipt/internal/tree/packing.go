package tree

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
)

// Most of a record is a hash, which nothing compresses, and deflate is slow to find that out. So an object's file
// only leaves out of each path what it shares with the one before. Its first byte says so, and is none that a
// deflated object of release 1 can begin with.
const (
	packedChunk byte = 0xff // then the chunk's length, and for each record: bytes shared, bytes that follow, those bytes
	plainIndex  byte = 0xfe // then the index as it is
)

func packIndex(index []byte) []byte { return append([]byte{plainIndex}, index...) }

func packChunk(chunk []byte) []byte {
	packed := binary.AppendUvarint(append(make([]byte, 0, len(chunk)), packedChunk), uint64(len(chunk)))
	var previous []byte
	rest := records{chunk}
	for record := rest.next(); record != nil; previous, record = record, rest.next() {
		shared := 0
		for shared < min(len(previous), len(record)) && previous[shared] == record[shared] {
			shared++
		}
		packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(shared)), uint64(len(record)-shared))
		packed = append(packed, record[shared:]...)
	}
	return packed
}

// unpack may return anything for a damaged file, so its caller checks the hash.
func unpack(file []byte) []byte {
	switch {
	case len(file) == 0:
		return nil
	case file[0] == plainIndex:
		return file[1:]
	case file[0] == packedChunk:
		return unpackChunk(file[1:])
	}
	data, _ := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(file)), maxObjectSize))
	return data
}

func unpackChunk(packed []byte) []byte {
	number := func() int {
		value, width := binary.Uvarint(packed)
		if width <= 0 || value > maxObjectSize {
			packed = nil
			return 0
		}
		packed = packed[width:]
		return int(value)
	}
	chunk := make([]byte, 0, number())
	for previous := 0; len(packed) > 0; {
		shared := number()
		own := number()
		start := len(chunk)
		if shared > start-previous || own > len(packed) || shared+own > cap(chunk)-start {
			return nil
		}
		chunk = append(append(chunk, chunk[previous:previous+shared]...), packed[:own]...)
		packed = packed[own:]
		previous = start
	}
	return chunk
}
