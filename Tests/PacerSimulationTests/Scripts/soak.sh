#!/bin/sh
# Runs the seeds $1, such as 7 or 1-1000, in an optimised build. Each seed is a simulated year.
set -eu
. Tests/PacerSimulationTests/Scripts/scratch.sh

copy_tree .build/soak
cd .build/soak
swift build --build-tests -c release -Xswiftc -enable-testing --disable-build-manifest-caching \
  -debug-info-format none
PACER_SEEDS=$1 .build/release/pacerPackageTests.xctest --testing-library swift-testing --filter soak
