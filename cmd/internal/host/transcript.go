package host

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
)

// transcriptBytes is the most that is read of a transcript, which may be huge.
const transcriptBytes = 1 << 20

// openTranscript returns nil for anything but a regular file, since a pipe would block.
func openTranscript(path string) (file *os.File, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, _ = os.Open(path)
	return file, info.Size()
}

// readFirstLine decodes the start of a transcript. If it cannot, it leaves line as it is.
func readFirstLine(path string, line any) {
	if file, _ := openTranscript(path); file != nil {
		defer file.Close()
		_ = json.NewDecoder(io.LimitReader(file, transcriptBytes)).Decode(line)
	}
}

// readTail returns the end of a file, or nil. isAll means that the file has no more.
func readTail(path string, maxBytes int64) (tail []byte, isAll bool) {
	file, size := openTranscript(path)
	if file == nil {
		return nil, false
	}
	defer file.Close()
	tail = make([]byte, min(size, maxBytes))
	n, _ := file.ReadAt(tail, size-int64(len(tail)))
	return tail[:n], size <= maxBytes
}

// lastLines returns the lines at the end of a transcript. The first may be cut.
func lastLines(path string) [][]byte {
	tail, _ := readTail(path, transcriptBytes)
	return bytes.Split(tail, []byte("\n"))
}

// lastLineWith returns a function that finds the last line of a transcript that has a mark, or "". A mark with
// JSON's own quotes cannot be part of a message, where those are escaped.
func lastLineWith(path, mark string) func() string {
	const maxBytes = 4 * transcriptBytes // Gemini CLI writes all that it keeps once more, behind its summary
	return func() string {
		tail, _ := readTail(path, maxBytes)
		at := bytes.LastIndex(tail, []byte(mark))
		start := bytes.LastIndexByte(tail[:max(at, 0)], '\n')
		if start < 0 { // there is no such line, or it is cut
			return ""
		}
		line, _, _ := bytes.Cut(tail[start+1:], []byte("\n"))
		return string(line)
	}
}

// A transcriptLine is one line of a host's transcript. It tells the fill if it has figures, or if it marks a
// compaction, which voids the earlier figures.
type transcriptLine interface{ fill() (_ Fill, tells bool) }

// lastFill returns the fill from the last line that tells it. The format is the host's private one, so a line
// that is not understood is skipped.
func lastFill[Line transcriptLine](path string) Fill {
	for _, text := range slices.Backward(lastLines(path)) {
		var line Line
		err := json.Unmarshal(text, &line)
		if fill, tells := line.fill(); err == nil && tells {
			return fill
		}
	}
	return Fill{}
}
