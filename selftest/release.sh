#!/bin/sh
# Builds an archive for each system, and their SHA256SUMS.
#
#   release.sh [VERSION] [OUTDIR]
#
# VERSION is by default what git describe says, and OUTDIR is dist/ in the checkout.
# Needs go, tar, zip, and sha256sum or shasum.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname "$0")/.." && pwd)
version=${1:-$(git -C "$checkout" describe --tags --always --dirty)}
case $version in
'' | [!A-Za-z0-9]* | *[!A-Za-z0-9.+_-]*)
	echo "usage: release.sh [VERSION] [OUTDIR], with a version such as v1.2.0" >&2
	exit 2
	;;
esac
for program in go tar zip; do
	command -v "$program" >/dev/null || { echo "release.sh needs $program on PATH" >&2 && exit 2; }
done
out=${2:-$checkout/dist}
mkdir -p -- "$out"
out=$(CDPATH='' cd -- "$out" && pwd)

# Nothing reaches OUTDIR until every archive is built.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/archives"
cd "$stage"

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		name=devstate_${version}_${os}_$arch
		mkdir "$name"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -C "$checkout" -trimpath -buildvcs=false \
			-ldflags "-s -w -X example.com/devstate.git/cmd/internal/cli.version=$version" \
			-o "$stage/$name/" ./cmd/devstate
		for extra in README.md INTEGRATION.md docs examples; do
			[ ! -e "$checkout/$extra" ] || cp -R "$checkout/$extra" "$name/"
		done
		if [ $os = windows ]; then
			zip -qrX "archives/$name.zip" "$name"
		else
			# Without COPYFILE_DISABLE, macOS adds a ._ file for each file's attributes.
			COPYFILE_DISABLE=1 tar -czf "archives/$name.tar.gz" "$name"
		fi
	done
done

cd archives
if command -v sha256sum >/dev/null; then
	sha256sum devstate_* >SHA256SUMS
else
	shasum -a 256 devstate_* >SHA256SUMS
fi
mv ./* "$out/"
cat "$out/SHA256SUMS"
