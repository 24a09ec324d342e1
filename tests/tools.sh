#!/usr/bin/env bash
# Links the named programs into .tools/bin, where the Makefile looks first. One that is not on PATH, in a version
# that serves, is installed from conda-forge. One that cannot be had is an error: no test is skipped for lack of it.
set -euo pipefail
tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mkdir -p "$tools/bin"

# need NAME PROGRAM PACKAGE [PATTERN ARGUMENT...]: PROGRAM, given the arguments, must print PATTERN.
need() {
  local name=$1 program=$2 package=$3 pattern=${4:-} found
  shift $(($# < 4 ? 3 : 4))
  [ -x "$tools/bin/$name" ] && return
  if ! found=$(command -v "$program") || [[ -n $pattern && ! $("$found" "$@" 2>&1) =~ $pattern ]]; then
    if [ -z "$package" ] || ! command -v micromamba >/dev/null; then
      echo "tools.sh: install $name${package:+, or micromamba to fetch it}" >&2
      exit 1
    fi
    found=$tools/${package//[^a-z0-9]/-}/bin/$program
    [ -x "$found" ] || micromamba create -q -y -p "${found%/bin/*}" -c conda-forge "$package"
  fi
  ln -sf "$found" "$tools/bin/$name"
}

for name; do
  case $name in
    etcd | actionlint | pre-commit) need "$name" "$name" "$name" ;;
    kube-*) need "$name" "$name" kubernetes-server=1.34 ;;
    kubectl) need kubectl kubectl kubernetes-client=1.34 'Version: v1\.(3[4-9]|[4-9][0-9])' version --client ;;
    kustomize) need kustomize kustomize kustomize '^v5' version ;;
    helm | helm4) need "$name" helm kubernetes-helm=4 '^v4' version --short ;;
    helm3) need helm3 helm kubernetes-helm=3 '^v3' version --short ;;
    flux) need flux flux flux '^flux version 2\.([89]|[1-9][0-9])' --version ;;
    yq) need yq yq go-yq mikefarah --version ;;
    golangci-lint) need golangci-lint golangci-lint golangci-lint=2.12 'version v?2\.(1[2-9]|[2-9][0-9])' version ;;
    time) need time /usr/bin/time "" GNU --version ;;
    *) need "$name" "$name" "" ;; # conda-forge has no kpt, and podman, dash and zip belong to the system
  esac
done
