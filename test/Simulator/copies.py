"""Copies, atomics and the cube, against NumPy."""

# RUN: %python %s

import numpy as np
from kernel_builder import ELEMENTS, KernelBuilder

random = np.random.default_rng(3)


def draw(dtype, *shape):
    return random.integers(-8, 9, shape).astype("float32" if dtype == "bfloat16" else dtype)


k = KernelBuilder()
k.label = "bursts"
x, expected = draw("float32", 32, 8), draw("float32", 32, 8)
tile = k.load(expected.copy())
k.op("data_copy_l0", tile, k.array(x), k.struct("data_copy_params", 3, 2, 1, 3))
expected[[0, 1, 5, 6, 10, 11]] = x[[0, 1, 3, 4, 6, 7]]
copy = k.buffer("float32", 256)
k.op("data_copy_l2", copy, tile, 256)
k.expect(copy, expected)

k.label = "padding"
x, tile = draw("float16", 3, 12), k.buffer("float16", 48)
rows = k.struct("data_copy_ext_params", 3, 20, 4, 0, 0)
pad = k.struct("data_copy_pad_ext_params<f16>", 1, 2, 1, k.constant(7.0, "f16"))
k.op("data_copy_pad_l0_ext", tile, k.array(x), rows, pad)
k.expect(tile, np.pad(x[:, :10], ((0, 0), (2, 4)), constant_values=7))
k.op("data_copy_pad_l0_ext", tile, k.array(x), rows, k.struct("data_copy_pad_ext_params<f16>"))
k.expect(tile, np.hstack([x[:, :10], np.repeat(x[:, :1], 6, 1)]))
before = draw("float16", 3, 11)
target = k.array(before, expected=np.hstack([x[:, :10], before[:, 10:]]))
k.op("data_copy_pad_l2_ext", target, tile, k.struct("data_copy_ext_params", 3, 20, 0, 2, 0))

k.label = "slices"
x, tile = draw("float32", 3, 88), k.buffer("float32", 96)
axes = [(0, 47, 0, 3, 48), (0, 1, 0, 1, 2), (16, 70, 7, 3, 88), (0, 2, 1, 1, 3)]
slices = [k.struct("slice_info", *axis) for axis in axes]
k.op("data_copy_slice", tile, k.array(x), *slices, k.constant(2, "ui32"), segments="1, 1, 2, 2, 1")
k.expect(tile, x[::2, [*range(16, 40), *range(47, 71)]])

k.label = "nz2nd"
x, tile = draw("float16", 2, 8, 16), k.buffer("float16", 256)
params = k.struct("nd2nz_params", 1, 8, 32, 0, 32, 8, 1, 0)
k.op("data_copy_nd2nz", tile, k.array(x.transpose(1, 0, 2)), params)
k.expect(tile, x)
target = k.array(np.zeros((8, 32), "float16"), expected=x.transpose(1, 0, 2))
k.op("data_copy_nz2nd", target, k.load(x), k.struct("nz2nd_params_full", 1, 8, 32, 1, 8, 32, 1))

for dtype in ("float32", "float16", "int32"):
    for name, function in (("add", np.add), ("max", np.maximum), ("min", np.minimum)):
        k.label = f"atomic_{name}_{dtype}"
        x, y = draw(dtype, 64), draw(dtype, 64)
        tile = k.load(x)
        k.op(f"set_atomic_{name}", attributes=f"dtype = {ELEMENTS[dtype]}")
        k.op("data_copy_l2", k.array(y, expected=function(x, y)), tile, 64)
        k.op("set_atomic_none")
k.check()


def load_matrix(x, dtype, position):
    """Into L1 as columns of fractals, and then into L0 as rows of them."""
    rows, depth = x.shape
    c0 = 32 // (2 if dtype == "bfloat16" else x.itemsize)
    bands, layers = -(-rows // 16), -(-depth // c0)
    tile = k.buffer(dtype, bands * layers * 16 * c0, position + "1")
    params = k.struct("nd2nz_params", 1, rows, depth, 0, depth, bands * 16, 1, 0)
    k.op("data_copy_nd2nz", tile, k.array(x, dtype), params)
    return tile, k.buffer(dtype, bands * layers * 16 * c0, position + "2"), bands, layers, c0


def view(tensor, offset):
    return k.op("local_tensor.subindex", tensor, offset, result=tensor.type)


def load_left(a, dtype):
    tile, target, bands, layers, c0 = load_matrix(a, dtype, "a")
    for band in range(bands):
        params = k.struct("load_data_2d_params", band, layers, bands, 0, 0, 0, 0)
        k.op("load_data_l0", view(target, band * layers * 16 * c0), tile, params)
    return target


def load_right(b, dtype, transposes):
    """The cube wants B's transpose, which the load can make from whole squares."""
    tile, target, bands, layers, c0 = load_matrix(b if transposes else b.T.copy(), dtype, "b")
    if not transposes:
        params = k.struct("load_data_2d_params", 0, bands * layers, 1, 0, 0, 0, 0)
        k.op("load_data_l0", target, tile, params)
    elif c0 == 16:
        for band in range(bands):
            params = k.struct("load_data_2d_params", band, layers, bands, 0, 0, 1, 0)
            k.op("load_data_l0", view(target, band * layers * 256), tile, params)
    else:
        squares = bands * layers // 2
        gaps = (0, squares - 1) if c0 == 8 else (1, 0)
        params = k.struct("load_data_2d_transpose_params", 0, squares, 1, *gaps, 0)
        k.op("load_data_with_transpose", target, tile, params)
    return target


def multiply(dtype, m, n, depth, transposes=False, with_bias=False, result=None, relu=False):
    k.label = f"mmad_{dtype}_{m}_{n}_{depth}"
    wide = "int32" if dtype == "int8" else "float32"
    a, b = draw(dtype, m, depth), draw(dtype, depth, n)
    left, right = load_left(a, dtype), load_right(b, dtype, transposes)
    rows = -(-m // 16) * 16
    sums = k.buffer(wide, rows * -(-n // 16) * 16, "co1")
    expected = 2 * a.astype(wide) @ b.astype(wide)
    if with_bias:
        bias, table = draw("float16", n), k.buffer(wide, n, "c2")
        k.op("data_copy_l2", table, k.load(bias, position="c1"), n)
        params = k.struct("mmad_params", m, n, depth, 0, 0, 0)
        k.op("mmad_with_bias", sums, left, right, table, params)
        expected += bias
    else:
        k.op("mmad", sums, left, right, k.struct("mmad_params", m, n, depth, 0, 0, 1))
    k.op("mmad", sums, left, right, k.struct("mmad_params", m, n, depth, 0, 0, 0))
    expected = (np.maximum(expected, 0) if relu else expected).astype(result or wide)
    params = k.struct("fixpipe_params_v220", n, m, rows, n, int(relu), int(bool(result)))
    target = k.array(np.zeros_like(expected), expected=expected)
    k.op("fixpipe", target, sums, params, k.struct("fixpipe_config", 1))


k = KernelBuilder()
for dtype in ("float16", "bfloat16", "float32", "int8"):
    multiply(dtype, 21, 35, 50)
multiply("float16", 32, 48, 40, transposes=True, result="float16", relu=True)
multiply("float32", 16, 32, 16, transposes=True)
multiply("int8", 16, 64, 32, transposes=True)
multiply("float16", 32, 32, 32, with_bias=True)
k.check()
