"""Scalar arithmetic, against Python's."""

# RUN: %python %s

import math
import operator

import numpy as np
from kernel_builder import KernelBuilder

k = KernelBuilder()


def expect(values, expected, dtype):
    target = k.array(np.zeros(len(values), dtype), expected=np.array(expected))
    for index, value in enumerate(values):
        k.op("global_tensor.set_value", target, k.constant(index, "ui64"), value)


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def unsigned(function):
    return lambda a, b: function(a % 2**32, b % 2**32)


PAIRS = [(7, 2), (-7, 2), (7, -3), (2**31 - 1, 5), (-(2**31), -1)]
for name, function in {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "minui": unsigned(min),
    "maxui": unsigned(max),
    "divsi": lambda a, b: math.trunc(a / b),
    "remsi": lambda a, b: int(math.fmod(a, b)),
    "floordivsi": operator.floordiv,
    "divui": unsigned(operator.floordiv),
    "remui": unsigned(operator.mod),
}.items():
    k.label = name
    results = [k.op(f"arith.{name}", a, b, result="i32") for a, b in PAIRS]
    expect(results, [wrap(function(a, b)) for a, b in PAIRS], "int32")

k.label = "shifts"
results = [k.op(f"arith.{name}", -8, 29, result="i32") for name in ("shli", "shrsi", "shrui")]
expect(results, [0, -1, 7], "int32")

# True extends to 1, as the C++ bool that it is emitted as does.
k.label = "comparisons"
signed = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
for number, function in enumerate([*signed, *map(unsigned, signed[2:])]):
    truths = [
        k.op("arith.cmpi", *p, result="i1", attributes=f"predicate = {number}") for p in PAIRS
    ]
    results = [k.op("arith.extsi", truth, result="i32") for truth in truths]
    expect(results, [function(a, b) for a, b in PAIRS], "int32")

# Each op rounds to its own type.
for dtype, type_ in (("float32", "f32"), ("float16", "f16")):
    k.label = dtype
    a, b = np.array([1000.5, 0.3], dtype)
    operands = k.constant(1000.5, type_), k.constant(0.3, type_)
    names = ("addf", "subf", "mulf", "divf", "maximumf")
    results = [k.op(f"arith.{name}", *operands, result=type_) for name in names]
    expect(results, [a + b, a - b, a * b, a / b, a], dtype)

k.label = "conversions"
real = k.constant(-2.5, "f32")
results = [
    k.op("arith.fptosi", real, result="i32"),
    k.op("arith.bitcast", real, result="i32"),
    k.op("scalar_cast", real, result="i32", attributes="dtype = i32, roundMode = 4 : i32"),
    k.op("arith.extui", k.op("arith.trunci", -2, result="i8"), result="i32"),
    k.op("emitc.cast", k.op("emitc.cast", 300, result="ui8"), result="i32"),
]
expect(results, [-2, np.float32(-2.5).view("int32"), -3, 254, 44], "int32")
expect([k.op("arith.sitofp", 2**24 + 1, result="f32")], [2**24], "float32")

k.check()
