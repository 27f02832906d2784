# RUN: %python %s 0 30
# RUN: %python %s 218 1
"""Random chains of elementwise ops and reductions, against upstream's CPU lowering.

The arguments are the first seed and the number of seeds.
"""

import math
import random
import sys

from linalg_builder import Dynamic, Function
from linalg_oracle import check

SIZES = [1, 2, 3, 7, 8, 16, 17, 33, 64, 100, 126, 128, 255, 300, 1000, 1024, 4100, 30001]
MAX_ELEMENTS = 130_000


class Chain:
    """Keeps values small, and compares only those that both sides compute exactly."""

    def __init__(self, seed, sums="f32"):
        self.sums = sums
        self.random = random.Random(seed)
        self.f = Function(f"chain{seed}", self.random.choice([1, 2, 3, 8, 20, 48]))
        self.shape = [MAX_ELEMENTS + 1]
        while math.prod(self.shape) > MAX_ELEMENTS:
            self.shape = self.random.choices(SIZES, k=self.random.choice([1, 2, 2, 2, 3, 3, 4]))
        if self.shape[0] > 1 and self.random.random() < 0.25:
            self.shape[0] = Dynamic(self.shape[0])
        self.element = self.random.choice(["f32", "f32", "f32", "f16", "bf16", "i32"])
        self.inputs = [self.f.input(self.shape, self.element)]
        self.values = list(self.inputs)
        dims = range(len(self.shape))
        self.reduced = self.random.sample(dims, self.random.choice([1, 1, 1, min(2, len(dims))]))

    def new_input(self):
        shape = [self.random.choice([size, size, 1]) for size in self.shape]
        self.inputs.append(
            self.f.input(shape[self.random.randint(0, len(shape)) // 2 :], self.element)
        )
        return self.inputs[-1]

    def operand(self):
        return self.random.choice([self.new_input, lambda: self.random.choice(self.values)])()

    def binary(self, x):
        integers = self.element == "i32"
        op = self.random.choice(
            ["addi", "subi", "muli", "maxsi", "minsi", "xori"]
            if integers
            else ["addf", "subf", "mulf", "maximumf", "minimumf"]
        )
        pair = [
            x,
            self.operand() if self.random.random() < 0.75 else self.random.choice([-2, 1, 3]),
        ]
        self.random.shuffle(pair)
        return self.f.map(f"arith.{op}", *pair)

    def unary(self, x):
        f = self.f
        if self.element == "i32":
            return f.map("arith.shrsi", x, 3)
        positive = f.map("arith.addf", f.map("math.absf", x), 1)
        return self.random.choice(
            [
                lambda: f.map("math.tanh", x),
                lambda: f.map("math.erf", x),
                lambda: f.map("math.exp", f.map("arith.negf", positive)),
                lambda: f.map("math.log", positive),
                lambda: f.map("math.rsqrt", positive),
                lambda: f.map("arith.divf", self.operand(), positive),
            ]
        )()

    def select(self, x):
        test = "arith.cmpi slt," if self.element == "i32" else "arith.cmpf ugt,"
        mask = self.f.map(test, self.random.choice(self.inputs), self.new_input())
        return self.f.map("arith.select", mask, self.random.choice([self.operand(), 1]), x)

    def reduce(self, x):
        f = self.f
        kind = self.random.choice(["add", "max", "min"])
        if kind != "add" or self.element == "i32":
            return f.reduce(kind, x, *self.reduced)
        # The CPU would add one by one in 16 bits, and a sum near zero has no correct digits.
        total = f.reduce(kind, f.map("math.absf", f.cast(x, self.sums)), *self.reduced)
        count = math.prod(x.shape[dim] for dim in self.reduced)
        return f.cast(f.map("arith.divf", f.cast(total, "f32"), count), self.element)

    def build(self):
        steps = [self.binary] * 4 + [self.unary, self.select, self.reduce, self.reduce]
        for _ in range(self.random.randint(2, 9)):
            self.values.append(self.random.choice(steps)(self.values[-1]))
        others = self.random.sample(
            self.values[1:-1], min(len(self.values) - 2, self.random.choice([0, 0, 1, 2]))
        )
        return self.f.returns(self.values[-1], *others)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    seeds = range(first, first + count)
    # The CPU adds one by one, which in f32 leaves a long sum with fewer than four digits.
    precise = [Chain(seed, sums="f64").build() for seed in seeds]
    check([Chain(seed).build() for seed in seeds], references=precise)
