#!/bin/sh
# Usage: need-conda.sh FOLDER PACKAGE... Installs programs from conda-forge in FOLDER/bin.
set -eu
folder=$1
shift
if ! command -v micromamba > /dev/null; then
  echo "These tests need $* from conda-forge." >&2
  echo "Install micromamba and put it on the PATH, then try again." >&2
  exit 1
fi
micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge "$@"
