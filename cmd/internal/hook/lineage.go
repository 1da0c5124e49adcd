package hook

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
)

// noteLineage ties a cleared or forked conversation to the one before it, where the host lets us.
func (c call) noteLineage() {
	e := c.event
	servedBefore := ""
	if !c.host.SharesProcess {
		servedBefore = c.session.RunsIn(c.host.Process(c.hostProcess()))
	}
	switch {
	case e.Name != host.SessionStart:
	case e.Source == "clear":
		c.session.Follows(servedBefore)
	case e.Source == "fork":
		c.session.Follows(readCodexThread(e.Transcript).ForkedFrom)
	default:
		c.session.Follows(e.PreviousSession)
	}
}

// hostProcess is the hook's parent or, if that is the shell that runs the hook's line, the one above.
func (c call) hostProcess() string {
	pid := os.Getppid()
	arguments, parent := describeProcess(pid)
	if strings.Contains(arguments, " hook "+c.host.Name) && strings.Contains(arguments, " exit 0\x00") {
		pid = parent
	}
	return cmp.Or(os.Getenv(c.host.ProcessVariable), strconv.Itoa(pid))
}
