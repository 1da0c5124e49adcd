#!/bin/sh
# Installs the agent hosts that the live tests run, each at its pinned version.
#
#   install-hosts.sh [HOST]...    all seven (about 1.7 GB) if none is named
#
# They go to DEVSTATE_HOSTS_DIR, by default ~/.cache/devstate-hosts. Needs npm, on Linux x64.
set -eu

hosts=${DEVSTATE_HOSTS_DIR:-$HOME/.cache/devstate-hosts}
[ $# -gt 0 ] || set -- codex claude gemini qwen droid opencode copilot

package_of() {
	case $1 in
	codex) echo @openai/codex@0.177.3 ;;
	claude) echo @anthropic-ai/claude-code-linux-x64@2.1.358 ;;
	gemini) echo @google/gemini-cli@0.72.0 ;;
	qwen) echo @qwen-code/qwen-code@0.24.4 ;;
	droid) echo @factory/cli-linux-x64@0.225.2 ;;
	opencode) echo opencode-linux-x64@1.19.5 ;;
	copilot) echo @github/copilot-linux-x64@1.0.102 ;;
	*) echo "unknown host $1: choose from codex, claude, gemini, qwen, droid, opencode and copilot" >&2 && return 2 ;;
	esac
}

provide_node_22() {
	[ ! -x "$hosts/node/bin/node" ] || return 0
	[ "$(node -p 'parseInt(process.versions.node)')" -lt 22 ] || return 0
	if ! command -v micromamba >/dev/null; then
		echo "Qwen Code needs Node.js 22 or newer: put that, or micromamba, on PATH" >&2
		return 1
	fi
	micromamba create --yes --quiet --prefix "$hosts/node" --channel conda-forge 'nodejs>=22'
}

for host; do
	package=$(package_of "$host")
	[ "$host" != qwen ] || provide_node_22
	stamp=$hosts/$host/installed
	if [ "$(cat "$stamp" 2>/dev/null)" != "$package" ]; then
		mkdir -p "$hosts/$host"
		npm install --prefix "$hosts/$host" --ignore-scripts --no-audit --no-fund --loglevel=error "$package"
		echo "$package" >"$stamp"
	fi
	echo "$host: $package"
done
