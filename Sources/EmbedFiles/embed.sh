#!/bin/sh
# Usage: embed.sh OUTPUT ROOT FOLDER. Writes files as Swift dictionaries, by path: those of
# ROOT/FOLDER as `all`, and those of each ROOT/NAME/Files as `byFolder[NAME]`.
set -eu
cd "$2"

entries() (
  cd "$1"
  find . -type f ! -name '.*' | LC_ALL=C sort | while read -r path; do
    printf '"%s": #####"""\n' "${path#./}"
    cat "$path"
    printf '\n"""#####,\n'
  done
)

{
  echo 'enum EmbeddedFiles {'
  echo '  static let all: [String: String] = ['
  entries "$3"
  echo '  ]'
  if ls -d ./*/Files > /dev/null 2>&1; then
    echo '  static let byFolder: [String: [String: String]] = ['
    for folder in */Files; do
      printf '"%s": [\n' "${folder%/Files}"
      entries "$folder"
      echo '],'
    done
    echo '  ]'
  fi
  echo '}'
} > "$1"
