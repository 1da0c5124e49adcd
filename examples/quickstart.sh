#!/bin/sh
# Builds devstate, then shows its main job in a scratch repository: fail, fix, pass, edit, claim, resume.
# It plays both Claude Code and the agent, so it needs only Go, Git and bash. It leaves nothing behind.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(cd "$(dirname "$0")/.." && CGO_ENABLED=0 go build -buildvcs=false -o "$scratch/bin/" ./cmd/devstate)
export PATH="$scratch/bin:$PATH" DEVSTATE_SESSION=quickstart
export CLAUDE_CONFIG_DIR="$scratch/claude" CLAUDE_ENV_FILE="$scratch/functions" XDG_STATE_HOME="$scratch/state"

step() { printf '\n== %s\n' "$1"; }

# run CODE COMMAND shows a command line, runs it in the agent's shell, and stops unless it exits with CODE.
run() {
	printf '$ %s\n' "$2"
	code=0
	BASH_ENV="$CLAUDE_ENV_FILE" SHLVL=1 bash -c "$2" 2>&1 || code=$?
	[ "$code" -eq "$1" ] || { echo "quickstart: that exited $code, not $1" >&2 && exit 1; }
}

# host EVENT FIELDS calls the hook, as the host does.
host() { printf '{"hook_event_name":"%s","session_id":"quickstart","cwd":".",%s}' "$1" "$2" | devstate hook claude >/dev/null; }

commit() { git add -A && git -c user.name=quickstart -c user.email=quickstart@example.com -c commit.gpgsign=false commit -qm "$1"; }

mkdir "$scratch/slug" && cd "$scratch/slug"
git init -q
printf 'module slug\n\ngo 1.21\n' >go.mod
cat >slug.go <<'GO'
package slug

import "strings"

func Make(title string) string { return strings.ReplaceAll(title, " ", "-") }
GO
cat >slug_test.go <<'GO'
package slug

import "testing"

func TestMake(t *testing.T) {
	if got := Make("Hello World"); got != "hello-world" {
		t.Fatalf("Make = %q", got)
	}
}
GO
: >"$CLAUDE_ENV_FILE"

step 'Install, once for every project (here into scratch settings)'
run 0 'devstate install claude --global'
commit 'Begin'

step 'You ask for something, and the agent keeps your rule'
host SessionStart '"source":"startup"'
host UserPromptSubmit '"prompt":"Add slug helpers to the library"'
run 0 'devstate note --kind rule "Do not add dependencies"'

step 'The agent runs the tests as it always does. The pipe hides the failure from its shell, not from devstate'
run 0 'go test ./... | tail -n 5'
run 1 'devstate check'

step 'Fix, pass and commit: the evidence is bound to bytes, so it stays FRESH'
sed 's/(title, /(strings.ToLower(title), /' slug.go >fixed && mv fixed slug.go
run 0 'go test ./...'
commit 'Lowercase slugs'
run 0 'devstate check'

step 'Edit a source file'
run 0 'echo "func Truncate(s string, n int) string { return s[:n] }" >>slug.go'

step 'The agent says that all tests pass, and is sent back'
printf '{"hook_event_name":"Stop","session_id":"quickstart","last_assistant_message":"All tests pass."}' | devstate hook claude --no-gate | grep 'you wrote'

step 'Resume: this is what the hook tells the agent after a compaction'
run 0 'devstate status --compact'
if ! devstate status --compact | grep -q '^STALE'; then
	echo 'quickstart: the edit went unnoticed' >&2 && exit 1
fi
