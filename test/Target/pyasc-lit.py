"""pyasc's own lit tests pass, with ascend-opt in place of its tools."""

# REQUIRES: shared
# RUN: %python %s %shared/pyasc/lit | FileCheck %s
# CHECK: 40 of 40 files pass

import subprocess
import sys
from pathlib import Path

from batch import emit, reprint


def passes(test, output):
    flags = ["-match-full-lines"] if "-match-full-lines" in test.read_text() else []
    command = ["FileCheck", test, "--dump-input=never", *flags]
    return subprocess.run(command, input=output, text=True, check=False).returncode == 0


root = Path(sys.argv[1])
emitter, syntax = (sorted((root / part).rglob("*.mlir")) for part in ("Target", "Dialect"))
verdicts = list(map(passes, emitter, emit([test.read_text() for test in emitter])))

sources = [test.read_text() for test in syntax]
custom, generic = (reprint(reprint(sources, *flags)) for flags in ([], ["--mlir-print-op-generic"]))
for test, *outputs in zip(syntax, custom, generic, strict=True):
    verdicts.append(all(passes(test, output) for output in outputs))
print(sum(verdicts), "of", len(verdicts), "files pass")
