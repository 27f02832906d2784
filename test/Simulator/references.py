"""Every kernel and trap, as it is written, computes what its reference does."""

# REQUIRES: shared
# RUN: %python %s %shared/cases

import sys
from pathlib import Path

from cases import run_case

root = Path(sys.argv[1])
folders = sorted([*root.glob("kernels/*"), *root.glob("traps/*")])
assert folders
for folder in folders:
    order = "strict=true" if folder.name.endswith("_expert") else "program-order=true"
    run_case(folder, options=f"{order} verify-models=true")
