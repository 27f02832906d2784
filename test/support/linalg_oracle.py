"""Compares kernels made from linalg with upstream's own CPU lowering, run by mlir-runner."""

import math
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from cases import simulate, transform
from linalg_builder import Dynamic, Tensor

DTYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "i32": "int32"}
TOLERANCES = {"f16": 4e-3, "bf16": 3e-2, "f32": 1e-4, "i32": 0}

CPU_SCRIPT = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmax : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""
CPU_PASSES = [
    "--transform-interpreter",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def to_storage(values, element):
    """NumPy has no bf16, so those are the upper halves of f32."""
    if element == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16).view("V2")
    return values.astype(DTYPES[element])


def to_numbers(array):
    if array.dtype.kind == "V":
        array = (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float64)


def get_bytes(tensor):
    return math.prod(tensor.shape) * (2 if "16" in tensor.element else 4)


def write_transfer(call, number, name, tensor):
    """Reads or writes a whole buffer on a standard stream."""
    static = Tensor("", tuple(map(int, tensor.shape)), tensor.element).type
    buffer = static.replace("tensor", "memref")
    text = f"""
      {name}_buffer = memref.alloc() : {buffer}
      {name}_address = memref.extract_aligned_pointer_as_index {name}_buffer : {buffer} -> index
      {name}_bytes = arith.constant {get_bytes(tensor)} : index
      {name}_stream = arith.constant {number} : i32"""
    transfer = f"""
      func.call @{call}({name}_stream, {name}_address, {name}_bytes) : (i32, index, index) -> ()"""
    if call == "read":
        return f"""{text}{transfer}
          {name}_static = bufferization.to_tensor {name}_buffer restrict : {buffer} to {static}
          {name} = tensor.cast {name}_static : {static} to {tensor.type}"""
    return f"""{text}
      {name}_static = tensor.cast {name} : {tensor.type} to {static}
      bufferization.materialize_in_destination {name}_static in writable {name}_buffer
        : ({static}, {buffer}) -> (){transfer}"""


def write_main(functions):
    lines = [f"func.func private @{call}(i32, index, index)" for call in ("read", "write")]
    lines.append("func.func @main() {")
    for f in functions:
        arguments = [f"%{f.name}_in{n}" for n in range(len(f.arguments))]
        results = [f"%{f.name}_out{n}" for n in range(len(f.results))]
        types = (", ".join(x.type for x in tensors) for tensors in (f.arguments, f.results))
        lines += (
            write_transfer("read", 0, *pair) for pair in zip(arguments, f.arguments, strict=True)
        )
        lines.append(f"{', '.join(results)} = func.call @{f.name}({', '.join(arguments)})")
        lines.append("  : ({}) -> ({})".format(*types))
        lines += (
            write_transfer("write", 1, *pair) for pair in zip(results, f.results, strict=True)
        )
    return "\n".join([*lines, "return }"])


def run_on_cpu(functions, inputs):
    """The results of each function, as lists of arrays."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "script.mlir").write_text(CPU_SCRIPT)
        library = f"--transform-preload-library=transform-library-paths={folder}/script.mlir"
        text = "".join(map(str, functions)) + write_main(functions)
        (folder / "cpu.mlir").write_text(transform(text, library, *CPU_PASSES))
        (folder / "in").write_bytes(b"".join(a.tobytes() for some in inputs for a in some))
        runner = Path(shutil.which("mlir-runner") or shutil.which("mlir-runner-22")).resolve()
        command = [runner, folder / "cpu.mlir", "--entry-point-result=void"]
        command.append(f"--shared-libs={runner.parents[1]}/lib/libmlir_c_runner_utils.so")
        with (folder / "in").open("rb") as source, (folder / "out").open("w+b") as sink:
            subprocess.run(command, stdin=source, stdout=sink, check=True)
            sink.seek(0)
            return [
                [
                    np.frombuffer(
                        sink.read(get_bytes(x)), DTYPES[x.element].replace("bfloat16", "V2")
                    )
                    for x in f.results
                ]
                for f in functions
            ]


def make_launch(function):
    arguments = [
        {"name": f"{kind}{n}", "kind": kind, "dtype": DTYPES[x.element], "shape": list(x.shape)}
        for kind, tensors in (("in", function.arguments), ("out", function.results))
        for n, x in enumerate(tensors)
    ]
    sizes = [size for x in function.arguments for size in x.shape if isinstance(size, Dynamic)]
    arguments += (
        {"name": f"size{n}", "kind": "scalar", "dtype": "int32", "value": size}
        for n, size in enumerate(sizes)
    )
    return {"kernel": function.name, "cores": function.cores, "args": arguments}


def compile_kernel(function):
    from_linalg = f"--ascend-from-linalg=cores={function.cores}"
    return transform(str(function), from_linalg, "--ascend-auto-schedule")


def check_one(function, inputs, expected, build=compile_kernel):
    named = {f"in{n}": array for n, array in enumerate(inputs)}
    run = simulate(build(function), make_launch(function), named, "strict=true")
    assert not run.findings, run.stderr[:2000]
    # Rounding in the narrowest type anywhere in the function reaches its results.
    narrowest = max(TOLERANCES[e] for e in TOLERANCES if re.search(rf"[x<]{e}>", str(function)))
    for n, (result, wanted) in enumerate(
        zip(function.results, map(to_numbers, expected), strict=True)
    ):
        tolerance = 0 if result.element == "i32" else narrowest
        scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        actual = to_numbers(run.outputs[f"out{n}"]).ravel()
        np.testing.assert_allclose(actual, wanted, rtol=tolerance, atol=tolerance * scale / 4)
    return run.report


def make_inputs(function, seed=0):
    generator = np.random.default_rng(seed)
    return [
        to_storage(np.asarray(generator.uniform(*bounds, x.shape)), x.element)
        for x, bounds in zip(function.arguments, function.ranges, strict=True)
    ]


def check(functions, build=compile_kernel, references=None):
    """Asserts that each kernel matches the CPU with no finding. Returns the simulator's reports.

    The CPU runs `references`, or else the functions themselves.
    """
    inputs = [make_inputs(function) for function in functions]
    reports = []
    for function, given, expected in zip(
        functions, inputs, run_on_cpu(references or functions, inputs), strict=True
    ):
        try:
            reports.append(check_one(function, given, expected, build))
        except AssertionError as error:
            raise AssertionError(f"{error}\non {function.cores} cores, in\n{function}") from None
    return reports
