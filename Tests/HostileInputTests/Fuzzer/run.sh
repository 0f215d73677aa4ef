#!/bin/sh
# Usage: run.sh BUILD_FOLDER SECONDS [PARSER...]
# Fuzzes one parser after another. The corpus stays in BUILD_FOLDER, so a later run carries on.
set -eu
folder=$1 seconds=$2
shift 2
fuzzer=$folder/release/Fuzzer
# The Swift runtime keeps its caches until exit, which would be reported as leaks.
export ASAN_OPTIONS=detect_leaks=0 SWIFT_BACKTRACE=enable=no
mkdir -p "$folder/found"
all=$("$fuzzer" "$folder/corpus")
status=0
for parser in ${*:-$all}; do
  if [ ! -d "$folder/corpus/$parser" ]; then
    echo "There is no parser '$parser'. Choose from:" $all >&2
    exit 2
  fi
  log=$folder/$parser.log
  if FUZZ_PARSER=$parser "$fuzzer" "$folder/corpus/$parser" -dict="$folder/corpus/$parser.dict" \
    -max_total_time="$seconds" -max_len=4096 -timeout=5 -rss_limit_mb=2048 -print_final_stats=1 \
    -artifact_prefix="$folder/found/$parser-" >"$log" 2>&1; then
    echo "$parser: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs, no fault"
  else
    echo "$parser: FAILED, see $log"
    grep -E 'broken property|Fatal error|ERROR|written to' "$log" || true
    status=1
  fi
done
exit $status
