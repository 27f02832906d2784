"""The hook into pyasc's JIT. Only this file depends on the JIT's private methods."""

import copy
import dataclasses
import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asc._C import passes
from asc.codegen.specialization import Specialization
from asc.lib.runtime import get_soc_version
from asc.runtime.compiler import Compiler
from asc.runtime.jit import JITFunction

from . import _tool
from ._simulation import Report, Simulation


@dataclass(frozen=True)
class Schedule:
    """The automatic script, or the user's with the files that define its ops."""

    script: Path | None
    extensions: tuple[Path, ...]

    def get_flags(self, chip: str) -> list[str]:
        loads = [
            f"--ascend-{'python' if file.suffix == '.py' else 'extension'}={file}"
            for file in self.extensions
        ]
        if self.script is None:
            return [*loads, _tool.pass_flag("ascend-auto-schedule", chip=chip)]
        return [
            *loads,
            _tool.pass_flag("ascend-apply-schedule", script=self.script, chip=chip),
            _tool.pass_flag("ascend-check", strict="true", chip=chip),
        ]

    def get_stamps(self) -> tuple[object, ...]:
        """Changes when one of the files does, the plugin's included."""
        core = _tool.PREFIX / "lib" / "libAscendTransformCore.so"
        stats = map(os.stat, filter(None, (core, self.script, *self.extensions)))
        return tuple((stat.st_ino, stat.st_ctime_ns, stat.st_size) for stat in stats)


@dataclass(frozen=True)
class _Settings:
    schedule: Schedule | None = None
    check: bool = False
    strict: bool = False
    simulation: Simulation | None = None
    chip: str | os.PathLike[str] | None = None


@dataclass(frozen=True)
class _Finished:
    ir: str
    source: str


class _PassesOnly(Compiler):  # type: ignore[misc]
    """pyasc's passes, without its search for the vendor compiler."""

    def __init__(self, options: Any) -> None:
        self.options = copy.copy(options)


class Kernel(JITFunction):  # type: ignore[misc]
    """An `@asc.jit` kernel that goes through Ascend Transform. Launch it as any other."""

    def __init__(self, kernel: Callable[..., Any], **settings: Any) -> None:
        if not isinstance(kernel, JITFunction):
            raise TypeError(f"expected an @asc.jit kernel, not {kernel!r}")
        self.__dict__.update(kernel.__dict__)
        inherited = getattr(kernel, "_settings", _Settings())
        self._settings: _Settings = dataclasses.replace(inherited, **settings)
        self._known: dict[object, _Finished] = {}
        self.kernel_cache: dict[str, Any] = {}

        # pyasc numbers lines as if there were one line of decorators.
        decorators = next(i for i, line in enumerate(self.raw_src) if re.match(r"\s*def\s", line))
        first = self.starting_line_number + decorators
        self.location: Any = dataclasses.replace(self.location, line_offset=first - 1)

    def translate(self, *args: Any, **kwargs: Any) -> str:
        """The Ascend C for a launch with these arguments. It needs no CANN toolkit."""
        return self._prepare(*args, **kwargs)[0].source

    def _get_chip(self) -> str:
        if self._settings.chip:
            return os.fspath(self._settings.chip)
        # Ascend910B4-1 is a 910B4, and Ascend910_9382 a 910_93.
        return re.sub(r"^Ascend|-\d+$|(?<=_93)\d+$", "", get_soc_version().value)

    def _prepare(self, *args: Any, **kwargs: Any) -> tuple[_Finished, dict[str, Any]]:
        """Lets pyasc sort a call's arguments, but neither compile nor launch."""
        calls: list[tuple[Any, ...]] = []
        probe = copy.copy(self)
        probe._cache_kernel = lambda *call: calls.append(call)
        probe._run_launcher = lambda *launch: None
        JITFunction._run(probe, *args, **kwargs)
        arguments, *rest = calls[0]
        types = {name: self.get_arg_type(value) for name, value in arguments.items()}
        return self._finish(types, *rest), arguments

    def _finish(self, types: Any, constants: Any, codegen: Any, options: Any) -> _Finished:
        """The finished kernel, made once for each specialization and state of the files."""
        schedule = self._settings.schedule
        key = (
            super()._gen_cache_factors(types, constants, codegen, options),
            self._get_chip(),
            schedule and schedule.get_stamps(),
        )
        if options.always_compile or key not in self._known:
            module = self._run_codegen(Specialization(types, constants), codegen)
            self._known[key] = (
                self._finish_with_schedule(module, options, schedule)
                if schedule
                else self._finish_with_pyasc(module, options)
            )
        return self._known[key]

    def _finish_with_schedule(self, module: Any, options: Any, schedule: Schedule) -> _Finished:
        if options.matmul_cube_only:
            manager = passes.PassManager(module.get_context())
            passes.ascendc.add_define_cube_only(manager)
            manager.run(module)
        with tempfile.TemporaryDirectory(prefix="ascend-") as folder:
            ir, source = Path(folder, "finished.mlir"), Path(folder, "kernel.cpp")
            printed = _tool.run(
                str(module),
                *schedule.get_flags(self._get_chip()),
                _tool.pass_flag("ascend-emit", output=source),
                "--mlir-print-debuginfo",
                f"-o={ir}",
            )
            print(printed, end="")
            return _Finished(ir.read_text(encoding="utf-8"), source.read_text(encoding="utf-8"))

    def _finish_with_pyasc(self, module: Any, options: Any) -> _Finished:
        compiler = _PassesOnly(options)
        compiler.options.strip_loc = False
        if options.run_passes:
            compiler.run_passes(module)
        if self._settings.check:
            strict = "true" if self._settings.strict or not options.auto_sync else "false"
            check = _tool.pass_flag("ascend-check", strict=strict, chip=self._get_chip())
            _tool.run(str(module), check)
        return _Finished(str(module), compiler.run_translation(module))

    # What follows overrides pyasc.

    def _run(self, *args: Any, **kwargs: Any) -> Report | None:
        simulation = self._settings.simulation
        if simulation is None:
            super()._run(*args, **kwargs)
            return None
        finished, arguments = self._prepare(*args, **kwargs)
        cores = self.launch_options.core_num
        return simulation.run(finished.ir, self.__name__, cores, arguments, self._get_chip())

    def _gen_cache_factors(self, *specialization: Any) -> str:
        # The vendor's binary is cached under the Ascend C itself, so nothing that a script
        # depends on can leave it stale, and a cached binary never skips the check.
        self._current = self._finish(*specialization)
        digest = hashlib.sha256(self._current.source.encode()).hexdigest()
        return f"{super()._gen_cache_factors(*specialization)}__ascend_transform={digest}"

    def _run_compiler(self, module: Any, options: Any) -> Any:
        if self._settings.schedule is None:
            return super()._run_compiler(module, options)
        finished = self._current

        # pyasc's other passes still run: they work out the kernel's type and arguments.
        class ScheduledCompiler(self.compiler):  # type: ignore[misc, name-defined]
            def _schedule_optimizing(self, manager: Any) -> None:
                pass

            def run_translation(self, module: Any) -> str:
                if self.dump_dir:
                    (self.dump_dir / "ascir.mlir").write_text(finished.ir, encoding="utf-8")
                return finished.source

        options = dataclasses.replace(options, verify_sync=False)
        return ScheduledCompiler(options).run(module, self.__name__)
