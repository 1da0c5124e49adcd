#!/bin/sh
# Installs the test runners that this folder's test needs, at pinned versions, into
# ${XDG_CACHE_HOME:-~/.cache}/devstate-runners. A repeat installs nothing.
#
# Needs micromamba. Go is the machine's own; so are Cargo and Node.js, if it has them. The runners of Ruby,
# PHP and Java come from Debian, with the libraries that let them work offline; that needs root.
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

from_go() { GOBIN=$prefix/bin go install "$@"; }

from_debian() {
	dpkg-query --status "$@" >/dev/null 2>&1 || { apt-get update -qq && apt-get install -qq --yes --no-install-recommends "$@"; }
}

mkdir -p "$runners"
provide python from_conda python=3.13.16 pytest=9.1.1
provide git from_conda git=2.56.0 # for settings that only a newer Git has
cargo --version 2>/dev/null || provide rust from_conda rust=1.95.0
node --version 2>/dev/null || provide node from_conda nodejs=26.10.0
PATH=$runners/node/bin:$PATH
provide npm from_npm jest@30.5.2 vitest@4.1.12 mocha@12.0.3 ava@6.4.1 @playwright/test@1.66.1 turbo@2.11.14 nx@24.1.1 pnpm@10.33.0
provide bun from_conda bun=1.3.11
provide tools from_conda bats-core=1.13.0 cargo-nextest=0.9.132 cmake=4.4.4 mise=2026.4.3
provide gradle from_conda gradle=9.3.1
provide dotnet from_conda dotnet-sdk=10.0.401
provide gotestsum from_go gotest.tools/gotestsum@v1.13.0
from_debian ruby-rspec ruby-minitest phpunit default-jdk-headless maven junit4 libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java
