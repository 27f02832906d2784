"""The launches of pyasc's own tests are sound or faulty as their model-labelled table says."""

# REQUIRES: shared
# RUN: %python %s %shared/pyasc

import csv
import sys
from pathlib import Path

from cases import simulate

KINDS = {
    "overrun": "out-of-bounds",
    "mask": "out-of-bounds",
    "nothing wrote": "uninitialized",
    "rounded down": "misaligned",
}

root = Path(sys.argv[1])
rows = csv.DictReader((root / "launch-verdicts.tsv").open(), delimiter="\t")
known = [row for row in rows if row["verdict"] != "not known"]
assert known
for row in known:
    folder = root / "dumps" / row["dump"]
    run = simulate(folder / "codegen.mlir", folder / "launch.json", options="verify-models=true")
    found = {error["kind"] for error in run.errors}
    wanted = {kind for words, kind in KINDS.items() if words in row["cause"]}
    assert bool(found) == (row["verdict"] == "faulty") and wanted <= found, (row, run.stderr)
