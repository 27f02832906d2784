"""The test suite: every .mlir, .py and .test file with RUN lines."""

import os
from pathlib import Path

import lit.formats

source = Path(config.ascend_source_dir)
build = Path(config.ascend_build_dir)

config.name = "ascend"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".py", ".test"]
config.excludes = ["Inputs", "bench", "support", "lit.cfg.py"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(source / "test" / "support"), str(build / "python")]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

shared = Path(os.environ.get("ASCEND_SHARED", source.parent / "shared"))
if (shared / "cases").is_dir():
    config.available_features.add("shared")

peer = os.environ.get("PYASC_BIN")
if peer:
    config.available_features.add("pyasc-tools")
    config.environment["PYASC_BIN"] = peer

config.substitutions += [
    ("%shared", str(shared)),
    ("%source", str(source)),
    ("%build", str(build)),
    ("%plugin", str(build / "lib" / "AscendTransform.so")),
    ("%python", config.python),
    ("%cc", config.c_compiler),
    ("%cxx", config.cxx_compiler),
]
