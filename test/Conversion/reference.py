# REQUIRES: shared
# RUN: %python %s %shared
"""The reference functions match their references on every launch, with no finding."""

import json
import sys
from pathlib import Path

from cases import run_case, transform

folders = sorted((Path(sys.argv[1]) / "cases" / "linalg").iterdir())
assert folders
for folder in folders:
    cores = json.loads((folder / "launch.json").read_text())["cores"]
    flags = f"--ascend-from-linalg=cores={cores}", "--ascend-auto-schedule"
    run_case(folder, *flags, kernel="payload.mlir")
    assert f" {folder.name}(" in transform(folder / "payload.mlir", *flags, "--ascend-emit")
