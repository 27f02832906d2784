"""Each seeded fault is found at its line, on the launches that show it, and no repair has one."""

# REQUIRES: shared
# RUN: %python %s %shared/cases/faults

import json
import sys
from pathlib import Path

from cases import run_case, simulate

faulty = sorted(Path(sys.argv[1]).glob("*_bad"))
assert faulty
for folder in faulty:
    verdict = json.loads((folder / "verdict.json").read_text())
    for launch in folder.glob("launch*.json"):
        run = simulate(folder / "codegen.mlir", launch, options="strict=true")
        found = [(finding["kind"], finding["line"]) for finding in run.findings]
        is_clean = launch.stem.removeprefix("launch.") in verdict.get("clean_launches", [])
        assert found[:1] == [(verdict["verdict"], verdict["line"])][is_clean:], (launch, found)

    run = simulate(folder / "codegen.mlir", folder / "launch.json")
    assert bool(run.errors) != verdict.get("repaired_by_auto_sync", False), folder
    run_case(folder.with_name(folder.name.replace("_bad", "_ok")))
