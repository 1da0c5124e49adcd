package hook

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"strconv"

	"example.com/devstate.git/cmd/internal/host"
)

// noteLineage ties a cleared or forked conversation to the one before it, where the host lets us.
func (c call) noteLineage() {
	e := c.event
	servedBefore := ""
	if !c.host.SharesProcess {
		pid := cmp.Or(os.Getenv(c.host.ProcessVariable), strconv.Itoa(os.Getppid()))
		servedBefore = c.session.RunsIn(c.host.Process(pid))
	}
	switch {
	case e.Name != host.SessionStart:
	case e.Source == "clear":
		c.session.Follows(servedBefore)
	case e.Source == "fork":
		c.session.Follows(forkedFrom(e.Transcript))
	default:
		c.session.Follows(e.PreviousSession)
	}
}

// forkedFrom reads the first line of Codex's transcript.
func forkedFrom(transcript string) string {
	const maxLineBytes = 1 << 20
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	var line struct {
		Payload struct {
			ForkedFrom string `json:"forked_from_id"`
		}
	}
	_ = json.NewDecoder(io.LimitReader(file, maxLineBytes)).Decode(&line) // any other line names nothing
	return line.Payload.ForkedFrom
}
