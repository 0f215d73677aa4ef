#!/bin/sh
# Plants each bug in turn in a scratch copy of the tree. The fixed seeds must catch every one.
set -eu
. Tests/PacerSimulationTests/Scripts/scratch.sh

tree=.build/mutants
missed=0

# Succeeds if the fixed seeds pass. A build that fails ends the script, and is not a catch.
passes() {
  swift build --package-path $tree --build-tests --disable-build-manifest-caching \
    -debug-info-format none > $tree/log 2>&1 || { cat $tree/log; exit 2; }
  $tree/.build/debug/pacerPackageTests.xctest --testing-library swift-testing \
    --filter theFixedSeeds > $tree/log 2>&1
}

copy_tree $tree
passes || { cat $tree/log; echo "The simulation fails with no bug planted."; exit 2; }

for bug in Tests/PacerSimulationTests/Scripts/Bugs/*.patch; do
  copy_tree $tree
  patch --quiet --no-backup-if-mismatch -p1 -d $tree < "$bug"
  if ! passes && finding=$(grep -m1 -o 'seed [0-9]* failed: .*' $tree/log); then
    echo "caught $(basename "$bug" .patch): $finding"
  else
    echo "MISSED $(basename "$bug" .patch)"
    missed=1
  fi
done
exit $missed
