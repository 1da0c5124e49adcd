#!/bin/bash
# Makes the samples of one release by running that release's binary. Needs Linux, Go and Git.
#
#   bash make.sh 1 BINARY    # built from commit 0742e05
#   bash make.sh 2 BINARY    # built from commit 81a1988
#
# Samples are made once and never changed, so the script refuses a release that has them.
set -eu

release=$1
binary=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
samples=$here/$release
scratch=/tmp/devstate-samples # the tests replace this path

# Prepare the programs, and start again with an empty environment.
if [ "$HOME" != "$scratch/home" ]; then
	mkdir "$samples" "$scratch"
	trap 'rm -rf "$scratch"' EXIT
	mkdir "$scratch/home" "$scratch/bin" "$scratch/tools"
	cp "$binary" "$scratch/bin/devstate"
	go build -C "$here/../../../internal/fake" -o "$scratch/tools/go"
	env -i HOME="$scratch/home" PATH="$scratch/bin:$scratch/tools:/usr/bin:/bin" GIT_CONFIG_NOSYSTEM=1 bash "$0" "$@"
	exit
fi
git config --global user.name test
git config --global user.email test@example.com

new_project() {
	cd "$scratch"
	rm -rf project
	git init -q -b main project
	cd project
}

# add_package adds a package for the fake go. A test fails if its file begins with "broken".
add_package() {
	mkdir "$1"
	echo fine >"$1/TestOne"
	echo fine >"$1/Vet"
}

commit() {
	git add -A
	git commit -q -m "$1"
}

# keep copies the project's files to a sample. A .gitignore is renamed, or it would hide the sample from Git.
keep() {
	mkdir "$samples/$1"
	tar -c --exclude=.git . | tar -x -C "$samples/$1" --transform='s/\.gitignore$/dot-gitignore/'
	if [ -f DEV_STATE/auto ]; then
		stat -c '%i %Y' DEV_STATE/auto >"$samples/$1.mark" # the mark is bound to its inode and mtime
	fi
}

make_installs() {
	local everything=(codex claude gemini qwen droid --gate --subagents)
	if [ "$release" != 1 ]; then
		everything+=(--auto --mcp)
	fi

	new_project
	cp -R "$here/own-settings/." .
	devstate install "${everything[@]}"
	keep over-own-settings

	new_project
	PATH=/usr/bin:/bin "$scratch/bin/devstate" install "${everything[@]}"
	keep by-absolute-path
}

# hook CHAT EVENT MEMBERS sends an event as Claude Code does.
hook() {
	echo "{\"session_id\":\"$1\",\"hook_event_name\":\"$2\",$3}" | CLAUDE_PID=77 devstate hook claude
}

# agent types a line in the shell of the chat "local".
agent() {
	CLAUDE_CODE_SESSION_ID=local bash -c ". $samples/chat.env; $1"
}

make_chat() {
	new_project
	echo 'module m' >go.mod
	add_package a
	add_package b
	devstate install claude --auto --gate --subagents
	commit 'Begin'

	hook waiting UserPromptSubmit '"prompt":"Explain the printer"'

	CLAUDE_ENV_FILE=$samples/chat.env hook local SessionStart '"source":"startup"'
	hook local UserPromptSubmit '"prompt":"Mend the parser"'
	hook local PostToolUse '"tool_name":"TodoWrite","tool_input":{"todos":[
		{"content":"Parse","status":"in_progress"},{"content":"Print","status":"pending"}]}'
	agent 'devstate note --kind dead-end "A regexp was too slow"'

	# A narrow failure, which a wider pass covers.
	agent 'echo broken >a/TestOne; go test -run TestOne ./a | tail'
	agent 'echo mended >a/TestOne; go test -v ./...'
	commit 'Mend the first test'

	# A failure that stays, and that the gate has blocked once.
	agent 'echo broken >b/Vet; go vet ./... | tail'
	hook local Stop '"stop_hook_active":false'

	# A run that cannot be recorded, because the lock is busy.
	exec 9<DEV_STATE/sessions/local/.writer.lock
	flock 9
	agent 'go test -v ./...'
	exec 9<&-

	hook local SubagentStart '"agent_id":"agent-1","agent_type":"Explore"'
	hook local SubagentStart '"agent_id":"agent-2","agent_type":"Plan"'
	hook local SubagentStop '"agent_id":"agent-2","agent_type":"Plan",
		"background_tasks":[{"id":"agent-1","type":"subagent","status":"running","description":"Find the callers"}]'
	hook cleared SessionStart '"source":"clear"'

	devstate status --json >"$samples/chat.status.json"
	devstate log --json >"$samples/chat.log.json"
	git fast-export main >"$samples/chat.commits"
	keep chat
}

make_attested() {
	new_project
	echo 'module m' >go.mod
	add_package a
	devstate init
	devstate config require -- go test -v ./...
	devstate note --project --kind rule 'Do not touch vendor/'
	devstate note --project --kind decision --about a 'One package is enough'
	devstate note --project --kind dead-end --about go.mod 'A second module broke the build'
	commit 'Begin'
	devstate add docs 'Write the docs'
	devstate done docs --unverified 'No check reads them'
	devstate verify -- go test -v ./...
	devstate attest >"$samples/attested.attestation.json"
	git fast-export main >"$samples/attested.commits"

	# What the release says in a clone.
	rm -r DEV_STATE/sessions
	devstate notes --json >"$samples/attested.notes.json"
	devstate check --json --attestation "$samples/attested.attestation.json" >"$samples/attested.check.json"
}

make_installs
if [ "$release" != 1 ]; then
	make_chat
	make_attested
fi
