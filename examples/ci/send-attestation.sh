#!/bin/sh
# The author's side: signs an attestation of HEAD, and pushes it to where gate.sh looks.
#
#   send-attestation.sh SSH_KEY [REMOTE]
#
# It goes into a ref of its own, named after the tree. A commit that held it would be another tree.
set -eu
key=$1
remote=${2:-origin}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

devstate attest >"$scratch/attestation.json"
ssh-keygen -q -Y sign -f "$key" -n devstate "$scratch/attestation.json"

for name in attestation.json attestation.json.sig; do
	blob=$(git hash-object -w --no-filters "$scratch/$name")
	printf '100644 blob %s\t%s\n' "$blob" "$name"
done >"$scratch/listing"
folder=$(git mktree <"$scratch/listing")
carrier=$(git commit-tree -m 'devstate attestation' "$folder")
tree=$(git rev-parse 'HEAD^{tree}')

# A pre-push hook would take the carrier for untested work.
git push --quiet --force --no-verify "$remote" "$carrier:refs/attestations/$tree"
