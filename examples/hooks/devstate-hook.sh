#!/bin/sh
# A hook for settings that a team shares: it stays silent for those who have not installed devstate,
# and finds a copy from "go install" that the host's PATH leaves out.
#
#   "command": "sh tools/devstate-hook.sh claude"

PATH=$PATH:${GOBIN:-$HOME/go/bin}
command -v devstate >/dev/null || exit 0
exec devstate hook "$@"
