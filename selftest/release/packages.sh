# shellcheck shell=sh disable=SC2154
# The npm packages and the wheels. release.sh reads this file, and sets checkout and version.
# Each function works in the current folder, and writes into built/.

summary='Records which checks a coding agent ran, and says whether they still hold'

# npm and pip each have their own form of a version. Anything but a release or a release candidate counts as 0.0.0.
if printf '%s\n' "$version" | grep -Eq '^v?[0-9]+\.[0-9]+\.[0-9]+(-rc\.[0-9]+)?$'; then
	npm_version=${version#v}
	wheel_version=$(printf '%s\n' "$npm_version" | sed 's/-rc\./rc/')
else
	label=$(printf '%s' "$version" | tr -cd 'A-Za-z0-9' | tr '[:upper:]' '[:lower:]')
	npm_version=0.0.0-dev$label
	wheel_version=0.0.0+dev$label
fi

# npm_platform OS ARCH prints Node.js's name for a platform.
npm_platform() {
	echo "$1-$2" | sed 's/windows/win32/; s/amd64/x64/'
}

# pack_npm NAME MEMBERS packs the folder package/, with these members in its package.json.
pack_npm() {
	cat >package/package.json <<-JSON
		{
		  "name": "$1",
		  "version": "$npm_version",
		  "description": "$summary",
		  $2
		}
	JSON
	tar -czf "built/$1-$npm_version.tgz" package
	rm -r package
}

# npm_binary OS ARCH BINARY builds the package that npm installs on that platform alone.
npm_binary() {
	platform=$(npm_platform "$1" "$2")
	mkdir -p package/bin
	cp "$3" package/bin/
	pack_npm "devstate-$platform" "\"os\": [\"${platform%-*}\"], \"cpu\": [\"${platform#*-}\"], \"preferUnplugged\": true"
	npm_binaries="${npm_binaries:+$npm_binaries, }\"devstate-$platform\": \"$npm_version\""
}

# npm_main builds the package that users name, after all the others. It has no install script.
npm_main() {
	mkdir -p package/bin
	cp "$checkout/README.md" package/
	cp "$checkout/selftest/release/launcher.js" package/bin/devstate
	chmod +x package/bin/devstate
	pack_npm devstate "\"bin\": {\"devstate\": \"bin/devstate\"}, \"optionalDependencies\": {$npm_binaries}"
}

# wheel_platforms OS ARCH prints a wheel's platform tags. The Linux binary is static, and Go needs macOS 12.
wheel_platforms() {
	case $1-$2 in
	linux-amd64) echo manylinux_2_17_x86_64.musllinux_1_1_x86_64 ;;
	linux-arm64) echo manylinux_2_17_aarch64.musllinux_1_1_aarch64 ;;
	darwin-amd64) echo macosx_12_0_x86_64 ;;
	darwin-arm64) echo macosx_12_0_arm64 ;;
	windows-*) echo "win_$2" ;;
	esac
}

# record_line FILE prints a file's line in a wheel's RECORD.
record_line() {
	digest=$(openssl dgst -sha256 -binary "$1" | openssl base64 | tr '+/' '-_' | tr -d '=')
	echo "$1,sha256=$digest,$(($(wc -c <"$1")))"
}

# wheel OS ARCH BINARY builds a wheel whose one script is the binary itself, so pip makes no launcher.
wheel() {
	platforms=$(wheel_platforms "$1" "$2")
	info=devstate-$wheel_version.dist-info
	data=devstate-$wheel_version.data
	mkdir -p "$info" "$data/scripts"
	cp "$3" "$data/scripts/"
	{
		printf 'Metadata-Version: 2.1\nName: devstate\nVersion: %s\nSummary: %s\n' "$wheel_version" "$summary"
		printf 'Description-Content-Type: text/markdown\n\n'
		cat "$checkout/README.md"
	} >"$info/METADATA"
	{
		printf 'Wheel-Version: 1.0\nGenerator: release.sh\nRoot-Is-Purelib: false\n'
		echo "$platforms" | tr . '\n' | sed 's/^/Tag: py3-none-/'
	} >"$info/WHEEL"
	{
		for file in "$data"/scripts/* "$info/METADATA" "$info/WHEEL"; do
			record_line "$file"
		done
		echo "$info/RECORD,,"
	} >"$info/RECORD"
	zip -qrXD "built/devstate-$wheel_version-py3-none-$platforms.whl" "$data" "$info"
	rm -r "$data" "$info"
}
