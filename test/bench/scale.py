"""The CPU time and memory of ascend-auto-schedule with ascend-emit, as kernels grow.

Each stands beside parsing and printing the same file, and beside pyasc's own passes and
translator when PYASC_BIN names their folder.
"""

import os
import shutil
import tempfile
from pathlib import Path

import large_kernels
from measuring import Cost, measure

SIZES = [1_000, 10_000, 100_000]
PEER = os.environ.get("PYASC_BIN")
PYASC_PASSES = """builtin.module(ascendc-privatize-func,inline,symbol-dce,canonicalize,
reconcile-unrealized-casts,func.func(ascendc-input-output-tensor,ascendc-hoist-ub-allocation,
ascendc-materialize-tensor,ascendc-unify-pipe),canonicalize,cse,loop-invariant-code-motion,sccp,
canonicalize,func.func(ascendc-erase-sync,ascendc-hoist-que-bind,ascendc-insert-sync,
ascendc-unify-pipe),canonicalize,ascendc-declare-py-struct,ascendc-generate-boilerplate,
ascendc-legalize-kernel-args,ascendc-detect-kernel-type,ascendc-detect-enable-debug)"""


def measure_pyasc(path):
    finished = path.with_suffix(".finished")
    pipeline = "--pass-pipeline=" + PYASC_PASSES.replace("\n", "")
    passes = measure([f"{PEER}/ascir-opt", path, pipeline, "-o", finished])
    translation = measure([f"{PEER}/ascir-translate", "-mlir-to-ascendc", finished])
    return passes.seconds + translation.seconds


def print_row(path, name, size, text, before=None):
    path.write_text(text)
    repeats = 3 if len(text) < 2_000_000 else 1
    plain = measure(["ascend-opt", path], repeats)
    ours = measure(
        ["ascend-opt", path, "--ascend-auto-schedule", "--ascend-emit", "-o", os.devnull], repeats
    )
    row = f"{name:<14}{size:>8}{plain.seconds:>9.2f}{ours.seconds:>9.2f}{ours.megabytes:>7.0f}"
    growth = before and Cost(ours.seconds / before.seconds, ours.megabytes / before.megabytes)
    row += f"{growth.seconds:>8.1f}x{growth.megabytes:>8.1f}x" if growth else " " * 18
    # pyasc takes too long from there on.
    if PEER and size <= {"unrolled": 10_000, "chain": 1_000}.get(name, 0):
        seconds = measure_pyasc(path)
        row += f"{seconds:>9.2f}{seconds / ours.seconds:>9.1f}x"
    print(row, flush=True)
    return ours


def print_start_up(path):
    path.write_text("module {}")
    build = Path(shutil.which("ascend-opt")).parents[1]
    cache = (build / "CMakeCache.txt").read_text().splitlines()
    host = next(line.split("=")[1] for line in cache if line.startswith("ASCEND_MLIR_OPT:"))
    plugin = f"--load-dialect-plugin={build}/lib/AscendTransform.so"
    pairs = [(measure([host, path]), measure([host, plugin, path])) for _ in range(40)]
    bare, loaded = (min(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    print(f"start-up: {bare * 1e3:.1f} ms, and {loaded / bare - 1:.0%} more with the plugin")


with tempfile.TemporaryDirectory() as folder:
    file = Path(folder) / "kernel.mlir"
    print_start_up(file)
    print(
        f"{'shape':<14}{'ops':>8}{'print s':>9}{'ours s':>9}{'MB':>7}{'time':>9}{'memory':>9}",
        end="",
    )
    print(f"{'pyasc s':>9}{'speed-up':>10}" if PEER else "")
    for shape in large_kernels.SHAPES:
        cost = None
        for ops in SIZES:
            cost = print_row(file, shape.__name__, ops, shape(ops), cost)
    for depth in (2, 4, 8):
        print_row(file, f"nest of {depth}", depth * 12, large_kernels.nest(depth))
