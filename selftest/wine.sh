#!/bin/sh
# Runs the tests as Windows programs under Wine, with no network.
#
#   wine.sh [GO TEST ARGUMENT]...    ./... if none is given
#
# Needs Linux x64 with wine, wine64 and binutils. The Wine prefix is kept in
# DEVSTATE_WINE_DIR, by default ~/.cache/devstate-wine.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- ./...

for program in go wine wineserver winepath ld unshare flock; do
	command -v "$program" >/dev/null || { echo "wine.sh needs $program on PATH" >&2 && exit 2; }
done

kept=${DEVSTATE_WINE_DIR:-$HOME/.cache/devstate-wine}
if [ -z "${DEVSTATE_WINE_OFFLINE-}" ]; then
	go mod download
	mkdir -p "$kept"
	# Runs take turns, since each ends by stopping all that runs in the prefix.
	DEVSTATE_WINE_OFFLINE=1 exec flock --close "$kept/lock" unshare --map-root-user --net sh selftest/wine.sh "$@"
fi

# Wine takes the encoding of file names from the locale, and would offer to fetch Mono and Gecko.
export WINEPREFIX="$kept/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' LC_ALL=C.UTF-8
programs=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$programs"' EXIT
trap 'exit 130' INT TERM

# Go's runtime does not start without ProcessPrng, which came after Wine 8.
random_dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$random_dll" ] || { wine wineboot --init && wineserver --wait; }
if [ ! -e "$random_dll" ]; then
	cat >"$programs/random.def" <<-DEF
		LIBRARY bcryptprimitives.dll
		EXPORTS ProcessPrng = advapi32.SystemFunction036
	DEF
	ld -m i386pep --dll --entry 0 --output "$random_dll" "$programs/random.def"
fi

# Wine 8 cannot delete in the POSIX manner, and says so with a status that Go does not expect.
# This switch makes os.RemoveAll take the path that it takes on FAT and on older Windows.
cat >"$kept/delete.go" <<-GO
	package windows

	func init() { TestDeleteatFallback = true }
GO
overlay=$programs/overlay.json
cat >"$overlay" <<-JSON
	{"Replace": {"$(go env GOROOT)/src/internal/syscall/windows/delete_wine.go": "$kept/delete.go"}}
JSON

export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
go build -overlay "$overlay" -buildvcs=false -o "$programs" ./cmd/devstate ./selftest/internal/fake

# Started by a test, Wine's services would hold its output open, and go test would wait for them.
wineserver --persistent
wine wineboot >/dev/null 2>&1
DEVSTATE_TEST_BIN=$(winepath --windows "$programs")
export DEVSTATE_TEST_BIN
go test -overlay "$overlay" -exec wine -timeout 30m "$@"
