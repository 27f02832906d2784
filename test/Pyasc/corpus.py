# REQUIRES: shared
# RUN: %python %s %t %shared/cases/kernels
# RUN: %if pyasc-source %{ %python %s %t %shared/pyasc/dumps %pyasc %}
"""Real kernels, as far as the Ascend C that pyasc hands to the vendor compiler."""

# isort: off
import vendor

import json
import re
import runpy
import sys
from pathlib import Path
from unittest import mock

import asc
import numpy as np
from ascend_transform import pyasc


def make_argument(argument):
    if argument["kind"] == "struct":
        return getattr(asc.adv, argument["dtype"])()
    if argument["kind"] == "scalar":
        return np.dtype(argument["dtype"]).type(argument["value"])
    return np.zeros(1, argument["dtype"])


def get_preamble(source):
    """The defines and includes, and the kernel's signature without its arguments' names."""
    signature = next(line for line in source.splitlines() if "__global__" in line)
    return re.findall("^#.*", source, re.MULTILINE), re.sub(r"\bv\d+\w*", "", signature)


def compare(folder, source, launch):
    # The tutorials import torch, which their kernels do not need.
    with mock.patch.dict(sys.modules, torch=mock.MagicMock(), torch_npu=mock.MagicMock()):
        kernel = runpy.run_path(str(source))[launch["kernel"]]
    args, constants = [make_argument(a) for a in launch["args"]], launch.get("constexpr", {})
    theirs = vendor.launch(kernel, *args, **constants)
    scheduled = pyasc.schedule(kernel)
    ours = vendor.launch(scheduled, *args, **constants)

    handed = ours.binary.decode()
    assert handed == scheduled.translate(*args, **constants), folder
    assert get_preamble(handed) == get_preamble(theirs.binary.decode()), folder
    assert handed.count("ffts_cross_core_sync") == theirs.binary.count(b"ffts_cross_core_sync")
    assert (ours.kernel_args, ours.core_type) == (theirs.kernel_args, theirs.core_type), folder


checkout = Path(sys.argv[3]) if sys.argv[3:] else None
folders = sorted(Path(sys.argv[2]).glob("tutorial_*" if checkout else "*"))
assert len(folders) >= 5
for folder in folders:
    launch = json.loads((folder / "launch.json").read_text())
    compare(folder, checkout / launch["source"] if checkout else folder / "kernel.py", launch)
