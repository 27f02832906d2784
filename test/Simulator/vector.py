"""Reductions, selections, permutations and layers, against NumPy."""

# RUN: %python %s

import numpy as np
from kernel_builder import ELEMENTS, KernelBuilder

k = KernelBuilder()
random = np.random.default_rng(2)


def draw(dtype, size=1024):
    """Small whole numbers, whose sums are exact in any order."""
    return random.integers(-8, 9, size).astype(dtype)


def with_index(value, index):
    return np.array([value, np.array(index, f"u{value.itemsize}").view(value.dtype)])


def get_address(tensor):
    return k.op("local_tensor.get_phy_addr", tensor, result="ui64")


def store_addresses(tensors):
    table = k.load(np.zeros(16, "uint64"))
    for index, tensor in enumerate(tensors):
        k.op("local_tensor.set_value", table, index, get_address(tensor))
    return table


def reduce_all_ways(dtype, name, function):
    width = 256 // np.dtype(dtype).itemsize
    block = width // 8
    x = draw(dtype)
    source, work = k.load(x), k.buffer(dtype, 256)
    rows = x[: 4 * width].reshape(2, 2 * width)[:, :width]
    no_index = [] if name == "sum" else [0]
    words = [k.constant(0xFF00FF, "ui64"), k.constant(0, "ui64")]

    for form, operands, elements in (
        ("l2", [777], x[:777]),
        ("l0", [50, 2, 16], rows[:, :50]),
        ("l1", [*words, 2, 16], rows[:, [*range(8), *range(16, 24)]]),
    ):
        target = k.buffer(dtype, 16)
        k.op(f"reduce_{name}_{form}", target, source, work, *operands, *no_index)
        k.expect(target, function(elements, keepdims=True))

    target = k.buffer(dtype, 16)
    order = "" if name == "sum" else "order = 2 : i32"
    k.op(f"whole_reduce_{name}_l0", target, source, 50, 2, 1, 1, 16, attributes=order)
    k.expect(target, function(rows[:, :50], 1))
    k.op(f"block_reduce_{name}_l0", target, source, 2, width, 1, 1, 16)
    k.expect(target, function(rows.reshape(16, block), 1))
    k.op(f"block_reduce_{name}_l1", target, source, 1, *words, 1, 2, 8)
    k.expect(target, function(x[:8], keepdims=True))

    if name == "sum":
        target = k.buffer(dtype, width)
        k.op("pair_reduce_sum_l0", target, source, 2, width, 1, 1, 16)
        k.expect(target, rows.reshape(-1, 2).sum(1))
        k.op("repeat_reduce_sum_l0", target, source, 2, 50, 0, 1, 1, 16)
        k.expect(target, rows[:, :50].sum(1))
        return
    find = np.argmax if name == "max" else np.argmin
    for count in (40, width + 1, 777):
        k.op(f"reduce_{name}_l2", target, source, work, count, 1)
        k.expect(target, with_index(function(x[:count]), find(x[:count])))
    order = "order = 0 : i32"
    k.op(f"whole_reduce_{name}_l0", target, source, width, 2, 1, 1, 16, attributes=order)
    k.expect(target, np.concatenate([with_index(function(row), find(row)) for row in rows]))


def compare_and_select(dtype):
    width = 256 // np.dtype(dtype).itemsize
    a, b = draw(dtype, 512), draw(dtype, 512)
    left, right, three = k.load(a), k.load(b), k.constant(3.0, ELEMENTS[dtype])
    bits, target = k.buffer("uint8", 64), k.buffer(dtype, 512)
    dense = k.struct("binary_repeat_params", 1, 1, 1, 8, 8, 8)
    modes = (np.less, np.greater, np.equal, np.less_equal, np.greater_equal, np.not_equal)
    for mode, function in enumerate(modes):
        k.op("compare_scalar_l2", bits, left, three, 512, attributes=f"cmpMode = {mode}")
        k.expect(bits, np.packbits(function(a, 3), bitorder="little"))
        k.op(
            "compare_l0", bits, left, right, 1, 512 // width, dense, attributes=f"cmpMode = {mode}"
        )
        k.expect(bits, np.packbits(function(a, b), bitorder="little"))

    k.op("compare_l2", bits, left, right, 512, attributes="cmpMode = 0")
    k.op("select_l2", target, bits, left, right, 500, attributes="selMode = 2 : i32")
    k.expect(target, np.minimum(a, b)[:500])
    k.op("select_l2", target, bits, left, right, 512, attributes="selMode = 0 : i32")
    k.expect(target, np.where(np.resize((a < b)[:width], 512), a, b))
    operands = (target, bits, left, three, width, 2, dense)
    k.op("select_scalar_l0", *operands, attributes="selMode = 1 : i32")
    k.expect(target, np.where(a < b, a, 3)[: 2 * width].astype(dtype))
    k.op("compare_r_l0", left, right, width, dense, attributes="cmpMode = 1")
    k.op("select_reg", target, left, right, 1, dense, attributes="selMode = 0 : i32")
    k.expect(target, np.maximum(a, b)[:width])
    k.op("get_cmp_mask", bits)
    k.expect(bits, np.packbits((a > b)[:width], bitorder="little"))
    # In the third mode, the register holds the selector's address.
    k.op("compare_l2", bits, left, right, 512, attributes="cmpMode = 0")
    k.op("set_cmp_mask", store_addresses([bits]))
    k.op("select_reg", target, left, right, 2, dense, attributes="selMode = 2 : i32")
    k.expect(target, np.minimum(a, b)[: 2 * width])


def special_values(dtype):
    a, b = (np.resize(np.array(x, dtype), 256) for x in ([0, -0.0, np.nan, 1], [-0.0, 0, 1, 2]))
    left, right, bits, target = k.load(a), k.load(b), k.buffer("uint8", 32), k.buffer(dtype, 256)
    k.op("compare_l2", bits, left, right, 256, attributes="cmpMode = 5")
    k.expect(bits, np.packbits((a < b) | (a > b), bitorder="little"))
    # A reciprocal shows the sign of a zero.
    for name, expected in (("max_l2", np.inf), ("min_l2", -np.inf)):
        k.op(name, target, left, right, 2)
        k.op("reciprocal_l2", target, target, 2)
        k.expect(target, np.full(2, expected, dtype))
    for tied in (left, right):
        for name, expected in (("reduce_max_l2", np.inf), ("reduce_min_l2", -np.inf)):
            k.op(name, target, tied, k.buffer(dtype, 256), 2, 0)
            k.op("reciprocal_l2", target, target, 1)
            k.expect(target, np.full(1, expected, dtype))
    small = k.load(np.resize(np.array([-0.0, -0.25], dtype), 256))
    for name in ("ceil", "round", "trunc"):
        k.op(name, target, small, 2, k.constant(0, "i1"), segments="1, 1, 0, 1, 1")
        k.op("reciprocal_l2", target, target, 2)
        k.expect(target, np.full(2, np.inf, dtype))


def permute(dtype):
    size = np.dtype(dtype).itemsize
    block = 32 // size
    x = random.uniform(-1, 1, 1024).astype(dtype)
    source, target = k.load(x), k.buffer(dtype, 1024)
    k.op("brcb_l0", target, source, 3, k.struct("brcb_repeat_params", 1, 8))
    k.expect(target, np.repeat(x[:24], block))

    order = random.permutation(512).astype("uint32")
    offsets = k.load(order * size)
    k.op("gather_l2", target, source, offsets, 8 * size, 300)
    k.expect(target, x[order[:300] + 8])
    k.op("gather_l0", target, source, offsets, 0, 8 * block, 2, 8)
    k.expect(target, x[order[: 16 * block]])
    k.op("scatter_l2", target, source, offsets, 0, 512)
    k.expect(target, x[np.argsort(order)])
    blocks = order[:16] % 64
    params = k.struct("gather_repeat_params", 1, 8)
    k.op("gatherb_l0", target, source, k.load(blocks * 32), 2, params)
    k.expect(target, x.reshape(-1, block)[blocks])

    params, mode = k.struct("gather_mask_params", 1, 2, 8, 0), "gatherMaskMode = 0 : i32"
    k.op("gather_mask", target, source, 2, 0, 0, params, result="ui64", attributes=mode)
    k.expect(target, x[1 : 16 * block : 2])
    pattern = random.integers(0, 256, 32).astype("uint8")
    k.op(
        "gather_mask", target, source, k.load(pattern), 0, 0, params, result="ui64", attributes=mode
    )
    chosen = np.unpackbits(pattern, bitorder="little")[: 8 * block].astype(bool)
    k.expect(target, x[: 16 * block][np.tile(chosen, 2)])

    def get_rows(tensor):
        name = "local_tensor.subindex"
        return [k.op(name, tensor, row * block, result=tensor.type) for row in range(16)]

    params = k.struct("trans_data_to_5hd_params", 0, 0, 2, 16, 16)
    for name, make_list, segments in (
        ("trans_data_to_5hd_tensor_list", list, "16, 16, 1"),
        ("trans_data_to_5hd_uint_list", lambda rows: map(get_address, rows), "16, 16, 1"),
        ("trans_data_to_5hd", lambda rows: [store_addresses(rows)], None),
    ):
        target = k.buffer(dtype, 1024)
        lists = (*make_list(get_rows(target)), *make_list(get_rows(source)))
        k.op(name, *lists, params, segments=segments)
        k.expect(target, x[: 32 * block].reshape(2, 16, block).transpose(0, 2, 1).copy())
    params = k.struct("transpose_params_ext", 2, 3, 4, 8, 11)
    k.op("transpose_ext", target, source, k.buffer("uint8", 1024), params)
    k.expect(target, x[:192].reshape(2, 3, 32).transpose(0, 2, 1).copy())
    if size == 2:
        k.op("transpose", target, source)
        k.expect(target, x[:256].reshape(16, 16).T.copy())


for dtype in ("float32", "float16"):
    for name, function in (("sum", np.sum), ("max", np.max), ("min", np.min)):
        k.label = f"{name}_{dtype}"
        reduce_all_ways(dtype, name, function)
    k.label = f"select_{dtype}"
    compare_and_select(dtype)
    special_values(dtype)
    k.label = f"permute_{dtype}"
    permute(dtype)

# Compare takes whole repeats and Brcb eight elements, past what a ragged tile holds.
k.label = "ragged"
x, tile, bits = draw("float32", 8), k.buffer("float32", 64), k.buffer("uint8", 32)
source, target = k.load(x), k.buffer("float32", 64)
k.op("adds_l2", tile, source, k.constant(0.0, "f32"), 5, attributes="isSetMask")
k.op("compare_scalar_l2", bits, tile, k.constant(0.0, "f32"), 64, attributes="cmpMode = 1")
k.op(
    "select_scalar_l2",
    target,
    bits,
    tile,
    k.constant(0.0, "f32"),
    5,
    attributes="selMode = 1 : i32",
)
k.expect(target, np.maximum(x[:5], 0))
k.op("brcb_l0", target, tile, 1, k.struct("brcb_repeat_params", 1, 8))
k.expect(target, np.repeat(x[:5], 8))

k.label = "sort"
x, target = draw("float32", 64), k.buffer("float32", 128)
k.op("sort32", target, k.load(x), k.load(np.arange(64, dtype="uint32")), 2)
order = (np.argsort(-x.reshape(2, 32), kind="stable") + [[0], [32]]).reshape(-1)
k.expect(target, np.concatenate([with_index(x[index], index) for index in order]))

k.label = "dequantize"
x, expected = draw("int16", 64) * 20, draw("int8", 128)
target = k.load(expected.copy())
k.op("set_deq_scale", k.constant(0.75, "f32"), k.constant(9, "i16"), 1, segments="1, 1, 1")
k.op("cast_deq_l2", target, k.load(x), 64, attributes="halfBlock")
expected.reshape(4, 32)[:, 16:] = np.clip(x * 0.75 + 9, -128, 127).reshape(4, 16)
k.expect(target, expected.copy())
scales, offsets = draw("float32", 16) / 4, draw("int16", 16)
lanes = (k.stack(scales), k.stack(offsets), k.stack(np.ones(16, "bool")))
k.op("set_deq_scale_l4", k.buffer("uint64", 16), k.struct("vdeq_info", *lanes))
k.op("cast_deq_l2", target, k.load(x), 64, attributes="isVecDeq")
expected.reshape(4, 32)[:, :16] = np.clip(x.reshape(4, 16) * scales + offsets, -128, 127)
k.expect(target, expected)

k.label = "interpolate"
x, weights, blocks = draw("float16", 512), draw("float16", 32), random.permutation(32)
operands = (k.load(x), k.load(blocks.astype("uint32") * 32), k.load(weights))
gathered = x.reshape(32, 16)[blocks].reshape(2, 2, 8, 16)
everything = [k.constant(2**64 - 1, "ui64")] * 2
for form, mask, by_block in (("l0", [128], 0), ("l1", everything, 1)):
    target, scratch = k.buffer("float16", 256), k.buffer("uint8", 2048)
    k.op(f"bilinearInterpolation_{form}", target, *operands, *mask, 2, by_block, 1, 128, 2, scratch)
    factors = weights.reshape(2, 2, 8, 1) if by_block else weights[:4].reshape(2, 2, 1, 1)
    k.expect(target, (gathered * factors).sum(1))

# The manual's example of a half-precision sum that saturates on the way.
k.label = "saturation"
target = k.buffer("float16", 16)
source = k.load(np.array([60000, 60000, -30000, 100] + [0] * 12, "float16"))
k.op("whole_reduce_sum_l0", target, source, 4, 1, 1, 1, 8)
k.expect(target, np.array([35584], "float16"))

k.label = "layers"
x, gamma = random.uniform(-3, 3, (4, 64)).astype("float32"), draw("float32", 64)
source, target = k.load(x), k.buffer("float32", 256)
sums, maxima = k.buffer("float32", 32), k.buffer("float32", 32)
operands = (sums, maxima, source, k.struct("softmax_tiling"))
operands += (k.struct("softmax_shape_info", 4, 64, 4, 64),)
powers = np.exp(x - x.max(1, keepdims=True))
for name in ("softmax", "simple_softmax"):
    k.op(name, target, *operands, segments="1, 1, 1, 1, 0, 1, 1")
    k.expect(target, powers / powers.sum(1, keepdims=True), 1e-6)
k.expect(maxima, np.repeat(x.max(1), 8))
tiling = k.struct("rmsnorm_tiling", 2, 2, 64, 64)
k.op("rmsnorm", target, source, k.load(gamma), k.constant(0.25, "f32"), tiling)
k.expect(target, x / np.sqrt((x * x).mean(1, keepdims=True) + 0.25) * gamma, 1e-6)

k.check()

# What Brcb made of the undefined elements must not be stored.
k = KernelBuilder()
tile, target = k.buffer("float32", 8), k.buffer("float32", 64)
k.op("duplicate_l2", tile, k.constant(1.0, "f32"), 5)
k.op("brcb_l0", target, tile, 1, k.struct("brcb_repeat_params", 1, 8))
k.expect(target, np.ones(48, "float32"))
assert "uninitialized: MTE3 reads bytes [160, 192)" in k.run().stderr
