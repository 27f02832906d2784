"""The IR that pyasc finished is emitted as pyasc emitted it."""

# REQUIRES: shared
# RUN: %python %s %shared/pyasc/dumps | FileCheck %s
# CHECK: 379 identical, 6 but for a counter, 2 but for the launcher's code

import difflib
import re
import sys
from pathlib import Path

from batch import emit


def without_counters(code):
    """pyasc numbers its mask arrays through a whole Python process."""
    return re.sub(r"mask_list\d+", "mask_list", code)


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(character in rest for character in part)


dumps = sorted(Path(sys.argv[1]).iterdir())
identical = renumbered = wrapped = 0
files = emit([(dump / "ascir.mlir").read_text() for dump in dumps])
for dump, ours in zip(dumps, files, strict=True):
    theirs = (dump / "ascendc.cpp").read_text()
    if ours == theirs:
        identical += 1
    elif "vadd_bits" in dump.name and without_counters(ours) == without_counters(theirs):
        renumbered += 1
    elif dump.name.endswith(("_dump_tensor", "_printf")) and is_subsequence(ours[:-1], theirs):
        wrapped += 1
    else:
        lines = theirs.splitlines(True), ours.splitlines(True)
        sys.stderr.writelines(difflib.unified_diff(*lines, dump.name, "ours", n=0))
print(f"{identical} identical, {renumbered} but for a counter,", end=" ")
print(f"{wrapped} but for the launcher's code")
