# Sourced by the other scripts, from the root of the tree.

# Copies the tree to the folder $1, with only the simulator and the modules that it needs.
# Files that have not changed are left alone, so that a second build is quick.
copy_tree() {
  mkdir -p "$1"
  find Sources jobs Tests/PacerSimulationTests -type f | sort > "$1/files"
  while read -r file; do
    cmp -s "$file" "$1/$file" || cp --parents "$file" "$1"
  done < "$1/files"
  (cd "$1" && find Sources jobs Tests -type f | sort | comm -23 - files | xargs -r rm)
  cat Package.swift - > "$1/Package.swift" <<'SWIFT'
package.products = []
package.targets.removeAll {
  ["pacer", "PacerAPI", "PacerHTTP"].contains($0.name)
    || $0.isTest && $0.name != "PacerSimulationTests"
}
SWIFT
}
