"""Schedules, checks and simulates `@asc.jit` kernels.

    from ascend_transform import pyasc

    @pyasc.schedule
    @asc.jit
    def add(x, y, z): ...

    add[8](x, y, z)                            # on the NPU, as before
    report = pyasc.simulate(add)[8](x, y, z)   # on NumPy arrays

Each function takes a kernel and returns a new one. pyasc has an MLIR of its own in this process,
so ours runs in a child process and nothing here loads the native module.
"""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, overload

from ._kernel import Kernel, Schedule
from ._simulation import Report, Simulation
from ._tool import Diagnostic, KernelError, KernelWarning

__all__ = [
    "Diagnostic",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Report",
    "check",
    "schedule",
    "simulate",
]

_Path = str | os.PathLike[str]
_Jit = Callable[..., Any]
_Decorator = Callable[[_Jit], Kernel]


def _absolute(path: _Path | None) -> Path | None:
    return None if path is None else Path(path).absolute()


def _apply(kernel: _Jit | None, **settings: object) -> Kernel | _Decorator:
    decorate = functools.partial(Kernel, **{k: v for k, v in settings.items() if v is not None})
    return decorate if kernel is None else decorate(kernel)


@overload
def schedule(
    kernel: _Jit,
    *,
    script: _Path | None = None,
    extensions: Iterable[_Path] = (),
    chip: _Path | None = None,
) -> Kernel: ...
@overload
def schedule(
    *, script: _Path | None = None, extensions: Iterable[_Path] = (), chip: _Path | None = None
) -> _Decorator: ...
def schedule(
    kernel: _Jit | None = None,
    *,
    script: _Path | None = None,
    extensions: Iterable[_Path] = (),
    chip: _Path | None = None,
) -> Kernel | _Decorator:
    """Compiles the kernel through Ascend Transform, and checks the result strictly.

    `script` replaces the automatic script. `extensions` are the Python files and C libraries that
    define its ops. `chip` is a built-in chip or a chip file; by default it is pyasc's platform.
    """
    if isinstance(extensions, str | os.PathLike):
        raise TypeError("extensions is a list of files")
    files = tuple(Path(file).absolute() for file in extensions)
    return _apply(kernel, schedule=Schedule(_absolute(script), files), chip=chip)


@overload
def check(kernel: _Jit, *, strict: bool = False, chip: _Path | None = None) -> Kernel: ...
@overload
def check(*, strict: bool = False, chip: _Path | None = None) -> _Decorator: ...
def check(
    kernel: _Jit | None = None, *, strict: bool = False, chip: _Path | None = None
) -> Kernel | _Decorator:
    """Checks what pyasc makes of the kernel, and leaves it as it is.

    A race that the vendor compiler's auto-sync covers is a warning, unless `strict` is set or the
    kernel has `auto_sync=False`.
    """
    return _apply(kernel, check=True, strict=strict, chip=chip)


@overload
def simulate(kernel: _Jit, *, trace: _Path | None = None, chip: _Path | None = None) -> Kernel: ...
@overload
def simulate(*, trace: _Path | None = None, chip: _Path | None = None) -> _Decorator: ...
def simulate(
    kernel: _Jit | None = None, *, trace: _Path | None = None, chip: _Path | None = None
) -> Kernel | _Decorator:
    """Makes a launch run on the simulator: it updates its arrays in place and returns a `Report`.

    What runs is what would have gone to the vendor compiler. `trace` names a file for Perfetto.
    """
    return _apply(kernel, simulation=Simulation(_absolute(trace)), chip=chip)
