"""Stands in for the CANN toolkit: a compiler whose binary is its source, and no device.

Import it before pyasc, which reads its environment once.
"""

import os
import shutil
import sys
from pathlib import Path

scratch = Path(sys.argv[1])
shutil.rmtree(scratch, ignore_errors=True)
scratch.mkdir(parents=True)

_log = scratch / "compiles"
_log.touch()
_compiler = scratch / "bisheng"
_compiler.write_text("""#!/bin/sh
echo "$*" >> "$(dirname "$0")/compiles"
for argument; do
  case $argument in *.cce) source=$argument ;; esac
  [ "$previous" = -o ] && cp "$source" "$(dirname "$argument")/output.o"
  previous=$argument
done
exit 0
""")
_compiler.chmod(0o755)
os.environ.update(
    ASCEND_HOME_PATH=str(scratch),
    PYASC_CACHE_DIR=str(scratch / "cache"),
    PYASC_COMPILER=str(_compiler),
    PYASC_LINKER="true",
)


def count_compiles():
    return len(_log.read_text().splitlines())


def launch(kernel, *args, **kwargs):
    """Launches a kernel, and returns the `CompiledKernel` that pyasc would give the device."""
    launched = []

    class Launcher:
        def __init__(self, options):
            pass

        def run(self, compiled, name, arguments):
            launched.append(compiled)

    kernel.launcher = Launcher
    kernel[1](*args, **kwargs)
    return launched[0]
