"""Runs the benchmarks of this folder: those that are named, or all."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve()
available = {path.stem: path for path in sorted(HERE.parent.glob("*.py")) if path != HERE}
names = sys.argv[1:] or sorted(available, key=lambda name: name != "kernels")
for name in names:
    if name not in available:
        sys.exit(f"no benchmark '{name}'; there are: {', '.join(available)}")

failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-B", available[name]], check=False).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
