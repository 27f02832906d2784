"""Functions of the kinds that models are made of, each of which fills in a Function."""

from linalg_builder import Function


def norm(f, shape, element="f32", centre=False, statistics=False):
    """RMSNorm, or LayerNorm if `centre`."""
    x = f.cast(f.input(shape, element), "f32")

    def mean(value):
        return f.map("arith.divf", f.reduce("add", value, -1), shape[-1])

    if centre:
        x = f.map("arith.subf", x, mean(x))
    scale = f.map("math.rsqrt", f.map("arith.addf", mean(f.map("arith.mulf", x, x)), 1e-5))
    y = f.map(
        "arith.mulf", f.cast(f.map("arith.mulf", x, scale), element), f.input(shape[-1:], element)
    )
    if centre:
        y = f.map("arith.addf", y, f.input(shape[-1:], element))
    return (y, scale) if statistics else y


def softmax(f, shape, element="f32", dim=-1):
    return f.softmax(f.input(shape, element), dim)


def binary(f, op, left, right, element="f32"):
    return f.map(op, f.input(left, element), f.input(right, element))


def reduction(f, kind, shape, *dims, element="f32", values=None):
    return f.reduce(kind, f.input(shape, element, values), *dims, keep=False)


def bias_gelu(f, shape):
    x = binary(f, "arith.addf", shape, shape[-1:])
    erf = f.map("math.erf", f.map("arith.divf", x, 2**0.5))
    return f.map("arith.mulf", x, f.map("arith.mulf", f.map("arith.addf", erf, 1), 0.5))


def relu(f, x, order="ugt"):
    return f.map("arith.select", f.map(f"arith.cmpf {order},", x, 0), x, 0)


def matmul(f, formula, left, right, element="f16", to="f32", bias=None, activation=None):
    y = f.contract(formula, f.input(left, element), f.input(right, element))
    if bias:
        y = f.map("arith.addf", y, f.cast(f.input(y.shape[-1:], bias), "f32"))
    return f.cast(relu(f, y, activation) if activation else y, to)


def make(table):
    """Builds each entry of a table from names to functions of a Function."""
    functions = []
    for name, build in table.items():
        function = Function(name)
        results = build(function)
        functions.append(function.returns(*(results if isinstance(results, tuple) else [results])))
    return functions
