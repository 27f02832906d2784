# REQUIRES: shared
# RUN: %python %s %shared
"""Every op that pyasc prints can be described, and none of the realistic kernels' is opaque."""

import subprocess
import sys
from pathlib import Path


def describe(files):
    text = "\n// -----\n".join(file.read_text() for file in files)
    command = ["ascend-opt", "--split-input-file", "--inline", "--ascend-describe"]
    result = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr[-2000:]
    remarks = [line for line in result.stderr.splitlines() if ": remark: " in line]
    assert len(remarks) > len(files)
    return remarks


shared = Path(sys.argv[1])
describe(sorted(shared.glob("pyasc/dumps/*/codegen.mlir")))
opaque = [r for r in describe(sorted(shared.glob("cases/*/*/codegen.mlir"))) if ": opaque" in r]
assert not opaque, opaque
