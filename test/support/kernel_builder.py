"""Builds a kernel and its launch from NumPy arrays, for tests of single ops."""

from typing import NamedTuple

import numpy as np
from cases import simulate

ELEMENTS = {
    "bool": "i1",
    "int8": "i8",
    "uint8": "ui8",
    "int16": "i16",
    "uint16": "ui16",
    "int32": "i32",
    "uint32": "ui32",
    "int64": "i64",
    "uint64": "ui64",
    "float16": "f16",
    "float32": "f32",
    "bfloat16": "bf16",
}


class Value(NamedTuple):
    name: str
    type: str


class KernelBuilder:
    """A kernel in the sequential form. Python integers among operands become i32 constants."""

    def __init__(self):
        self.lines, self.parameters, self.arguments = [], [], []
        self.inputs, self.expected = {}, {}
        self.label = ""

    def define(self, text, type_):
        value = Value(f"%v{len(self.lines)}", type_)
        self.lines.append(f'{value.name} = {text} loc("{self.label}")')
        return value

    def constant(self, number, type_="i32"):
        if type_.startswith("ui"):
            text = f'"emitc.constant"() <{{value = {number} : {type_}}}> : () -> {type_}'
        else:
            text = f"arith.constant {number} : {type_}"
        return self.define(text, type_)

    def op(self, name, *operands, result=None, attributes="", segments=None):
        values = [v if isinstance(v, Value) else self.constant(v) for v in operands]
        if segments:
            attributes += f"{', ' * bool(attributes)}operandSegmentSizes = array<i32: {segments}>"
        names, types = (", ".join(value[part] for value in values) for part in (0, 1))
        name = name if name.startswith(("arith.", "emit", "memref.")) else "ascendc." + name
        text = f'"{name}"({names}) {{{attributes}}} : ({types}) -> ({result or ""})'
        if result:
            return self.define(text, result)
        self.lines.append(f'{text} loc("{self.label}")')
        return None

    def struct(self, name, *fields):
        return self.op("construct", *fields, result="!ascendc." + name)

    def stack(self, contents):
        """An array on the scalar unit's stack."""
        element = ELEMENTS[contents.dtype.name]
        type_ = f"memref<{contents.size}x{element}>"
        array = self.op("memref.alloca", result=type_, segments="0, 0")
        for index, number in enumerate(contents.tolist()):
            value = self.constant(number + 0, element)
            self.op("memref.store", value, array, self.constant(index, "index"))
        return array

    def array(self, contents, dtype=None, expected=None, tolerance=0):
        """A global tensor that starts as `contents`, and must end as `expected`."""
        name, dtype = f"{self.label}_{len(self.arguments)}", dtype or contents.dtype.name
        self.inputs[name] = contents.reshape(-1)
        self.arguments.append(
            {"name": name, "kind": "inout", "dtype": dtype, "shape": [contents.size]}
        )
        if expected is not None:
            self.expected[name] = (np.asarray(expected).reshape(-1), tolerance)
        pointer = Value(f"%{name}", f"memref<?x{ELEMENTS[dtype]}, 22>")
        self.parameters.append(f"{pointer.name}: {pointer.type}")
        tensor = self.op("global_tensor", result=f"!ascendc.global_tensor<*x{ELEMENTS[dtype]}>")
        self.op("global_tensor.set_global_buffer", tensor, pointer)
        return tensor

    def buffer(self, dtype, count, position="veccalc"):
        size = 2 if dtype == "bfloat16" else np.dtype(dtype).itemsize
        type_ = f"!ascendc.local_tensor<*x{ELEMENTS[dtype]}>"
        return self.define(f"ascend.buffer {position} bytes {count * size} : {type_}", type_)

    def load(self, contents, dtype=None, position="veccalc"):
        """A local tensor that holds `contents`, which must be whole blocks."""
        tensor = self.buffer(dtype or contents.dtype.name, contents.size, position)
        self.op("data_copy_l2", tensor, self.array(contents, dtype), contents.size)
        return tensor

    def expect(self, tensor, expected, tolerance=0, dtype=None):
        """Requires a local tensor to start with `expected`."""
        target = self.array(np.zeros_like(expected), dtype, expected, tolerance)
        size = expected.size * (2 if dtype == "bfloat16" else expected.itemsize)
        rows = self.struct("data_copy_ext_params", 1, size, 0, 0, 0)
        self.op("data_copy_pad_l2_ext", target, tensor, rows)

    def run(self):
        """Runs the kernel, holding each op's model against it."""
        text = "\n".join(
            [
                f"func.func @kernel({', '.join(self.parameters)})",
                'attributes {ascendc.global, ascend.stage = "sequential"} {',
                *self.lines,
                "return }",
            ]
        )
        return simulate(
            text, {"cores": 1, "args": self.arguments}, self.inputs, "verify-models=true"
        )

    def check(self):
        """Requires a run with no finding, and compares all results."""
        run = self.run()
        assert not run.findings, run.stderr
        for name, (expected, tolerance) in self.expected.items():
            with np.errstate(invalid="ignore"):
                actual, wanted = run.outputs[name].astype(float), expected.astype(float)
            np.testing.assert_allclose(actual, wanted, tolerance, tolerance, err_msg=name)
        print(len(self.expected), "results agree")
