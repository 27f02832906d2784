"""The simulator's CPU time: against the NumPy references, and in instructions a second."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from statistics import geometric_mean

from cases import load_reference, make_inputs, transform
from kernel_builder import ELEMENTS

REPEATS = 20
SOURCE = Path(__file__).resolve().parents[2]
KERNELS = Path(os.environ.get("ASCEND_SHARED", SOURCE.parent / "shared")) / "cases" / "kernels"


def time_pass(text, options):
    """The CPU time, over all threads, of ascend-opt with ascend-simulate REPEATS times over."""
    passes = ",".join([f"ascend-simulate{{{options}}}"] * REPEATS)
    command = ["ascend-opt", f"--pass-pipeline=builtin.module({passes})", "-o", "/dev/null"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=text, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(folder, scratch):
    launch = json.loads((folder / "launch.json").read_text())
    # A kernel that does nothing with the same inputs shows the time of starting and making them.
    inputs = [argument for argument in launch["args"] if argument["kind"] in ("in", "inout")]
    (scratch / "idle.json").write_text(json.dumps({"kernel": "idle", "cores": 1, "args": inputs}))
    pointers = [f"%{each['name']}: memref<?x{ELEMENTS[each['dtype']]}, 22>" for each in inputs]
    idle = f"func.func @idle({', '.join(pointers)}) attributes {{ascendc.global}} {{ return }}\n"
    scheduled = transform(folder / "codegen.mlir", "--ascend-auto-schedule")
    text = re.sub(r"(?m)^(?= *func\.func)", idle, scheduled, count=1)

    def time_one_run(options):
        report = f"report={scratch}/report.json{options}"
        overhead = time_pass(text, f"launch={scratch}/idle.json {report}")
        return (time_pass(text, f"launch={folder}/launch.json {report}") - overhead) / REPEATS

    values, timing = time_one_run(""), time_one_run(" timing-only=true")
    instructions = json.loads((scratch / "report.json").read_text())["instructions"]
    reference, arrays = load_reference(folder), make_inputs(launch)
    numpy = min(timeit.repeat(lambda: reference(**arrays), timer=time.process_time, number=1))
    return values, numpy, instructions / timing / 1e6


def main():
    if not KERNELS.is_dir():
        sys.exit(f"no kernels to measure in {KERNELS}")
    print(f"{'kernel':22}{'simulator ms':>14}{'NumPy ms':>10}{'ratio':>8}{'timing-only M/s':>17}")
    ratios, rates = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted(KERNELS.iterdir()):
            ours, numpy, rate = measure(folder, Path(scratch))
            ratios.append(ours / numpy)
            rates.append(rate)
            times = f"{ours * 1e3:14.1f}{numpy * 1e3:10.2f}"
            print(f"{folder.name:22}{times}{ratios[-1]:8.1f}{rate:17.1f}", flush=True)
    print(f"{'geometric mean':46}{geometric_mean(ratios):8.1f}{geometric_mean(rates):17.1f}")


if __name__ == "__main__":
    main()
