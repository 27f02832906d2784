"""Elementwise instructions in all their forms, casts and the math library, against NumPy."""

# RUN: %python %s

import math
from fractions import Fraction

import numpy as np
from kernel_builder import ELEMENTS, KernelBuilder

k = KernelBuilder()
random = np.random.default_rng(1)
SIZE = 1024
SETS_MASK = "isSetMask"


def draw(dtype, low=-4, high=4, size=SIZE):
    scale = 1 if np.dtype(dtype).kind == "f" else 20
    return (random.uniform(low, high, size) * scale).astype(dtype)


def get_indices(size, lanes, repeats, block, repeat):
    """The elements that the lanes of each repeat address."""
    per_block = 32 // size
    lanes = np.array(lanes)
    offsets = lanes // per_block * block * per_block + lanes % per_block
    return np.concatenate([r * repeat * per_block + offsets for r in range(repeats)])


def take_lanes(form, width):
    """A mask's operands and its lanes."""
    if form == "l0":
        return [width - 13], list(range(width - 13))
    words = [0xF0F0_3333_0000_FFF1, 0x8000_0001_00FF_0000 if width > 64 else 0]
    lanes = [lane for lane in range(width) if words[lane // 64] >> lane % 64 & 1]
    return [k.constant(word, "ui64") for word in words], lanes


def check(name, function, dtype, sources=1, scalar=None, low=-4, tolerance=0, result=None):
    """`function` takes the old dst, the sources and the scalar, all widened."""
    result = result or dtype
    wide = np.float32 if np.dtype(dtype).kind == "f" else np.int64
    sizes = [np.dtype(result).itemsize] + [np.dtype(dtype).itemsize] * sources
    for form in ("l0", "l1", "l2"):
        k.label = f"{name}_{form}_{dtype}"
        arrays = [draw(result)] + [draw(dtype, low) for _ in range(sources)]
        operands = [k.load(array) for array in arrays]
        operands += [] if scalar is None else [k.constant(scalar, ELEMENTS[dtype])]
        if form == "l2":
            indices = [np.arange(333)] * len(arrays)
            operands.append(333)
        else:
            mask, lanes = take_lanes(form, 256 // max(sizes))
            strides = [(1, 9), (2, 3), (0, 1)][: len(arrays)]
            indices = [get_indices(s, lanes, 3, *t) for s, t in zip(sizes, strides, strict=True)]
            fields = [stride[part] for part in (0, 1) for stride in strides]
            kind = "unary" if sources == 1 else "binary"
            operands += [*mask, 3, k.struct(f"{kind}_repeat_params", *fields)]
        k.op(f"{name}_{form}", *operands, attributes=SETS_MASK)
        values = [array[index].astype(wide) for array, index in zip(arrays, indices, strict=True)]
        expected = arrays[0].copy()
        expected[indices[0]] = function(*values, *[] if scalar is None else [wide(scalar)])
        k.expect(operands[0], expected, tolerance)


def relu(x):
    return np.maximum(x, 0)


for dtype, ulp in (("float32", 3e-7), ("float16", 1e-3)):
    check("abs", lambda d, a: abs(a), dtype)
    check("relu", lambda d, a: relu(a), dtype)
    check("exp", lambda d, a: np.exp(a), dtype, tolerance=ulp)
    check("ln", lambda d, a: np.log(a), dtype, low=0.1, tolerance=ulp)
    check("sqrt", lambda d, a: np.sqrt(a), dtype, low=0)
    check("rsqrt", lambda d, a: 1 / np.sqrt(a), dtype, low=0.1)
    check("reciprocal", lambda d, a: 1 / a, dtype, low=0.1)
    check("div", lambda d, a, b: a / b, dtype, 2, low=0.1)
    check("leaky_relu", lambda d, a, s: np.where(a < 0, a * s, a), dtype, scalar=0.25)
    check("axpy", lambda d, a, s: a * s + d, dtype, scalar=1.5)
    check("mul_add_dst", lambda d, a, b: a * b + d, dtype, 2)
    check("fused_mul_add", lambda d, a, b: a * d + b, dtype, 2)
    check("fused_mul_add_relu", lambda d, a, b: relu(a * d + b), dtype, 2)
    check("add_relu", lambda d, a, b: relu(a + b), dtype, 2)
    check("sub_relu", lambda d, a, b: relu(a - b), dtype, 2)

for dtype, scalar in (("float32", 1.5), ("float16", 1.5), ("int16", 7), ("int32", -7)):
    for name, ufunc in dict(add=np.add, mul=np.multiply, max=np.maximum, min=np.minimum).items():
        check(name, lambda d, a, b, f=ufunc: f(a, b), dtype, 2)
        check(name + "s", lambda d, a, s, f=ufunc: f(a, s), dtype, scalar=scalar)
    check("sub", lambda d, a, b: a - b, dtype, 2)

check("not", lambda d, a: ~a, "int16")
check("and", lambda d, a, b: a & b, "int16", 2)
check("or", lambda d, a, b: a | b, "int16", 2)
# By count, these two take 16 bits at a time, whatever the type is.
k.label = "and_of_words"
words = [draw("int32") for _ in range(3)]
tiles = [k.load(array) for array in words]
k.op("and_l2", *tiles, 20)
k.expect(tiles[0], np.concatenate([(words[1] & words[2])[:10], words[0][10:]]))
check("shift_right", lambda d, a, s: a >> s, "int32", scalar=3)
check("shift_left", lambda d, a, s: a << s, "uint32", scalar=28, low=0)
# A signed shift keeps the sign bit, and loses the one after it.
check("shift_left", lambda d, a, s: a << s & 0x7FFF | a & -0x8000, "int16", scalar=14)
check("shift_left", lambda d, a, s: a << s & 0x7FFFFFFF | a & -0x80000000, "int32", scalar=30)
check("mul_cast", lambda d, a, b: np.rint(a * b), "float16", 2, result="int8")
check("add_relu_cast", lambda d, a, b: np.clip(a + b, 0, 127), "int16", 2, result="int8")
check("sub_relu_cast", lambda d, a, b: relu(a - b), "float32", 2, result="float16")
k.op("set_deq_scale", k.constant(0.5, "f16"), segments="1, 0, 0")
check("add_deq_relu", lambda d, a, b: relu(a + b) / 2, "int32", 2, result="float16")

# The mask register, as a set of lanes and as a count.
k.label = "registers"
x, before = draw("float32"), draw("float32")
source, target = k.load(x), k.load(before)
params = k.struct("unary_repeat_params", 1, 1, 8, 8)
k.op("set_vector_mask_l0", 5, attributes="dtype = f32, mode = 0 : i32")
k.op("abs_l0", target, source, 0, 2, params)
expected = before.copy()
expected[[*range(5), *range(64, 69)]] = abs(x[[*range(5), *range(64, 69)]])
k.expect(target, expected)
k.op("set_mask_count")
k.op("set_vector_mask_l0", 200, attributes="dtype = f32, mode = 1 : i32")
k.op("relu_l0", target, source, 0, 1, params)
k.op("set_mask_norm")
k.expect(target, np.concatenate([relu(x[:200]), before[200:]]))

for form in ("l0", "l1"):
    k.label = f"duplicate_{form}"
    expected = draw("int16")
    target, (mask, lanes) = k.load(expected.copy()), take_lanes(form, 128)
    k.op(k.label, target, k.constant(-3, "i16"), *mask, 2, 2, 17, attributes=SETS_MASK)
    expected[get_indices(2, lanes, 2, 2, 17)] = -3
    k.expect(target, expected)

    k.label = "copy_l1" if form == "l0" else "copy_l0"
    expected, x = draw("int16"), draw("int16")
    target, params = k.load(expected.copy()), k.struct("copy_repeat_params", 1, 2, 8, 16)
    k.op(k.label, target, k.load(x), *mask, 2, params, 1)
    expected[get_indices(2, lanes, 2, 1, 8)] = x[get_indices(2, lanes, 2, 2, 16)]
    k.expect(target, expected)

# Casts, against exact arithmetic. The modes are RINT, FLOOR, CEIL, ROUND, TRUNC and ODD.
ROUNDINGS = {
    1: round,
    2: math.floor,
    3: math.ceil,
    4: lambda x: math.floor(abs(x) + Fraction(1, 2)) * (1 if x > 0 else -1),
    5: math.trunc,
    6: lambda x: math.floor(x) if math.floor(x) % 2 else math.ceil(x),
}
FORMATS = {"float16": (11, -14), "bfloat16": (8, -126), "float32": (24, -126)}


def round_exactly(value, dtype, rounding):
    value = Fraction(value.item())
    if dtype not in FORMATS:
        return min(max(rounding(value), np.iinfo(dtype).min), np.iinfo(dtype).max)
    precision, least = FORMATS[dtype]
    exponent = math.frexp(math.trunc(value) or value)[1] - 1
    place = Fraction(2) ** (max(exponent, least) - precision + 1)
    return float(rounding(value / place) * place)


def cast(x, dtype, mode, expected, source=None):
    k.label = f"cast_{source or x.dtype.name}_{dtype}_{mode}"
    target = k.buffer(dtype, x.size)
    k.op("cast_l2", target, k.load(x, source), x.size, attributes=f"roundMode = {mode} : i32")
    k.expect(target, np.array(expected, "float32" if dtype == "bfloat16" else dtype), dtype=dtype)


ties = np.arange(-16, 16) / 2
reals = np.concatenate([ties, 2048 + ties, ties * 2.0**-24, draw("float32", -9, 9, 160) ** 5])
integers = random.integers(-(2**31), 2**31, 64)
for mode, rounding in ROUNDINGS.items():
    for x, dtype in (
        (reals.astype("float32"), "float16"),
        (reals.astype("float32"), "bfloat16"),
        (reals.astype("float32") * 1e6, "int32"),
        (reals.astype("float32"), "int16"),
        (reals.astype("float16"), "int8"),
        (reals.astype("float16"), "uint8"),
        (integers.astype("int32"), "float32"),
        (integers.astype("int16"), "float16"),
        (integers * 2**25 + 1, "float32"),
    ):
        cast(x, dtype, mode, [round_exactly(value, dtype, rounding) for value in x])
    x = reals.astype("float32")
    cast(x, "float32", mode, [rounding(Fraction(value.item())) for value in x])
cast(integers.astype("int32"), "int16", 0, np.clip(integers, -(2**15), 2**15 - 1))

# Every half there is, and the floats halfway to its neighbour.
for half in np.array_split(np.arange(65536, dtype="uint16").view("float16"), 2):
    cast(half, "float32", 0, half)
    with np.errstate(all="ignore"):
        halfway = (half.astype("float32") + np.roll(half, -1).astype("float32")) / 2
        cast(halfway, "float16", 0, halfway.astype("float16"))

LIBRARY = {
    name: (getattr(math, name), low, high)
    for names, low, high in (
        ("acos asin atanh", -0.9, 0.9),
        ("acosh lgamma log", 1.1, 9),
        ("asinh atan ceil cos cosh erf erfc floor sin sinh tan tanh trunc", -1.5, 1.5),
    )
    for name in names.split()
}
LIBRARY["round"] = (round, -9, 9)
LIBRARY["frac"] = (lambda x: x - math.trunc(x), -9, 9)
LIBRARY["sign"] = (np.sign, -9, 9)
LIBRARY["digamma"] = (lambda x: (math.lgamma(x + 1e-6) - math.lgamma(x - 1e-6)) / 2e-6, -2.9, -2.1)
for name, (function, low, high) in LIBRARY.items():
    k.label = name
    x, target = draw("float32", low, high, 64), k.buffer("float32", 64)
    k.op(name, target, k.load(x), k.buffer("uint8", 4096), 50, 0, segments="1, 1, 1, 1, 1")
    k.expect(target, np.array([function(float(value)) for value in x[:50]], "float32"), 1e-6)

k.label = "library"
x, y, target = draw("float32", 0.1, 3, 64), draw("float32", size=64), k.buffer("float32", 64)
half = k.constant(0.5, "f32")
k.op("power", target, k.load(x), k.load(y), 0, segments="1, 1, 1, 0, 0, 1")
k.expect(target, x**y, 1e-6)
k.op("exp", target, k.load(y), 64, 10, 0)
k.expect(target, np.exp(y), 1e-6)
k.op("clamp_max", target, k.load(y), half, 64, 0)
k.op("axpy", target, k.load(x), half, 64, 0)
k.expect(target, np.minimum(y, 0.5) + x * np.float32(0.5))
k.op("mul_l3", target, k.load(x), k.load(y))
k.expect(target, x * y)
x, target = draw("float16", -80, 80, 64), k.buffer("int8", 64)
scale, offset = k.constant(2.0, "f16"), k.constant(0.875, "f16")
k.op("quant", target, k.load(x), scale, offset, 64, segments="1, 1, 1, 1, 1, 0, 0")
k.expect(target, np.clip(np.rint(x * np.float16(2) + np.float16(0.875)), -128, 127).astype("int8"))

k.check()
