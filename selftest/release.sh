#!/bin/sh
# Builds an archive, an npm package and a wheel for each platform, the npm package that picks among them, and
# SHA256SUMS. It publishes nothing.
#
#   release.sh [VERSION] [OUTDIR]
#
# VERSION is by default what git describe says, and OUTDIR is dist/ in the checkout.
# Needs go, tar, zip, openssl, and sha256sum or shasum.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname "$0")/.." && pwd)
version=${1:-$(git -C "$checkout" describe --tags --always --dirty)}
case $version in
'' | [!A-Za-z0-9]* | *[!A-Za-z0-9.+_-]*)
	echo "usage: release.sh [VERSION] [OUTDIR], with a version such as v1.2.0" >&2
	exit 2
	;;
esac
for program in go tar zip openssl; do
	command -v "$program" >/dev/null || { echo "release.sh needs $program on PATH" >&2 && exit 2; }
done
out=${2:-$checkout/dist}
mkdir -p -- "$out"
out=$(CDPATH='' cd -- "$out" && pwd)

# Nothing reaches OUTDIR until everything is built.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/built"
cd "$stage"
# Without COPYFILE_DISABLE, macOS's tar adds a ._ file for each file's attributes.
export COPYFILE_DISABLE=1
# shellcheck source=selftest/release/packages.sh
. "$checkout/selftest/release/packages.sh"

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		name=devstate_${version}_${os}_$arch
		mkdir "$name"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -C "$checkout" -trimpath -buildvcs=false \
			-ldflags "-s -w -X example.com/devstate.git/cmd/internal/cli.version=$version" \
			-o "$stage/$name/" ./cmd/devstate
		npm_binary $os $arch "$name"/devstate*
		wheel $os $arch "$name"/devstate*
		cp -R "$checkout/README.md" "$checkout/docs" "$checkout/examples" "$name/"
		if [ $os = windows ]; then
			zip -qrX "built/$name.zip" "$name"
		else
			tar -czf "built/$name.tar.gz" "$name"
		fi
	done
done
npm_main

cd built
if command -v sha256sum >/dev/null; then
	sha256sum devstate* >SHA256SUMS
else
	shasum -a 256 devstate* >SHA256SUMS
fi
mv ./* "$out/"
cat "$out/SHA256SUMS"
