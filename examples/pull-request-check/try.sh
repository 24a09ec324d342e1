#!/bin/sh
# Plays the pull request in a temporary repository, whose main branch has the patch with a disk that the nodes have.
set -eu
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
example=$(cd "$(dirname "$0")" && pwd)
patch=manifests/production/cache.yaml

cd "$repository"
cp -R "$example/manifests" "$example/.set-placement.yaml" .
sed s/nvme/ssd/ "$example/$patch" > "$patch"
git init --quiet --initial-branch main
git add .
git -c user.name=example -c user.email=example@example.com commit --quiet --no-gpg-sign --no-verify --message 'Before the change'

cp "$example/$patch" "$patch"
set-placement check --since main -o markdown manifests
