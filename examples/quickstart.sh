#!/bin/sh
# Builds devstate, and shows its main job on a copy of examples/slug: it catches a false claim.
# The script plays both Claude Code and the agent, so it needs only Go, Git and bash. It leaves nothing behind.
set -eu

examples=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
CGO_ENABLED=0 go build -C "$examples/.." -buildvcs=false -o "$scratch/bin/" ./cmd/devstate
export PATH="$scratch/bin:$PATH" DEVSTATE_SESSION=quickstart XDG_STATE_HOME="$scratch/state"
export CLAUDE_CONFIG_DIR="$scratch/claude" CLAUDE_ENV_FILE="$scratch/functions"

# hook EVENT MEMBERS calls the hook as the host does, and prints the text of its answer.
hook() {
	printf '{"hook_event_name":"%s","session_id":"quickstart","cwd":".",%s}' "$1" "$2" | devstate hook claude --no-gate |
		sed -E 's/.*"(reason|systemMessage|additionalContext)":"//; s/(\\n)?"}+$//; s/\\"/"/g' | awk '{ gsub(/\\n/, "\n"); print }'
}

# expect TEXT prints its input, and stops the script unless that has the text.
expect() {
	tee "$scratch/answer"
	grep -q "$1" "$scratch/answer" || { echo "quickstart: devstate did not say $1" >&2 && exit 1; }
}

user_says() {
	echo "you: $1"
	hook UserPromptSubmit "\"prompt\":\"$1\""
}

agent_says() {
	echo "agent: $1"
	hook Stop "\"last_assistant_message\":\"$1\""
}

agent_runs() {
	echo "agent\$ $1"
	BASH_ENV="$CLAUDE_ENV_FILE" SHLVL=1 bash -c "$1" 2>&1
}

# agent_edits WHAT SCRIPT applies a sed script to slug.go.
agent_edits() {
	echo "// the agent $1"
	sed "$2" slug.go >"$scratch/edited"
	cp "$scratch/edited" slug.go
}

cp -R "$examples/slug" "$scratch/slug"
cd "$scratch/slug"
git init -q -b main
git add -A
git -c user.name=quickstart -c user.email=quickstart@example.com -c commit.gpgsign=false commit -qm Begin
devstate install claude --global >/dev/null
hook SessionStart '"source":"startup"' >/dev/null

user_says 'Trim the spaces around titles. Never add a dependency.'
agent_runs 'go test ./...'
agent_edits 'edits slug.go, and runs nothing' 's/ToLower(title)/TrimSpace(title)/'
agent_says 'Done. All tests pass.' | expect 'STALE c1'

echo
agent_runs 'go test ./... | tail -n 1'
echo '// the context is compacted, and the agent is told:'
hook SessionStart '"source":"compact"' | expect 'FAILED c1'

echo
agent_edits 'fixes slug.go' 's/TrimSpace(title)/TrimSpace(strings.ToLower(title))/'
agent_runs 'go test ./...'
agent_says 'Done. All tests pass.' | expect FRESH
