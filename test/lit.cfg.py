"""The test suite: every .mlir, .py and .test file with RUN lines."""

import os
from pathlib import Path

source = Path(config.ascend_source_dir)
build = Path(config.ascend_build_dir)

config.name = "ascend"
config.suffixes = [".mlir", ".py", ".test"]
config.excludes = ["Inputs", "bench", "support", "lit.cfg.py"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

config.environment["PYTHONPATH"] = str(source / "test" / "support")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# The configuration that users load: the tools, %plugin, %python and %schedules.
lit_config.load_config(config, str(build / "share" / "ascend-transform" / "lit.cfg.py"))

shared = Path(os.environ.get("ASCEND_SHARED", source.parent / "shared"))
if (shared / "cases").is_dir():
    config.available_features.add("shared")

peer = os.environ.get("PYASC_BIN")
if peer:
    config.available_features.add("pyasc-tools")
    config.environment["PYASC_BIN"] = peer
    config.substitutions.append(("%pyasc-translate", f"{peer}/ascir-translate -mlir-to-ascendc"))

if (build / "lib" / "AscendTransformPython.so").exists():
    config.available_features.add("python-plugin")

if config.sanitizer_preload:
    config.available_features.add("sanitizers")
    config.environment["LD_PRELOAD"] = config.sanitizer_preload.replace(";", ":")
    # The preload reaches every tool, and not all free their memory. LLVM's headers poison
    # allocator slabs, which an uninstrumented libMLIR then hands out. Aborting keeps `not`
    # from taking a report for a refusal.
    config.environment["ASAN_OPTIONS"] = "detect_leaks=0:allow_user_poisoning=0:abort_on_error=1"
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:abort_on_error=1"

includes = " ".join(f"-I{path}" for path in config.include_dirs.split(";"))
config.substitutions += [
    ("%compile_extension", f"%cc -std=c23 -shared -fPIC -Wall -Werror {includes}"),
    ("%shared", str(shared)),
    ("%tablegen_includes", includes),
    ("%source", str(source)),
    ("%build", str(build)),
    ("%cmake", config.cmake),
    ("%lit", config.lit),
    ("%cc", config.c_compiler),
    ("%cxx", config.cxx_compiler),
]
