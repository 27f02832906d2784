# RUN: %python %s %source/docs/examples/tuning %schedules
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


def tune(options, *flags, script="knobs.mlir", stderr=subprocess.PIPE):
    """The table's rows, and what went to standard error."""
    tuner = f'--ascend-tune=script="{script}" launch=launch.json table=- {options}'
    result = run(tuner, *flags, stderr=stderr)
    return [line.split("|")[1:-1] for line in result.stdout.splitlines()[2:]], result.stderr


rows, said = tune("budget=30 seed=1")
assert len({tuple(row[2:-1]) for row in rows}) == len(rows) == 30
assert "ascend-tune:" not in said
assert rows == tune("budget=30 seed=1", "--mlir-disable-threading")[0]
assert rows != tune("budget=30 seed=2")[0]

cycles = [int(row[1]) for row in rows if not row[-1].strip()]
assert cycles == sorted(cycles)

# With the automatic script's knobs, it does as well as that script.
automatic = run("--ascend-auto-schedule", "--ascend-simulate=launch=launch.json report=-")
rows, _ = tune("budget=60", script=f"{sys.argv[2]}/AutoSchedule.mlir")
assert int(rows[0][1]) <= json.loads(automatic.stdout)["cycles"]

screen, terminal = pty.openpty()
tune("budget=3", stderr=terminal)
os.close(terminal)
shown = b""
with contextlib.suppress(OSError):
    while text := os.read(screen, 4096):
        shown += text
assert b"\rascend-tune: 3/3" in shown, shown
