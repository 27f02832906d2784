"""What 100 candidates of ascend-tune cost, in runs of ascend-simulate, and what they find."""

import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLE = SOURCE / "docs" / "examples" / "tuning"
SCRIPTS = [EXAMPLE / "knobs.mlir", SOURCE / "lib" / "Schedules" / "AutoSchedule.mlir"]
SUITE = Path(os.environ.get("ASCEND_SHARED", SOURCE.parent / "shared")) / "cases" / "kernels"


def run(folder, *arguments):
    """The standard output of one whole ascend-opt, and its seconds of CPU on all threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(
        ["ascend-opt", *arguments], cwd=folder, capture_output=True, text=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(kernel, scheduled):
    run(kernel.parent, kernel, "--ascend-auto-schedule", "-o", scheduled)
    simulate = "--ascend-simulate=launch=launch.json report=-"
    report, simulating = run(kernel.parent, scheduled, simulate, "-o", os.devnull)
    row = []
    for script in SCRIPTS:
        tune = f'--ascend-tune=script="{script}" launch=launch.json table=-'
        table, tuning = run(kernel.parent, kernel, tune, "-o", os.devnull)
        cycles = int(table.splitlines()[2].split("|")[2])
        row += [tuning / simulating, cycles / json.loads(report)["cycles"]]
    return row


def show(name, row):
    print(f"{name:22}" + "{:12.1f}{:9.3f}{:14.1f}{:9.3f}".format(*row), flush=True)


print("cost: CPU time over that of ascend-simulate; cycles: over the automatic schedule's")
print(f"{'':22}{SCRIPTS[0].name:>21}{SCRIPTS[1].name:>23}")
print(f"{'kernel':22}{'cost':>12}{'cycles':>9}{'cost':>14}{'cycles':>9}")
rows = []
with tempfile.NamedTemporaryFile(suffix=".mlir") as file:
    for kernel in sorted(SUITE.glob("*/codegen.mlir")) or [EXAMPLE / "kernel.mlir"]:
        rows.append(measure(kernel, file.name))
        show(kernel.parent.name, rows[-1])
show("geometric mean", map(geometric_mean, zip(*rows, strict=True)))
