package hook

import (
	"encoding/json"
	"io"
	"os"
)

// A transcript's format is its host's own business. So little of it is read, and what is not understood says nothing.
const transcriptBytes = 1 << 20

// openTranscript returns nil for anything but a file, since a pipe would block.
func openTranscript(path string) (file *os.File, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, _ = os.Open(path)
	return file, info.Size()
}

// readTail may begin in the middle of a line.
func readTail(path string) []byte {
	file, size := openTranscript(path)
	if file == nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(size, transcriptBytes))
	n, _ := file.ReadAt(tail, size-int64(len(tail)))
	return tail[:n]
}

// A codexThread is the first line of one of Codex's transcripts.
type codexThread struct {
	ForkedFrom string `json:"forked_from_id"`
	// AgentPath ends in the name that a sub-agent's task was given.
	AgentPath string `json:"agent_path"`
}

func readCodexThread(path string) codexThread {
	file, _ := openTranscript(path)
	if file == nil {
		return codexThread{}
	}
	defer file.Close()
	var line struct{ Payload codexThread }
	_ = json.NewDecoder(io.LimitReader(file, transcriptBytes)).Decode(&line) // any other line names nothing
	return line.Payload
}
