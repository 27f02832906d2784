"""pyasc's own translator accepts every kernel that we finish, locations and all."""

# REQUIRES: shared, pyasc-tools
# RUN: %python %s %shared %pyasc-translate

import subprocess
import sys
from pathlib import Path

from batch import SPLIT, schedule

shared, *translate = sys.argv[1:]


def finish(*folders):
    paths = sorted(
        path for folder in folders for path in Path(shared, folder).glob("*/codegen.mlir")
    )
    return schedule([path.read_text() for path in paths])


cases, dumps = finish("cases/kernels", "cases/traps"), finish("pyasc/dumps")
assert cases and all(cases)
# pyasc-dumps.py checks which dumps are refused.
modules = cases + [text for text in dumps if text]
result = subprocess.run(
    [*translate, "--split-input-file"],
    input=SPLIT.join(modules),
    capture_output=True,
    text=True,
    check=False,
)
assert result.returncode == 0, result.stderr[:4000]
assert result.stdout.count("__global__") == sum(text.count("ascendc.global}") for text in modules)
