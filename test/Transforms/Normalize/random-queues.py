"""Random nests of guarded pushes and pops compute the same after scheduling.

The arguments are the number of kernels and the seed.
"""

# RUN: %python %s 40 0

import itertools
import operator
import random
import sys
from pathlib import Path

from batch import opt

HERE = Path(__file__).parent
# The values of `n` that the script tries.
TRIP_COUNTS = [0, 1, 6, 9]
PREDICATES = {
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
    "ne": operator.ne,
    "eq": operator.eq,
}


def make_block(rng, depth):
    """Statements: "push", "pop", ("for", start, stop, step, body) or ("if", guard, then, else)."""
    block = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.random()
        if kind < 0.6 - 0.2 * depth and depth < 2:
            bounds = rng.choice([0, 0, 1, 2]), rng.choice(["n", "n", 3]), rng.choice([1, 1, 2])
            block.append(("for", *bounds, make_block(rng, depth + 1)))
        elif kind < 0.7 and depth in (1, 2):
            guard = rng.randint(0, 2), rng.choice(list(PREDICATES)), rng.choice(["n", "n", 0, 1, 2])
            sides = [make_block(rng, 3), make_block(rng, 3) if rng.random() < 0.2 else []]
            block.append(("if", guard, *sides[:: rng.choice([1, 1, 1, -1])]))
        else:
            block.append(rng.choice(["push", "pop"]))
    return block


def run(block, n, i=0):
    """The change in the queue's length at each call."""
    for statement in block:
        match statement:
            case ("for", start, stop, step, body):
                for j in range(start, n if stop == "n" else stop, step):
                    yield from run(body, n, j)
            case ("if", (shift, predicate, limit), then, otherwise):
                holds = PREDICATES[predicate](i + shift, n if limit == "n" else limit)
                yield from run(then if holds else otherwise, n, i)
            case _:
                yield 1 if statement == "push" else -1


def render(block, names, i="%c0"):
    def value(operand):
        return "%n" if operand == "n" else f"%c{operand}"

    for statement in block:
        number = next(names)
        name = f"%v{number}"
        match statement:
            case ("for", start, stop, step, body):
                yield f"scf.for {name} = %c{start} to {value(stop)} step %c{step} : i32 {{"
                yield from render(body, names, name)
                yield "}"
            case ("if", (shift, predicate, limit), then, otherwise):
                yield f"{name}.sum = arith.addi {i}, %c{shift} : i32"
                yield f"{name} = arith.cmpi {predicate}, {name}.sum, {value(limit)} : i32"
                yield f"scf.if {name} {{"
                yield from render(then, names, i)
                yield "} else {"
                yield from render(otherwise, names, i)
                yield "}"
            case _:
                pointer = "%xp" if statement == "push" else "%yp"
                yield f"{name}.first = arith.constant {10 * number} : i32"
                yield f"{name} = arith.addi {i}, {name}.first : i32"
                yield f"func.call @{statement}(%q, {pointer}, {name}) : (!queue, !ptr, i32) -> ()"


def make_kernel(rng, name):
    """A kernel that never pops an empty queue, with just enough buffers."""
    while True:
        block = make_block(rng, 0)
        lengths = [list(itertools.accumulate(run(block, n), initial=0)) for n in TRIP_COUNTS]
        buffers = max(map(max, lengths))
        pops = sum(change < 0 for change in run(block, TRIP_COUNTS[-1]))
        if min(map(min, lengths)) == 0 and 2 <= buffers <= 4 and pops > 3:
            break
    constants = [f"%c{value} = arith.constant {value} : i32" for value in (0, 1, 2, 3, 4, 256)]
    return "\n".join(
        [
            f"func.func @{name}(%xp: !ptr, %yp: !ptr, %n: i32) attributes {{ascendc.global}} {{",
            *constants,
            "%pipe = ascendc.pipe",
            "%q = ascendc.queue : !queue",
            f"ascendc.pipe.init_queue %pipe, %q, %c{buffers}, %c256 : !queue, i32, i32",
            *render(block, itertools.count()),
            "return\n}",
        ]
    )


count, seed = map(int, sys.argv[1:])
generator = random.Random(seed)
helpers = (HERE / "queues.mlir").read_text().split("// END OF HELPERS")[0]
for index in range(0, count, 10):
    kernels = "\n".join(make_kernel(generator, f"k{index + offset}") for offset in range(10))
    script = HERE.parent / "Inputs" / "there-and-back.mlir"
    result = opt(helpers + kernels, f"--schedule={script}", check=False)
    assert result.returncode == 0, f"{helpers}{kernels}\n{result.stderr.decode()}"
