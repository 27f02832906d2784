# RUN: %python %s
"""Tails, ragged and long rows, broadcasts, reshapes and dynamic sizes, against the CPU."""

from linalg_builder import Dynamic
from linalg_oracle import check
from linalg_programs import binary, make, norm, reduction, relu, softmax

WHOLE_RANGE = (-(2**31), 2**31 - 1)


def group_norm(f):
    x = f.expand(f.input((96, 160)), [[0], [1, 2]], (96, 4, 40))
    centred = f.map("arith.subf", x, f.map("arith.divf", f.reduce("add", x, 2), 40))
    return f.map("arith.mulf", f.collapse(centred, [[0], [1, 2]], (96, 160)), f.input((160,)))


def batch_norm(f, shape):
    x = f.input(shape)
    return f.map("arith.subf", x, f.map("arith.mulf", f.reduce("add", x, 0, 2, 3), 1e-3))


def gated(f):
    x = f.map("arith.mulf", f.input((50, 300)), 2)
    return f.map("arith.mulf", f.slice(x, (0, 0), (50, 150)), f.slice(x, (0, 150), (50, 150)))


def many_norms(f):
    """Its temporaries fit only if they share bytes."""
    x = f.input((24, 200))
    for _ in range(130):
        x = f.map("arith.subf", f.map("arith.mulf", f.reduce("max", x, 1), 0.01), x)
    return x


def many_moments(f):
    """An odd number of loops, and of results, become one."""
    x = f.input((2, 60000))
    return tuple(f.reduce("add", f.map("arith.maximumf", x, n / 8), 1) for n in range(7))


def moments(f, shape, dim):
    x = f.input(shape)
    return f.reduce("add", x, dim), f.reduce("max", f.map("arith.mulf", x, x), dim), relu(f, x)


def margins(f, shape):
    x = f.input(shape)
    return f.reduce("add", x, 0), f.reduce("min", x, 1)


def normalize_all(f, shape):
    x = f.input(shape, values=(0, 1))
    return f.map("arith.divf", x, f.map("math.sqrt", f.reduce("add", x, *range(len(shape)))))


def much_read(f):
    """A loaded tile and a computed one, with more reads than bufferization is shown at once."""
    x = y = f.input((30, 100))
    small = f.map("arith.mulf", x, 0.01)
    for _ in range(70):
        y = f.map("arith.maximumf", f.map("arith.subf", y, small), x)
    return f.map("arith.addf", f.map("arith.mulf", y, y), y)


def unchanged(f):
    x = f.input((37, 5), "f16")
    y = f.map("arith.negf", x)
    return x, y, y, f.fill(3, (1000,), "i32"), f.fill(0.5, (3, 7), "bf16")


def masked_rows(f):
    x = f.input((70, 33), "f16")
    return f.map(
        "arith.select", f.map("arith.cmpf olt,", f.input((70, 1)), 0), x, f.input((33,), "f16")
    )


def squares(f):
    """Upstream's fusion would tile the first op 2^40 times."""
    x = f.input((64, 100), values=(0, 1))
    for _ in range(40):
        x = f.map("math.sqrt", f.map("arith.mulf", x, x))
    return x


TABLE = {
    "one_element": lambda f: binary(f, "arith.addf", (1,), (1,)),
    "rank_zero": lambda f: binary(f, "arith.divf", (), ()),
    "prime": lambda f: binary(f, "arith.subf", (100003,), (100003,), "f16"),
    "scalar": lambda f: binary(f, "arith.subf", (), (300, 77)),
    "column": lambda f: binary(f, "arith.divf", (300, 77), (300, 1), "f16"),
    "column_of_wide": lambda f: binary(f, "arith.mulf", (20, 1), (20, 2500)),
    "outer": lambda f: binary(f, "arith.muli", (90, 1), (130,), "i32"),
    "narrow": lambda f: binary(f, "arith.addf", (40000, 3), (3,)),
    "long_bias": lambda f: binary(f, "arith.addf", (3, 70001), (70001,)),
    "channels": lambda f: binary(f, "arith.mulf", (3, 10, 7, 9), (10, 1, 1), "bf16"),
    "attention_mask": lambda f: f.softmax(binary(f, "arith.addf", (2, 3, 20, 50), (2, 1, 1, 50))),
    "alternating": lambda f: binary(f, "arith.addf", (3, 4, 5, 6), (4, 1, 6)),
    "heads": lambda f: f.transpose(f.input((2, 30, 4, 24), "f16"), 0, 2, 1, 3),
    "dynamic_flat": lambda f: binary(f, "arith.addf", (Dynamic(1237),), (Dynamic(1237),)),
    "dynamic_both": lambda f: softmax(f, (Dynamic(13), Dynamic(301))),
    "dynamic_norm": lambda f: norm(f, (Dynamic(3), Dynamic(37), 200), "f16"),
    "dynamic_sum": lambda f: reduction(f, "add", (Dynamic(777), 100), 0),
    "dynamic_empty": lambda f: reduction(f, "max", (Dynamic(0), 100), 0),
    "layer_norm": lambda f: norm(f, (100, 1001), "bf16", centre=True, statistics=True),
    "long_norm": lambda f: norm(f, (3, 50001), centre=True, statistics=True),
    "long_softmax": lambda f: softmax(f, (2, 70000)),
    "one_slot_softmax": lambda f: softmax(f, (9, 16384)),
    "column_softmax": lambda f: softmax(f, (300, 70), dim=0),
    "tall_softmax": lambda f: softmax(f, (9001, 20), dim=0),
    "middle_softmax": lambda f: softmax(f, (5, 21, 45), dim=1),
    "short_rows": lambda f: reduction(f, "add", (9000, 5), 1),
    "row_min": lambda f: reduction(f, "min", (7, 11, 4099), 2, element="f16"),
    "column_max": lambda f: reduction(f, "max", (1001, 333), 0, element="bf16"),
    "total": lambda f: reduction(f, "add", (300, 301), 0, 1, values=(0, 1)),
    "outer_axes": lambda f: reduction(f, "add", (7, 30, 50), 0, 2),
    "integer_sum": lambda f: reduction(f, "add", (50, 1001), 1, element="i32", values=WHOLE_RANGE),
    "integer_max": lambda f: reduction(f, "max", (900, 5), 1, element="i32", values=WHOLE_RANGE),
    "integer_total": lambda f: reduction(f, "min", (70001,), 0, element="i32", values=WHOLE_RANGE),
    "integer_columns": lambda f: reduction(f, "add", (501, 70), 0, element="i32"),
    "given_start": lambda f: f.reduce("add", f.input((40, 90)), 1, init=f.input((40, 1))),
    "given_long": lambda f: f.reduce("max", f.input((9000, 24)), 0, init=f.input((1, 24))),
    "group_norm": group_norm,
    "batch_norm": lambda f: batch_norm(f, (6, 20, 9, 9)),
    "large_batch_norm": lambda f: batch_norm(f, (5, 2, 150, 150)),
    "gated": gated,
    "two_widths": lambda f: f.map(
        "arith.mulf", f.reduce("max", f.input((300, 500)), 1), f.input((300, 70))
    ),
    "row_moments": lambda f: moments(f, (3, 60000), 1),
    "column_moments": lambda f: moments(f, (5000, 40), 0),
    "margins": lambda f: margins(f, (500, 200)),
    "normalize_all": lambda f: normalize_all(f, (100, 1000)),
    "unchanged": unchanged,
    "twice": lambda f: (binary(f, "arith.addf", (300, 500), (500,)),) * 2,
    "long_twice": lambda f: (softmax(f, (2, 60000)),) * 2,
    "masked_rows": masked_rows,
    "squares": squares,
    "much_read": much_read,
    "many_norms": many_norms,
    "many_moments": many_moments,
}

if __name__ == "__main__":
    check(make(TABLE))
