package stdin

import "golang.org/x/sys/unix"

const (
	countUnread = unix.TIOCINQ
	hangUp      = unix.POLLRDHUP
)
