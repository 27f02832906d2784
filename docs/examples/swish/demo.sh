#!/usr/bin/env bash
# Schedules the kernel in this folder, and writes its Ascend C and two timelines to the folder $1.
set -euo pipefail
mkdir -p "$1"
out=$(realpath "$1")
cd "$(dirname "$0")"

get_cycles() { sed -n 's/^  "cycles": \([0-9]*\),$/\1/p' "$out/$1.json"; }
simulate() {
  ascend-opt "$out/$1.mlir" -o /dev/null --ascend-simulate="launch=launch.json strict=true \
    report='$out/$1.json' timeline='$out/$1.svg' timeline-cycles=$2"
}

ascend-opt codegen.mlir --schedule=../tutorial/1-synchronize.mlir --mlir-print-debuginfo \
  -o "$out/before.mlir"
ascend-opt codegen.mlir --ascend-auto-schedule --ascend-emit="output='$out/swish.cpp'" \
  --mlir-print-debuginfo -o "$out/after.mlir"
simulate before 0
simulate after "$(get_cycles before)"

echo "Estimated cycles with flags alone: $(get_cycles before)"
echo "Estimated cycles once scheduled:   $(get_cycles after)"
echo "Ascend C:  $1/swish.cpp"
echo "Timelines: $1/before.svg $1/after.svg"
