package hook

import (
	"os"
	"strconv"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state/chat"
)

// noteLineage ties a cleared or forked chat to the one before it, where the host makes that possible.
func (c call) noteLineage() {
	servedBefore := ""
	if !c.host.SharesProcess {
		servedBefore = chat.RunsIn(c.session, c.host.Name+" "+c.hostPID())
	}
	if c.event.Kind == host.Start && c.event.Cleared {
		chat.Follows(c.session, servedBefore)
	} else if c.event.Predecessor != "" {
		chat.Follows(c.session, c.event.Predecessor)
	}
}

// hostPID returns the host's process: the hook's parent or, if that is the shell that runs the hook's line, its parent.
func (c call) hostPID() string {
	if c.event.PID != "" {
		return c.event.PID
	}
	pid := os.Getppid()
	arguments, parent := describeProcess(pid)
	if strings.Contains(arguments, " hook "+c.host.Name) && strings.Contains(arguments, " exit 0\x00") {
		pid = parent
	}
	return strconv.Itoa(pid)
}
