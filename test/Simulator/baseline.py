"""The races, cycles and bounds of pyasc's own results agree with their model-labelled table."""

# REQUIRES: shared
# RUN: %python %s %shared/cases

import csv
import sys
from pathlib import Path

from cases import simulate

root = Path(sys.argv[1])
rows = list(csv.DictReader((root / "pyasc-baseline.tsv").open(), delimiter="\t"))
assert rows
for row in rows:
    folder = root / "kernels" / row["kernel"]
    run = simulate(folder / "ascir.mlir", folder / "launch.json", options="timing-only=true")
    kinds = {error["kind"] for error in run.errors}
    assert kinds == (set() if row["sound"] == "yes" else {"race"}), (row, run.stderr)
    assert run.report["bottleneck"] == row["bottleneck"], (row, run.report)
    for key in ("cycles", "bound"):
        if row[key]:
            assert abs(run.report[key] / int(row[key]) - 1) < 0.01, (row, run.report)
