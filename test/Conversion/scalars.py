# RUN: %python %s
"""Every supported scalar op, against the CPU."""

from cases import transform
from linalg_oracle import check
from linalg_programs import make

SHAPE = (300,)


def unary(f, ops, element, values=None):
    x = f.input(SHAPE, element, values)
    return tuple(f.map(op, x) for op in ops)


def binary(f, ops, element, constant):
    x, y = f.input(SHAPE, element), f.input(SHAPE, element)
    return tuple(f.map(op, *pair) for op in ops for pair in ((x, y), (x, constant), (constant, y)))


def awkward(f, element):
    """Few distinct values, so that some are equal, and among the floats NaN."""
    if element == "i32":
        return f.input(SHAPE, element, (-3, 3))
    return f.map("math.sqrt", f.map("math.floor", f.input(SHAPE, element, (-1, 3))))


def compare(f, op, orders, element):
    x, y = awkward(f, element), awkward(f, element)
    masks = [f.map(f"{op} {order},", *pair) for order in orders for pair in ((x, y), (1, y))]
    masks += [f.map(f"arith.{logic}", masks[0], masks[4]) for logic in ("andi", "ori", "xori")]
    return tuple(f.map("arith.extui", mask, to="i32") for mask in masks)


def choose(f, element):
    x, y = awkward(f, element), awkward(f, element)
    results = [f.map(op, x, other) for op in ("arith.maxnumf", "arith.minnumf") for other in (y, 1)]
    for order in ("ugt", "ogt", "ult", "olt"):
        mask = f.map(f"arith.cmpf {order},", x, 1)
        results += [f.map("arith.select", mask, x, 1), f.map("arith.select", mask, 1, x)]
    return tuple(results)


def casts(f):
    inputs = [f.input(SHAPE, element, (-200, 200)) for element in ("f16", "bf16", "f32", "i32")]
    bits = f.map("arith.bitcast", inputs[2], to="i32")
    return bits, *(f.cast(x, y.element) for x in inputs for y in inputs if x is not y)


def signed_zeros(f, element):
    """The chip rounds to +0 from either side. A reciprocal shows the sign."""
    x = f.input(SHAPE, element, (-1.5, 1.5))
    operands = (x, f.map("arith.mulf", x, 0))
    return tuple(f.map("arith.divf", 1, f.map(op, y)) for op in ROUNDING for y in operands)


def powers(f):
    x, size = f.input(SHAPE), f.input(SHAPE, values=(0.5, 3))
    whole = f.map("math.round", f.input(SHAPE, values=(-1, 4)))
    pairs = [(x, 2), (x, 5), (size, -3), (size, 0.5), (size, -0.5), (size, 1.7), (2, x), (size, x)]
    return tuple(f.map("math.powf", *pair) for pair in [*pairs, (x, whole)])


def shifts(f):
    x = f.input(SHAPE, "i32", (-(2**31), 2**31 - 1))
    return f.map("math.absi", x), *(f.map(f"arith.{op}", x, 5) for op in ("shli", "shrsi", "shrui"))


def names(dialect, text):
    return [f"{dialect}.{name}" for name in text.split()]


ANYWHERE = ["arith.negf", *names("math", "absf exp exp2 expm1 erf tanh sinh cosh sin cos atan")]
ROUNDING = names("math", "floor ceil round roundeven trunc")
POSITIVE = names("math", "log log2 log10 log1p sqrt rsqrt tan")
FLOATS = [*names("arith", "addf subf mulf divf maximumf minimumf"), "math.copysign"]
INTEGERS = names("arith", "addi subi muli maxsi minsi andi ori xori")
ORDERS = [
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
]

TABLE = {
    "casts": casts,
    "powers": powers,
    "shifts": shifts,
    "saturating": lambda f: unary(f, names("math", "erf tanh"), "f32", (-100, 100)),
    "integers": lambda f: binary(f, INTEGERS, "i32", 7),
    "compare_i32": lambda f: compare(
        f, "arith.cmpi", ["slt", "sle", "sgt", "sge", "eq", "ne"], "i32"
    ),
}
for e in ("f32", "f16", "bf16"):
    TABLE |= {
        f"anywhere_{e}": lambda f, e=e: unary(f, ANYWHERE + ROUNDING, e, (-4, 4)),
        f"zeros_{e}": lambda f, e=e: signed_zeros(f, e),
        f"positive_{e}": lambda f, e=e: unary(f, POSITIVE, e, (0.01, 1.4)),
        f"binary_{e}": lambda f, e=e: binary(f, FLOATS, e, -1.5),
        f"compare_{e}": lambda f, e=e: compare(f, "arith.cmpf", ORDERS, e),
        f"choose_{e}": lambda f, e=e: choose(f, e),
    }

if __name__ == "__main__":
    check(make(TABLE), lambda f: transform(str(f), "--ascend-from-linalg=cores=2"))
