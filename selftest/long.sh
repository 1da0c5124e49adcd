#!/bin/sh
# The long version of the reliability tests; docs/contributing/testing.md has the counts that it prints.
#
#   long.sh [faults | fuzz [REGEXP]]    both by default
set -eu
cd "$(dirname "$0")/.."

faults() {
	go test -count=1 ./receipt/internal/shell -scripts 2000
	export DEVSTATE_LONG=1
	go test -count=1 -timeout 60m -v -run Crash ./state
	go test -count=1 -timeout 60m -v ./selftest/faults
	go test -count=1 -timeout 60m -v -run 'NaiveHash|NoGreen|AlwaysStale' ./selftest/e2e
}

# The fuzz targets that match, or all of them, run side by side for ten minutes.
fuzz() {
	jobs=
	for target in $(git grep '^func Fuzz' -- '*_test.go' | sed 's|/[^/]*:func \([A-Za-z]*\).*|:\1|' | grep -E "${1:-.}"); do
		(
			code=0
			log=$(go test "./${target%:*}" -run '^$' -fuzz "^${target#*:}\$" -fuzztime 10m -fuzzminimizetime 20x -parallel 1 2>&1) || code=$?
			printf '%s\n%s\n' "${target#*:}" "$(printf '%s\n' "$log" | tail -n $((code ? 40 : 3)))"
			exit $code
		) &
		jobs="$jobs $!"
	done
	failed=0
	for job in $jobs; do wait "$job" || failed=1; done
	return $failed
}

case ${1:-both} in
faults | fuzz) "$@" ;;
both)
	faults
	fuzz
	;;
*) echo 'usage: long.sh [faults | fuzz [REGEXP]]' >&2 && exit 2 ;;
esac
