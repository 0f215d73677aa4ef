#!/bin/sh
# Usage: embed.sh FOLDER OUTPUT. Writes the folder's files as a Swift dictionary, by path.
set -eu
cd "$1"
{
  echo 'enum EmbeddedFiles {'
  echo '  static let all: [String: String] = ['
  find . -type f ! -name '.*' | LC_ALL=C sort | while read -r path; do
    printf '"%s": #####"""\n' "${path#./}"
    cat "$path"
    printf '\n"""#####,\n'
  done
  echo '  ]'
  echo '}'
} > "$2"
