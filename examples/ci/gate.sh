#!/bin/sh
# CI's side: passes only if someone whom the base branch trusts has attested HEAD's tree, with the
# checks that the base branch requires.
#
#   gate.sh BASE [REMOTE]
#
# BASE, such as origin/main, has the file allowed_signers at its top, in the format of ssh-keygen.
# Run BASE's copy of this script too, so that a pull request can change none of the three:
#
#   git show origin/main:ci/gate.sh >"$TMPDIR/gate.sh" && sh "$TMPDIR/gate.sh" origin/main
set -eu
base=$1
remote=${2:-origin}

refuse() {
	echo "gate: $1" >&2
	exit 1
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
statement=$scratch/attestation.json

tree=$(git rev-parse 'HEAD^{tree}')
git fetch --quiet "$remote" "refs/attestations/$tree" || refuse "nobody has attested the tree $tree"
git cat-file blob FETCH_HEAD:attestation.json >"$statement"
git cat-file blob FETCH_HEAD:attestation.json.sig >"$statement.sig"
git cat-file blob "$base:allowed_signers" >"$scratch/signers"

signers=$(ssh-keygen -Y find-principals -f "$scratch/signers" -s "$statement.sig") || refuse "$base does not trust the key"
signer=$(echo "$signers" | head -n 1)
ssh-keygen -Y verify -f "$scratch/signers" -I "$signer" -n devstate -s "$statement.sig" <"$statement" || refuse "the signature is not of this statement"

devstate check --attestation "$statement" --policy "$base"
