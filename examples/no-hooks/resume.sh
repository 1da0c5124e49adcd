#!/bin/sh
# The resume step for a host without hooks: one read-only call, for the folder that a pointer names.
#
#   resume.sh CHAT_FOLDER TASK_ID CONTEXT_KEY
#
# CHAT_FOLDER/devstate-pointer holds one line: the session's folder, relative to CHAT_FOLDER.
set -eu

refuse() { echo "resume: $1" >&2 && exit 1; }

[ $# -eq 3 ] || refuse 'usage: resume.sh CHAT_FOLDER TASK_ID CONTEXT_KEY'
unset CDPATH
chat=$(cd -- "$1" && pwd -P)
[ -f "$chat/devstate-pointer" ] || refuse 'this chat has no pointer, so there is nothing to resume'
pointer=$(head -n 1 "$chat/devstate-pointer" | tr -d '\r')
pointer=${pointer#"$(printf '\357\273\277')"}

# The pointer is a file that anything can write. Links and .. are resolved before it is believed.
root=$(cd "$chat" && cd -- "$pointer" 2>/dev/null && pwd -P) || refuse 'the pointer names no folder'
case $root in
"$chat"/?*) ;;
*) refuse "the pointer leads outside this chat's folder" ;;
esac

exec devstate status --compact --root "$root" --task-id "$2" --environment BIONIC --context-key "$3"
