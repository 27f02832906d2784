"""Runs a kernel in the simulator, on NumPy arrays."""

from __future__ import annotations

import json
import math
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as ir
from .errors import Diagnostic
from .kernels import KernelArgument, _find_kernel, _symbol_name, get_kernel_arguments

__all__ = ["Simulation", "simulate"]


@dataclass(frozen=True)
class Simulation:
    """`arrays` has what each array argument holds afterwards, under the argument's name.

    `cycles` and `bound` are the model's estimates, and `report` is all of the simulator's report.
    """

    arrays: dict[str, NDArray[Any]]
    cycles: int
    bound: int
    report: dict[str, Any]
    warnings: list[Diagnostic]


def _dtype_name(type: ir.Type) -> str:
    if isinstance(type, ir.BF16Type):
        return "bfloat16"
    if isinstance(type, ir.FloatType):
        return f"float{type.width}"
    if isinstance(type, ir.IntegerType):
        return "bool" if type.width == 1 else f"{'u' * type.is_unsigned}int{type.width}"
    raise TypeError(f"cannot pass a number as {type}")


def _to_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _to_json(field) for name, field in value.items()}
    number = value.item() if isinstance(value, np.generic) else value
    return str(number) if isinstance(number, float) and not math.isfinite(number) else number


def _describe(name: str, argument: KernelArgument, value: Any) -> dict[str, Any]:
    """One entry of a launch file."""
    if isinstance(value, Mapping):
        return {"name": name, "kind": "struct", "value": _to_json(value)}
    if not isinstance(argument.type, ir.ShapedType):
        dtype = _dtype_name(argument.type)
        return {"name": name, "kind": "scalar", "dtype": dtype, "value": _to_json(value)}
    if not isinstance(value, np.ndarray):
        raise TypeError(f"'{name}' must be a NumPy array, but is a {type(value).__name__}")
    is_bf16 = isinstance(argument.type.element_type, ir.BF16Type)
    dtype = "bfloat16" if is_bf16 else value.dtype.name
    return {"name": name, "kind": "inout", "dtype": dtype, "shape": value.shape}


def _write_inputs(entries: list[dict[str, Any]], values: tuple[Any, ...], folder: Path) -> None:
    """Saves the arrays. One that is given twice makes an in-place launch."""
    saved: dict[str, NDArray[Any]] = {}
    for entry, array in zip(entries, values, strict=True):
        if entry["kind"] != "inout":
            continue
        twin = next((name for name, old in saved.items() if np.shares_memory(old, array)), None)
        if twin is None:
            saved[entry["name"]] = array
            np.save(folder / f"{entry['name']}.npy", np.array(array, order="C"))
        elif saved[twin] is array:
            entry.update(kind="out", same_as=twin)
        else:
            raise ValueError(f"'{twin}' and '{entry['name']}' overlap, but are not the same array")


def _quote(path: str | os.PathLike[str]) -> str:
    """`path` as the value of a pass option."""
    text = os.fspath(path)
    for quote in "\"'":
        if quote not in text:
            return quote + text + quote
    raise ValueError(f"a pass option cannot hold both kinds of quote: {text}")


def simulate(
    module: ir.Module,
    *arguments: Any,
    cores: int = 1,
    kernel: str | None = None,
    trace: str | os.PathLike[str] | None = None,
) -> Simulation:
    """Launches `kernel`, or the only one, with arrays, numbers, and dicts for structs.

    The arrays that it is given are not changed; bf16 ones are given and returned as float32.
    pyasc's FFTS address is left out. A fault, such as a race, raises MLIRError.
    """
    function = _find_kernel(module, kernel)
    expected = [a for a in get_kernel_arguments(function) if not a.is_ffts_addr]
    names = [argument.name or "" for argument in expected]
    if len(set(names)) < len(names) or not all(name.isidentifier() for name in names):
        names = [f"arg{number}" for number in range(len(expected))]
    if len(arguments) != len(expected):
        raise TypeError(f"the kernel takes {names}, but {len(arguments)} arguments were given")
    entries = [_describe(*each) for each in zip(names, expected, arguments, strict=True)]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_inputs(entries, arguments, folder)
        launch = {"kernel": _symbol_name(function), "cores": _to_json(cores), "args": entries}
        (folder / "launch.json").write_text(json.dumps(launch))
        paths = {
            "launch": folder / "launch.json",
            "inputs": folder,
            "outputs": folder,
            "report": folder / "report.json",
            "trace": trace,
        }
        options = " ".join(f"{key}={_quote(path)}" for key, path in paths.items() if path)
        diagnostics = module.run_passes(f"ascend-simulate{{{options}}}")
        report = json.loads((folder / "report.json").read_bytes())
        arrays = {e["name"]: np.load(folder / f"{e['name']}.npy") for e in entries if "shape" in e}
    warnings = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "warning"]
    return Simulation(arrays, report["cycles"], report["bound"], report, warnings)
