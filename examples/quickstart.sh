#!/bin/sh
# Builds devstate, then shows its main job in a scratch repository: fail, fix, pass, edit, resume.
# Needs Go and Git, and leaves nothing behind.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(cd "$(dirname "$0")/.." && CGO_ENABLED=0 go build -buildvcs=false -o "$scratch/bin/" ./cmd/devstate)
export PATH="$scratch/bin:$PATH" DEVSTATE_SESSION=quickstart

step() { printf '\n== %s\n' "$1"; }

# run CODE COMMAND shows a command line, runs it, and stops unless it exits with CODE.
run() {
	printf '$ %s\n' "$2"
	code=0
	eval "$2" 2>&1 || code=$?
	[ "$code" -eq "$1" ] || { echo "quickstart: that exited $code, not $1" >&2 && exit 1; }
}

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
commit 'Begin'

step 'Plan'
run 0 'devstate init --goal "Add slug helpers to the library"'
run 0 'devstate add make "Make lowercases and joins words"'
run 0 'devstate add truncate "Cut a slug to n bytes" --after make'
run 0 'devstate add readme "Write the README"'
run 0 'devstate note --kind rule "Do not add dependencies"'
run 0 'devstate start make'

step 'The test fails, so the item cannot be marked done'
run 1 'devstate verify -- go test ./...'
run 1 'devstate done make'

step 'Fix, pass and commit: the evidence is bound to bytes, so it stays FRESH'
sed 's/(title, /(strings.ToLower(title), /' slug.go >fixed && mv fixed slug.go
run 0 'devstate verify -- go test ./...'
run 0 'devstate done make'
run 0 'commit "Lowercase"'
run 0 'devstate check'

step 'Edit a source file'
run 0 'devstate start truncate --next "Write Truncate, with a test for multi-byte input"'
run 0 'echo "func Truncate(s string, n int) string { return s[:n] }" >>slug.go'

step 'Resume: this is what an agent is told after a compaction'
run 0 'devstate status --compact'
if devstate check >/dev/null; then
	echo 'quickstart: the edit went unnoticed' >&2 && exit 1
fi
