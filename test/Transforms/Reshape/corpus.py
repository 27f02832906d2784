# REQUIRES: shared
# RUN: %python %s %shared/cases
"""The loop steps and the exact pattern sets keep the results of every kernel and trap."""

import sys
import tempfile
from pathlib import Path

from batch import opt
from reshape import EXACT_SETS, FINISH, make_script, on_loops, patterns

STEPS = {
    "hoist, patterns, coarsen": on_loops("hoist")
    + patterns(*EXACT_SETS)
    + on_loops("coarsen", "by 3"),
    "fuse, split, peel, hint": on_loops("fuse")
    + on_loops("split", "by 3")
    + on_loops("peel", "iterations 1 back")
    + "transform.ascend.set_cache_hint %kernel : !kernel",
}

cases = Path(sys.argv[1])
folders = sorted([*cases.glob("kernels/*"), *cases.glob("traps/*")])
assert folders
with tempfile.NamedTemporaryFile("w", suffix=".mlir") as script:
    for folder in folders:
        launches = [f'launch "{path}" {{strict}}' for path in sorted(folder.glob("launch*.json"))]
        for name, steps in STEPS.items():
            print(f"{folder.name}: {name}", flush=True)
            Path(script.name).write_text(make_script(steps + FINISH, launches))
            opt((folder / "codegen.mlir").read_text(), f"--schedule={script.name}")
