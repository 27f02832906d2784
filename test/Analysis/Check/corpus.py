# REQUIRES: shared
# RUN: %python %s %shared
"""The checker against the labelled kernels."""

import csv
import json
import re
import sys
from pathlib import Path

from batch import opt

shared = Path(sys.argv[1])
FINDING = re.compile(r"^\S*?:(\d+):\d+: (error|warning): ([a-z-]+): ", re.M)


def check(folder, *flags, strict=True):
    """The findings as (line, severity, kind), and whether synchronization is proven."""
    option = f"--ascend-check=strict={str(strict).lower()}"
    result = opt((folder / "codegen.mlir").read_text(), *flags, option, check=False)
    messages = result.stderr.decode()
    findings = [(int(line), *rest) for line, *rest in FINDING.findall(messages)]
    assert result.returncode == any(finding[1] == "error" for finding in findings), messages
    return findings, "synchronization is proven" in messages


faults = sorted((shared / "cases/faults").iterdir())
assert faults
for folder in faults:
    label = json.loads((folder / "verdict.json").read_text())
    findings, is_proven = check(folder)
    if label["verdict"] == "clean":
        assert is_proven and not findings, (folder, findings)
        continue
    assert findings[0] == (label["line"], "error", label["verdict"]), (folder, findings)
    lenient = "warning" if label.get("repaired_by_auto_sync") else "error"
    assert check(folder, strict=False)[0][0][1] == lenient, folder

for folder in (shared / "cases/kernels").glob("*_expert"):
    findings, is_proven = check(folder)
    assert is_proven and all(kind == "mixed-ownership" for *_, kind in findings), folder

for folder in [*(shared / "cases/kernels").iterdir(), *(shared / "cases/traps").iterdir()]:
    assert check(folder, "--ascend-auto-schedule") == ([], True), folder

# Neither a kernel with a sound launch nor one on high-level Matmul gets an error.
with (shared / "pyasc/launch-verdicts.tsv").open() as table:
    for row in csv.DictReader(table, delimiter="\t"):
        if row["verdict"] == "sound" or "matmul" in row["dump"]:
            findings, _ = check(shared / "pyasc/dumps" / row["dump"], strict=False)
            assert all(severity == "warning" for _, severity, _ in findings), (row, findings)
