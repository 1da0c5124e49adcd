#!/bin/sh
# Installs the test runners that this folder's test needs, at pinned versions, into
# ${XDG_CACHE_HOME:-~/.cache}/devstate-runners. A repeat installs nothing.
#
# Needs micromamba. Go is the machine's own; so are Cargo and Node.js, if it has them.
set -eu

runners=${XDG_CACHE_HOME:-$HOME/.cache}/devstate-runners

# provide FOLDER INSTALLER PACKAGE... starts afresh unless exactly these packages are there.
provide() {
	prefix=$runners/$1 installer=$2
	shift 2
	if [ "$(cat "$prefix/installed" 2>/dev/null)" != "$*" ]; then
		rm -rf "$prefix"
		"$installer" "$@"
		echo "$*" >"$prefix/installed"
	fi
	echo "$prefix: $*"
}

from_conda() {
	if ! command -v micromamba >/dev/null; then
		echo "cannot install $*: put micromamba on PATH" >&2
		return 1
	fi
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

from_npm() {
	npm install --prefix "$prefix" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "$@"
}

mkdir -p "$runners"
provide python from_conda python=3.13.16 pytest=9.1.1
provide git from_conda git=2.56.0 # for settings that only a newer Git has
cargo --version 2>/dev/null || provide rust from_conda rust=1.95.0
node --version 2>/dev/null || provide node from_conda nodejs=26.10.0
PATH=$runners/node/bin:$PATH
provide npm from_npm jest@30.5.2 vitest@4.1.12
