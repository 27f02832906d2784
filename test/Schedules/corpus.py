# RUN: %python %s %source/test/Inputs/kernels \
# RUN:   %if shared %{ %shared/cases/kernels %shared/cases/traps %}
"""Every scheduled case is proven, matches its reference, and is no slower than pyasc's."""

import sys
from pathlib import Path

from batch import opt
from cases import compare, load_reference, simulate

count = 0
for folder in (case for root in sys.argv[1:] for case in sorted(Path(root).iterdir())):
    flags = ["--ascend-auto-schedule", "--ascend-check=strict=true", "--mlir-print-debuginfo"]
    result = opt((folder / "codegen.mlir").read_text(), *flags)
    remarks, scheduled = result.stderr.decode(), result.stdout.decode()
    assert "cannot prove" not in remarks, f"{folder.name}: {remarks}"
    opt(scheduled, "--ascend-emit")

    reference = load_reference(folder)
    for launch in sorted(folder.glob("launch*.json")):
        run = simulate(scheduled, launch, options="strict=true")
        compare(run, reference(**run.inputs), f"{folder.name}/{launch.name}")
        count += 1
        if launch.name != "launch.json" or not (folder / "ascir.mlir").exists():
            continue
        # Cycles come from the model, so this is no timed test.
        theirs = simulate(folder / "ascir.mlir", launch)
        assert theirs.errors or run.report["cycles"] <= theirs.report["cycles"], folder.name
assert count >= 5
