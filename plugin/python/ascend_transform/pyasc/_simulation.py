"""Runs one launch on the simulator, by way of a launch file and .npy files."""

import json
import math
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from asc.language.core.struct import Struct, StructField

from . import _tool


@dataclass(frozen=True)
class Report:
    """A launch's estimated cycles, their lower bound, and the simulator's whole report."""

    cycles: int
    bound: int
    details: dict[str, Any] = field(repr=False)


def _to_json(number: float) -> float | str:
    return number if math.isfinite(number) else str(number)


def _get_fields(struct_class: Any, values: Any) -> dict[str, Any]:
    return {
        name: _get_fields(member.struct_cls, getattr(values, name))
        if isinstance(member, StructField)
        else _to_json(getattr(values, name))
        for name, member in struct_class.struct_fields.items()
    }


def _describe(value: Any) -> dict[str, Any]:
    """An argument as a launch file gives it. Python's numbers have the widths that pyasc uses."""
    if isinstance(value, Struct):
        fields = _get_fields(type(value), value.ctypes_struct)
        return {"kind": "struct", "dtype": type(value).__name__, "value": fields}
    if isinstance(value, bool):
        return {"kind": "scalar", "dtype": "int8", "value": int(value)}
    if isinstance(value, int | float):
        dtype = "int32" if isinstance(value, int) else "float32"
        return {"kind": "scalar", "dtype": dtype, "value": _to_json(value)}
    if isinstance(value, np.generic):
        return {"kind": "scalar", "dtype": value.dtype.name, "value": _to_json(value.item())}
    array = np.asarray(value)
    return {"kind": "inout", "dtype": array.dtype.name, "shape": array.shape}


@dataclass(frozen=True)
class Simulation:
    trace: Path | None

    def run(
        self, ir: str, kernel: str, cores: int, arguments: Mapping[str, Any], chip: str
    ) -> Report:
        described = [{"name": name, **_describe(value)} for name, value in arguments.items()]
        # As on a device, each argument has a copy of its own, even if two are one array.
        arrays = {
            argument["name"]: np.asarray(arguments[argument["name"]])
            for argument in described
            if argument["kind"] == "inout"
        }
        with tempfile.TemporaryDirectory(prefix="ascend-") as temporary:
            launch, report, inputs, outputs = (
                Path(temporary, name) for name in ("launch.json", "report.json", "in", "out")
            )
            launch.write_text(json.dumps({"kernel": kernel, "cores": cores, "args": described}))
            inputs.mkdir()
            for name, array in arrays.items():
                np.save(inputs / f"{name}.npy", array.copy(order="C"))

            simulate = _tool.pass_flag(
                "ascend-simulate",
                launch=launch,
                inputs=inputs,
                outputs=outputs,
                report=report,
                trace=self.trace,
                chip=chip,
            )
            _tool.run(ir, simulate)

            results = {name: np.load(outputs / f"{name}.npy") for name in arrays}
            changed = [name for name in arrays if results[name].tobytes() != arrays[name].tobytes()]
            for name in changed:
                arrays[name][...] = results[name].view(arrays[name].dtype)
            details = json.loads(report.read_text(encoding="utf-8"))
        return Report(details["cycles"], details["bound"], details)
