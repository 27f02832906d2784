"""Simulates kernels on NumPy arrays, and compares a case's results with its reference.

A case is a folder with a kernel, one or more launch*.json, and a reference.py whose `reference`
takes the arguments by name and returns the outputs by name.
"""

import json
import runpy
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass
class Run:
    """One simulation. There are outputs only if it found no error."""

    launch: dict
    inputs: dict
    outputs: dict
    report: dict | None
    stderr: str

    @property
    def findings(self):
        assert self.report, self.stderr
        return self.report["findings"]

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]


def make_inputs(launch, seed=0):
    """Random arrays for the launch's inputs, and the values of its scalars and structs."""
    generator = np.random.default_rng(seed)
    inputs = {}
    for argument in launch["args"]:
        name, kind = argument["name"], argument["kind"]
        if kind == "struct":
            inputs[name] = argument["value"]
        elif kind == "scalar":
            inputs[name] = np.dtype(argument["dtype"]).type(argument["value"])
        elif kind != "out":
            dtype = np.dtype(argument["dtype"])
            draw = generator.uniform if dtype.kind == "f" else generator.integers
            low, high = argument.get("range", (-1, 1) if dtype.kind == "f" else (0, 5))
            inputs[name] = np.asarray(draw(low, high, argument["shape"])).astype(dtype)
    return inputs


def transform(kernel, *flags):
    """The text of `kernel`, a path or text, after ascend-opt with `flags`."""
    text = kernel.read_text() if isinstance(kernel, Path) else kernel
    command = ["ascend-opt", "--mlir-print-debuginfo", *flags]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[:4000]
    return result.stdout


def simulate(kernel, launch, inputs=None, options="", seed=0):
    """Runs `kernel`, a path or text, on `launch`, a path or a dictionary.

    `options` are ascend-simulate's, as in "strict=true timeline=out.svg".
    """
    text = kernel.read_text() if isinstance(kernel, Path) else kernel
    if isinstance(launch, Path):
        launch = json.loads(launch.read_text())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "launch.json").write_text(json.dumps(launch))
        options += f" launch={folder}/launch.json report={folder}/report.json"
        if "timing-only" not in options:
            options += f" inputs={folder} outputs={folder}/out"
            inputs = make_inputs(launch, seed) if inputs is None else inputs
            for key, value in inputs.items():
                if isinstance(value, np.ndarray):
                    np.save(folder / f"{key}.npy", value)
        pipeline = f"--pass-pipeline=builtin.module(ascend-simulate{{{options.strip()}}})"
        command = ["ascend-opt", pipeline, "-o", "/dev/null"]
        result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        assert result.returncode in (0, 1), f"exit {result.returncode}: {result.stderr[:4000]}"
        report = folder / "report.json"
        return Run(
            launch,
            inputs,
            {path.stem: np.load(path) for path in folder.glob("out/*.npy")},
            json.loads(report.read_text()) if report.exists() else None,
            result.stderr,
        )


def load_reference(folder):
    return runpy.run_path(str(folder / "reference.py"))["reference"]


def compare(run, expected, label=""):
    """Asserts that the run found nothing, and that its outputs are within its tolerance."""
    assert not run.findings, f"{label}: {run.stderr[:4000]}"
    tolerance = run.launch.get("tolerance", {})
    for name, wanted in expected.items():
        actual = run.outputs[name]
        np.testing.assert_allclose(
            actual.astype(np.float64),
            np.asarray(wanted, np.float64).reshape(actual.shape),
            rtol=tolerance.get("rtol", 0),
            atol=tolerance.get("atol", 0),
            err_msg=f"{label}: {name}",
        )


def run_case(folder, *flags, kernel="codegen.mlir", options="strict=true", seed=0):
    """Applies ascend-opt's `flags` to a case's kernel, and checks it on every launch.

    Returns the report of each launch by its file's name.
    """
    text = transform(folder / kernel, *flags) if flags else folder / kernel
    reference = load_reference(folder)
    reports = {}
    for path in sorted(folder.glob("launch*.json")):
        run = simulate(text, path, options=options, seed=seed)
        compare(run, reference(**run.inputs), f"{folder.name}/{path.name}")
        reports[path.name] = run.report
    assert reports, f"{folder} has no launch file"
    return reports
