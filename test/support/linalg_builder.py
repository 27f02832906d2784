"""Writes functions in linalg on tensors, with NumPy's rules of broadcasting."""

import re
from dataclasses import dataclass


class Dynamic(int):
    """A size that the function does not know."""


@dataclass
class Tensor:
    name: str
    shape: tuple
    element: str

    @property
    def type(self):
        sizes = ("?" if isinstance(size, Dynamic) else str(size) for size in self.shape)
        return f"tensor<{'x'.join([*sizes, self.element])}>"


IDENTITIES = {
    "add": {"f": "0.0", "i": "0"},
    "max": {"f16": "0xFC00", "bf16": "0xFF80", "f32": "0xFF800000", "i": "-2147483648"},
    "min": {"f16": "0x7C00", "bf16": "0x7F80", "f32": "0x7F800000", "i": "2147483647"},
}
COMBINERS = {"add": ("addf", "addi"), "max": ("maximumf", "maxsi"), "min": ("minimumf", "minsi")}
CASTS = (
    "arith.ext",
    "arith.trunc",
    "arith.sitofp",
    "arith.uitofp",
    "arith.fptosi",
    "arith.bitcast",
)


def write_map(rank, results):
    loops = ", ".join(f"d{loop}" for loop in range(rank))
    return f"affine_map<({loops}) -> ({', '.join(results)})>"


class Function:
    def __init__(self, name, cores=8):
        self.name, self.cores = name, cores
        self.arguments, self.ranges, self.results, self.lines = [], [], [], []
        self.sizes = {}

    def add(self, text, shape=(), element=""):
        """Appends an op with one result; TYPE stands for the type of that."""
        result = Tensor(f"%v{len(self.lines)}", tuple(shape), element)
        self.lines.append(f"{result.name} = {text.replace('TYPE', result.type)}")
        return result

    def input(self, shape, element="f32", values=None):
        argument = Tensor(f"%a{len(self.arguments)}", tuple(shape), element)
        self.arguments.append(argument)
        self.ranges.append(values or ((-100, 100) if element == "i32" else (-2, 2)))
        for dim, size in enumerate(shape):
            if isinstance(size, Dynamic) and size not in self.sizes:
                position = self.constant(dim, "index")
                query = f"tensor.dim {argument.name}, {position} : {argument.type}"
                self.sizes[size] = self.add(query).name
        return argument

    def constant(self, value, element):
        if not isinstance(value, str):
            value = int(value) if element[0] == "i" else f"{value:.9e}"
        return self.add(f"arith.constant {value} : {element}").name

    def empty(self, shape, element):
        sizes = ", ".join(self.sizes[size] for size in shape if isinstance(size, Dynamic))
        return self.add(f"tensor.empty({sizes}) : TYPE", shape, element)

    def named(self, op, inputs, init, before="", after="-> TYPE"):
        names, types = (", ".join(getattr(x, key) for x in inputs) for key in ("name", "type"))
        operands = f"ins({names} : {types}) outs({init.name} : TYPE)"
        return self.add(f"linalg.{op} {before} {operands} {after}", init.shape, init.element)

    def fill(self, value, shape, element="f32"):
        scalar, init = self.constant(value, element), self.empty(shape, element)
        text = f"linalg.fill ins({scalar} : {element}) outs({init.name} : TYPE) -> TYPE"
        return self.add(text, shape, element)

    def generic(self, inputs, init, maps, iterators, body):
        """The body reads %x0, %x1 ... and %out, and yields %r."""
        arguments = "".join(f"%x{n}: {x.element}, " for n, x in enumerate(inputs))
        maps = ", ".join(write_map(len(iterators), results) for results in maps)
        iterators = ", ".join(f'"{kind}"' for kind in iterators)
        return self.named(
            "generic",
            inputs,
            init,
            f"{{indexing_maps = [{maps}], iterator_types = [{iterators}]}}",
            f"{{\n  ^bb0({arguments}%out: {init.element}):\n    {body}\n"
            f"    linalg.yield %r : {init.element}\n  }} -> TYPE",
        )

    def map(self, op, *operands, to=None):
        """One scalar op, as in "arith.addf" or "arith.cmpf olt,", on tensors and numbers."""
        inputs = [x for x in operands if isinstance(x, Tensor)]
        element = inputs[-1].element
        rank = max(len(x.shape) for x in inputs)
        shapes = [(1,) * (rank - len(x.shape)) + x.shape for x in inputs]
        shape = [max(sizes) for sizes in zip(*shapes, strict=True)]
        maps = [
            [
                f"d{dim}" if own[dim] == shape[dim] else "0"
                for dim in range(rank - len(x.shape), rank)
            ]
            for x, own in zip(inputs, shapes, strict=True)
        ]
        positions = iter(range(len(inputs)))
        names = [
            f"%x{next(positions)}" if isinstance(x, Tensor) else self.constant(x, element)
            for x in operands
        ]
        body = f"%r = {op} {', '.join(names)} : {element}"
        body += f" to {to}" if op.startswith(CASTS) else ""
        init = self.empty(shape, "i1" if op.startswith("arith.cmp") else to or element)
        maps.append([f"d{dim}" for dim in range(rank)])
        return self.generic(inputs, init, maps, ["parallel"] * rank, body)

    def cast(self, x, to):
        if x.element == to:
            return x
        if "i32" in (x.element, to):
            return self.map("arith.fptosi" if to == "i32" else "arith.sitofp", x, to=to)
        if x.element[-2:] == to[-2:]:
            return self.cast(self.cast(x, "f32"), to)
        return self.map("arith.extf" if x.element[-2:] < to[-2:] else "arith.truncf", x, to=to)

    def reduce(self, kind, x, *dims, keep=True, init=None):
        """`kind` is "add", "max" or "min"."""
        loops = range(len(x.shape))
        dims = [dim % len(loops) for dim in dims]
        kept = [dim for dim in loops if keep or dim not in dims]
        identities = IDENTITIES[kind]
        identity = identities.get(x.element) or identities["i" if x.element == "i32" else "f"]
        shape = [1 if dim in dims else x.shape[dim] for dim in kept]
        return self.generic(
            [x],
            init or self.fill(identity, shape, x.element),
            [[f"d{dim}" for dim in loops], ["0" if dim in dims else f"d{dim}" for dim in kept]],
            ["reduction" if dim in dims else "parallel" for dim in loops],
            f"%r = arith.{COMBINERS[kind][x.element == 'i32']} %x0, %out : {x.element}",
        )

    def softmax(self, x, dim=-1):
        init = self.empty(x.shape, x.element)
        return self.named("softmax", [x], init, f"dimension({dim % len(x.shape)})")

    def transpose(self, x, *order):
        init = self.empty([x.shape[dim] for dim in order], x.element)
        return self.named("transpose", [x], init, after=f"permutation = {list(order)}")

    def collapse(self, x, groups, shape):
        return self.add(
            f"tensor.collapse_shape {x.name} {groups} : {x.type} into TYPE", shape, x.element
        )

    def expand(self, x, groups, shape):
        sizes = ", ".join(self.sizes[s] if isinstance(s, Dynamic) else str(s) for s in shape)
        text = f"tensor.expand_shape {x.name} {groups} output_shape [{sizes}] : {x.type} into TYPE"
        return self.add(text, shape, x.element)

    def slice(self, x, offsets, shape):
        where = f"{list(offsets)} {list(shape)} {[1] * len(shape)}"
        return self.add(
            f"tensor.extract_slice {x.name}{where} : {x.type} to TYPE", shape, x.element
        )

    def contract(self, formula, a, b, to="f32", init=None):
        """`formula` is as for einsum, with all three parts given."""
        parts = re.split(",|->", formula)
        sizes = dict(zip(parts[0] + parts[1], a.shape + b.shape, strict=True))
        loops = list(dict.fromkeys(parts[2] + parts[0]))
        maps = (write_map(len(loops), [f"d{loops.index(c)}" for c in part]) for part in parts)
        init = init or self.fill(0, [sizes[c] for c in parts[2]], to)
        return self.named("contract", [a, b], init, f"indexing_maps = [{', '.join(maps)}]")

    def returns(self, *results):
        self.results = results
        return self

    def __str__(self):
        arguments = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        names, types = (
            ", ".join(getattr(x, key) for x in self.results) for key in ("name", "type")
        )
        body = "".join(f"  {line}\n" for line in [*self.lines, f"return {names} : {types}"])
        return f"func.func @{self.name}({arguments}) -> ({types}) {{\n{body}}}\n"
