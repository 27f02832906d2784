# RUN: %python %s %source/docs/examples/tuning
"""The search keeps its budget, repeats for a seed, shows progress, and finds a good schedule."""

import contextlib
import json
import os
import pty
import subprocess
import sys

os.chdir(sys.argv[1])


def run(*flags, **streams):
    command = ["ascend-opt", "kernel.mlir", "-o", os.devnull, *flags]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **streams)


def tune(options, *flags, stderr=subprocess.PIPE):
    """The table's rows, and what went to standard error."""
    tuner = f"--ascend-tune=script=knobs.mlir launch=launch.json table=- {options}"
    result = run(tuner, *flags, stderr=stderr)
    return [line.split("|")[1:-1] for line in result.stdout.splitlines()[2:]], result.stderr


rows, said = tune("budget=30 seed=1")
assert len({tuple(row[2:-1]) for row in rows}) == len(rows) == 30
assert "ascend-tune:" not in said
assert rows == tune("budget=30 seed=1", "--mlir-disable-threading")[0]
assert rows != tune("budget=30 seed=2")[0]

cycles = [int(row[1]) for row in rows if not row[-1].strip()]
assert cycles == sorted(cycles)
automatic = run("--ascend-auto-schedule", "--ascend-simulate=launch=launch.json report=-")
assert cycles[0] <= json.loads(automatic.stdout)["cycles"]

screen, terminal = pty.openpty()
tune("budget=3", stderr=terminal)
os.close(terminal)
shown = b""
with contextlib.suppress(OSError):
    while text := os.read(screen, 4096):
        shown += text
assert b"\rascend-tune: 3/3" in shown, shown
