"""The cube's loads, products and stores, against NumPy."""

# RUN: %python %s

import numpy as np
from kernel_builder import KernelBuilder
from numpy.lib.stride_tricks import sliding_window_view

random = np.random.default_rng(3)
FRACTALS, ROWS = 0, 1
VREQ8, REQ8, VDEQF16, QF322B8 = 8, 9, 10, 24


def draw(dtype, *shape):
    return random.integers(-8, 9, shape).astype("float32" if dtype == "bfloat16" else dtype)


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
    k.op("fixpipe", target, sums, params, k.struct("fixpipe_config", ROWS))


def get_product(left, right, m, n, depth, dtype="float32", op="mmad"):
    sums = k.buffer(dtype, m * n, "co1")
    k.op(op, sums, left, right, k.struct("mmad_params", m, n, depth, 0, 0, 1))
    return sums


def draw_product(dtype, m=16, n=32, depth=32):
    a, b, wide = (
        draw(dtype, m, depth),
        draw(dtype, depth, n),
        "int32" if dtype == "int8" else "float32",
    )
    sums = get_product(load_left(a, dtype), load_right(b, dtype, False), m, n, depth, wide)
    return sums, a.astype(wide) @ b.astype(wide)


def receive(expected):
    return k.array(np.zeros_like(expected), expected=expected)


def expect_rows(sums, expected):
    m, n = expected.shape
    params = k.struct("fixpipe_params_v220", n, m, m, n, 0)
    k.op("fixpipe", receive(expected), sums, params, k.struct("fixpipe_config", ROWS))


def to_fractals(x, width):
    return x.reshape(len(x), -1, width).transpose(1, 0, 2).copy()


def make_words(scale, offset):
    """A quantization to signed bytes."""
    return np.float32(scale).view("uint32").astype("uint64") | np.uint64(offset << 37 | 1 << 46)


def store_in_all_ways():
    k.label = "quantize"
    sums, product = draw_product("int8")
    scales = random.choice([0.25, 0.5, 2], 32)
    word = k.constant(make_words(0.5, 3), "ui64")
    rows, fractals = (k.struct("fixpipe_config", layout) for layout in (ROWS, FRACTALS))

    def quantize(x, scale):
        return (np.rint(x * scale) + 3).clip(-128, 127).astype("int8")

    params = k.struct("fixpipe_params_v220", 32, 16, 16, 32, 0, REQ8, word)
    k.op("fixpipe", receive(quantize(product, 0.5)), sums, params, rows)
    table = k.load(make_words(scales, 3), position="c1")
    for mode, stride, layout, expected in (
        (VREQ8, 16, fractals, to_fractals(quantize(product, scales), 32)),
        (VDEQF16, 32, rows, (product * scales).astype("float16")),
    ):
        params = k.struct("fixpipe_params_v220", 32, 16, 16, stride, 0, mode)
        k.op("fixpipe_with_workspace", receive(expected), sums, table, params, layout)

    k.label = "copy_out"
    sums, product = draw_product("float16")
    k.op("set_fixpipe_pre_quant_flag", k.constant(make_words(0.25, 3), "ui64"))
    for stride, mode, splits, expected in (
        (32, 0, 0, to_fractals(product, 16)),
        (16, 0, 1, to_fractals(product, 8)),
        (16, QF322B8, 0, to_fractals(quantize(product, 0.25), 32)),
    ):
        params = k.struct("data_copy_co12dst_params", 32, 16, stride, 16, mode, 0, splits, 0)
        k.op("data_copy_co12dst", receive(expected), sums, params)


def convolve():
    """A 3 by 2 filter that takes two steps down, over 32 channels of 7 by 8 pixels."""
    k.label = "convolve"
    image, weights = draw("float16", 2, 7, 8, 16), draw("float16", 192, 16)
    k.op("set_fmatrix", 7, 8, k.stack(np.array([1, 0, 1, 1], "uint8")), k.struct("fmatrix_mode", 0))
    k.op("set_load_data_padding_value", k.constant(2.0, "f16"))
    k.op("set_load_data_boundary", 0)
    k.op("set_load_data_repeat", k.struct("load_data_repeat_param", 1, 2, 0))
    extents = k.constant(192 | 16 << 16, "ui64")
    steps = k.constant(int.from_bytes([1, 2, 2, 3, 1, 1], "little"), "ui64")
    params = k.struct("load_data_3d_params_v2_pro", 32, 0, 0, 0, 0, 0, extents, steps)
    left = k.buffer("float16", 32 * 192, "a2")
    k.op("load_data_3d_l0_v2pro", left, k.load(image, position="a1"), params)
    sums = get_product(left, load_right(weights, "float16", False), 32, 16, 192)

    padded = np.pad(image, ((0, 0), (1, 1), (1, 0), (0, 0)), constant_values=2)
    windows = sliding_window_view(padded, (3, 2), (1, 2))[:, ::2]
    unfolded = windows.transpose(1, 2, 0, 4, 5, 3).reshape(32, 192)
    expect_rows(sums, unfolded.astype("float32") @ weights.astype("float32"))


def multiply_sparse():
    k.label = "sparse"
    a, kept = draw("int8", 16, 64), draw("int8", 16, 32)
    first = random.integers(0, 3, (16, 16))
    places = np.stack([first, random.integers(first, 3)], -1).reshape(16, 32)
    b = np.zeros((16, 64), "int32")
    np.put_along_axis(b, np.arange(32) // 2 * 4 + np.arange(32) % 2 + places, kept, 1)
    packed = (places.reshape(-1, 4) << [0, 2, 4, 6]).sum(1).astype("uint8")
    right, params = (
        k.buffer("int8", 512, "b2"),
        k.struct("load_data_2d_params", 0, 1, 0, 0, 0, 0, 0),
    )
    sources = (k.load(kept, position="b1"), k.load(packed, position="b1"))
    k.op("load_data_with_sparse", right, *sources, params)
    sums = get_product(load_left(a, "int8"), right, 16, 16, 64, "int32", "mmad_with_sparse")
    expect_rows(sums, a.astype("int32") @ b.T)


def multiply_coarsely():
    k.label = "hf32"
    a, one = np.full((16, 16), 1 + 2**-20, "float32"), np.eye(16, dtype="float32")
    left, right = load_left(a, "float32"), load_right(one, "float32", False)
    k.op("set_mm_layout_transform", k.constant(1, "i1"))
    k.op("set_hf32_trans_mode", k.constant(0, "i1"))
    for mode, expected in ((1, np.ones_like(a)), (0, a)):
        k.op("set_hf32_mode", k.constant(mode, "i1"))
        expect_rows(get_product(left, right, 16, 16, 16), expected)


def load_downwards():
    k.label = "downwards"
    x, tile = draw("float16", 5, 256), k.buffer("float16", 3 * 256, "a1")
    k.op("load_data_g2l", tile, k.array(x), k.struct("load_data_2d_params", 4, 3, 2, 0, 0, 0, 1))
    k.op("data_copy_l2", receive(x[::-2].copy()), tile, 3 * 256)


def multiply_nothing():
    """With no depth, even a product that would overwrite leaves the sums."""
    k.label = "no_depth"
    sums, product = draw_product("float16")
    left, right = (k.buffer("float16", 256, position) for position in ("a2", "b2"))
    k.op("mmad", sums, left, right, k.struct("mmad_params", 16, 32, 0, 0, 0, 1))
    expect_rows(sums, product)


k = KernelBuilder()
for dtype in ("float16", "bfloat16", "float32", "int8"):
    multiply(dtype, 21, 35, 50)
multiply("float16", 32, 48, 40, transposes=True, result="float16", relu=True)
multiply("float32", 16, 32, 16, transposes=True)
multiply("int8", 16, 64, 32, transposes=True)
multiply("float16", 32, 32, 32, with_bias=True)
store_in_all_ways()
convolve()
multiply_sparse()
multiply_coarsely()
load_downwards()
multiply_nothing()
k.check()

# Rows may end anywhere, as those above do. Fractals may not.
k = KernelBuilder()
sums, product = draw_product("float16")
params = k.struct("fixpipe_params_v220", 20, 16, 16, 32, 0)
k.op("fixpipe", receive(product), sums, params, k.struct("fixpipe_config", FRACTALS))
assert "misaligned: nSize is 20" in k.run().stderr
