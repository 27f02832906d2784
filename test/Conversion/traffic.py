# RUN: %python %s
"""A fused chain reads each input once and writes only its results."""

from cases import simulate, transform
from linalg_oracle import get_bytes, make_launch
from linalg_programs import bias_gelu, make, norm, softmax


def moments(f, shape, dim):
    x = f.input(shape)
    return f.reduce("add", x, dim), f.reduce("add", f.map("arith.mulf", x, x), dim)


def count_bytes(function):
    """What the kernel moves, and what its arguments and results take."""
    function.cores = 1
    kernel = transform(str(function), "--ascend-from-linalg=cores=1")
    report = simulate(kernel, make_launch(function), options="timing-only=true").report
    return report["global_bytes"], sum(map(get_bytes, [*function.arguments, *function.results]))


ONCE = {
    "gelu": lambda f: bias_gelu(f, (100, 3072)),
    "layer_norm": lambda f: norm(f, (100, 1001), "f16", centre=True, statistics=True),
    "softmax": lambda f: softmax(f, (10, 16384)),
    "long_rows": lambda f: moments(f, (3, 100000), 1),
    "long_columns": lambda f: moments(f, (100000, 16), 0),
}
for function in make(ONCE):
    moved, least = count_bytes(function)
    assert moved == least, f"{function.name} moves {moved} bytes, not {least}"

# A row that local memory cannot hold is read for its maximum, its sum and its result.
moved, least = count_bytes(*make({"long_softmax": lambda f: softmax(f, (2, 100000))}))
assert moved == 2 * least, moved
