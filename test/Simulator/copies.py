"""Copies and atomics, against NumPy."""

# RUN: %python %s

import numpy as np
from kernel_builder import ELEMENTS, KernelBuilder, Value

random = np.random.default_rng(3)


def draw(dtype, *shape):
    return random.integers(-8, 9, shape).astype(dtype)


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

k.label = "atomic_config"
k.op("set_store_atomic_config", attributes="atomicType = 2 : i32, atomicOp = 0 : i32")
k.lines.append("%type, %operation = ascendc.get_store_atomic_config : i16, i16")
tile = k.buffer("int16", 16)
k.op("local_tensor.set_value", tile, 0, Value("%type", "i16"))
k.expect(tile, np.array([2], "int16"))
k.check()
