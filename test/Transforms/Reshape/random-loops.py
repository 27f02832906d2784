# RUN: %python %s
"""Random loops over strided and overlapping views keep their results under every step.

Usage: random-loops.py [KERNELS [SEED]]
"""

import random
import re
import sys

from reshape import EXACT_SETS, make_script, on_loops, patterns, schedule

ARENA = 6144  # Elements in each long-lived buffer: enough for any view below.
LAUNCHES = [f"{{scalars = [{low}, {high}]}}" for low, high in [(0, 7), (1, 8), (3, 4), (5, 2)]]


class Kernel:
    """Reads only what it has written, and never overlaps one op's operands in part."""

    def __init__(self, name, rng):
        self.name, self.rng, self.lines = name, rng, []
        self.element = rng.choice(["f32", "f16"])
        self.size = 4 if self.element == "f32" else 2
        self.ub = f"!ascendc.local_tensor<*x{self.element}>"
        self.gm = f"!ascendc.global_tensor<*x{self.element}>"
        self.pointer = f"memref<?x{self.element}, 22>"
        self.count = rng.choice([16, 32, 64, 80, 128, 160, 1, 40, 126])
        self.pitch = -(-self.count // 16) * 16
        self.x, self.y, z = (self.bind(name) for name in "xyz")
        self.arenas = [self.buffer(ARENA) for _ in range(3)]
        for index, arena in enumerate(self.arenas):
            self.copy(arena, self.view(self.x, index * ARENA), ARENA)
        self.temporaries = []
        bounds = self.choose_bounds()
        for _ in range(rng.randint(1, 3)):
            self.loop(bounds if rng.random() < 0.8 else self.choose_bounds())
        for index, arena in enumerate(self.arenas):
            if rng.random() < 0.9:
                self.copy(self.view(z, index * ARENA), arena, ARENA)

    def define(self, text, type_):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name, type_

    def value(self, operand):
        if isinstance(operand, tuple):
            return operand
        type_ = "i32" if isinstance(operand, int) else self.element
        return self.define(f"arith.constant {operand} : {type_}", type_)

    def op(self, name, *operands, result="", attributes=""):
        names, types = zip(*map(self.value, operands), strict=True)
        text = f'"{name}"({", ".join(names)}) {{{attributes}}} : ({", ".join(types)}) -> ({result})'
        return self.define(text, result) if result else self.lines.append(text)

    def arith(self, name, a, b):
        return self.op(f"arith.{name}", a, b, result=self.value(a)[1])

    def bind(self, name):
        tensor = self.define(f"ascendc.global_tensor : {self.gm}", self.gm)
        self.op("ascendc.global_tensor.set_global_buffer", tensor, (f"%{name}", self.pointer))
        return tensor

    def buffer(self, elements):
        text = f"ascend.buffer veccalc bytes {elements * self.size} : {self.ub}"
        return self.define(text, self.ub)

    def view(self, tensor, index):
        kind = "local" if tensor[1] == self.ub else "global"
        return self.op(f"ascendc.{kind}_tensor.subindex", tensor, index, result=tensor[1])

    def copy(self, dst, src, count):
        if isinstance(count, int) and count % 16 == 0:
            return self.op("ascendc.data_copy_l2", dst, src, count)
        size = self.arith("muli", count, self.size)
        rows = self.op(
            "ascendc.construct", 1, size, 0, 0, 0, result="!ascendc.data_copy_ext_params"
        )
        if dst[1] == self.gm:
            return self.op("ascendc.data_copy_pad_l2_ext", dst, src, rows)
        pad = f"!ascendc.data_copy_pad_ext_params<{self.element}>"
        false = self.define("arith.constant false", "i1")
        pad = self.op("ascendc.construct", false, 0, 0, 0.0, result=pad)
        return self.op("ascendc.data_copy_pad_l0_ext", dst, src, rows, pad)

    def choose_bounds(self):
        step = self.rng.choice([1, 1, 2])
        if self.rng.random() < 0.4:
            return ("%low", "i32"), ("%high", "i32"), step
        return self.rng.choice([0, 1]), self.rng.choice([0, 4, 6, 7, 8]), step

    def loop(self, bounds):
        rng = self.rng
        if rng.random() < 0.5:
            self.temporaries.append(self.buffer(self.pitch * rng.choice([1, 2])))
        low, high, step = (self.value(bound)[0] for bound in bounds)
        index = f"%i{len(self.lines)}", "i32"
        self.lines.append(f"scf.for {index[0]} = {low} to {high} step {step} : i32 {{")
        count = self.count
        if rng.random() < 0.15:
            left = self.arith("subi", 7 * count + 1, self.arith("muli", index, count))
            count = self.arith("minsi", left, count)
        fresh = [self.buffer(self.pitch) for _ in range(rng.randint(0, 3))]
        self.unwritten, self.written = self.temporaries + fresh, []
        kinds = rng.choice(["v", "v", "l", "s", "lvvs", "lvvs", "lvs", "lvvsr"])
        for _ in range(rng.randint(1, 6)):
            self.instruction(rng.choice(kinds), index, count)
        if self.written and "s" in kinds:
            self.copy(self.place(self.y, index), self.written[-1], count)
        elif self.written:
            dst = self.place(self.arenas[2], index)
            self.op("ascendc.abs_l2", dst, self.written[-1], count)
        self.lines.append("}")

    def place(self, tensor, index):
        """Places are whole tiles, so two of them coincide or are apart."""
        stride, offset = self.rng.choice([0, 1, 1, 1, 2, 4]), self.rng.choice([0, 0, 0, 1, 2])
        start = self.arith("muli", index, stride * self.pitch)
        return self.view(tensor, self.arith("addi", start, offset * self.pitch))

    def source(self, index):
        if self.written and self.rng.random() < 0.6:
            return self.rng.choice(self.written[-2:])
        return self.place(self.rng.choice(self.arenas), index)

    def destination(self, index):
        if self.unwritten and self.rng.random() < 0.7:
            self.written.append(self.unwritten.pop())
            return self.written[-1]
        return self.source(index)

    def instruction(self, kind, index, count):
        rng = self.rng
        a, b = self.source(index), self.source(index)
        if kind == "l":
            self.copy(
                self.destination(index), self.place(rng.choice([self.x, self.y]), index), count
            )
        elif kind == "s":
            self.copy(self.place(self.y, index), a, count)
        elif kind == "r":
            top, work = self.buffer(16), self.buffer(256)
            self.op(
                "ascendc.reduce_max_l2",
                top,
                a,
                work,
                count,
                self.define("arith.constant false", "i1"),
            )
            top = self.op("ascendc.local_tensor.get_value", top, 0, result=self.element)
            self.op(
                "ascendc.mins_l2", self.destination(index), b, top, count, attributes="isSetMask"
            )
        elif (
            name := rng.choice(["add", "sub", "max", "muls", "axpy", "duplicate"])
        ) == "duplicate":
            self.op("ascendc.duplicate_l2", self.destination(index), 0.25, count)
        elif name in ("muls", "axpy"):
            dst = b if name == "axpy" else self.destination(index)
            self.op(f"ascendc.{name}_l2", dst, a, -0.5, count, attributes="isSetMask")
        else:
            self.op(f"ascendc.{name}_l2", self.destination(index), a, b, count)

    def __str__(self):
        pointers = ", ".join(f"%{name}: {self.pointer}" for name in "xyz")
        return "\n".join(
            [
                f"func.func @{self.name}({pointers}, %low: i32, %high: i32)",
                'attributes {ascendc.global, ascend.stage = "sequential"} {',
                *self.lines,
                "return }",
            ]
        )


def apply(module, steps, launches=()):
    """The kernels after `steps`, with their scalar code tidied."""
    script = make_script(steps, launches, normalize=False)
    return schedule(module, script, "--canonicalize", "--cse")


def get_instructions(module):
    kept = r"ascendc\.\w+_l\d\w*|ascend\.buffer \w+ bytes \d+|scf\.for"
    return [re.findall(kept, kernel) for kernel in module.split("func.func")]


def main(kernels=40, seed=0):
    rng = random.Random(seed)
    module = "\n".join(str(Kernel(f"k{number}", rng)) for number in range(kernels))
    steps = {
        "coarsen by 2": on_loops("coarsen", "by 2"),
        "coarsen by 3": on_loops("coarsen", "by 3"),
        "split": on_loops("split", "by 3"),
        "hoist": on_loops("hoist"),
        "fuse": on_loops("fuse"),
        "peel": on_loops("peel", "iterations 2"),
        "peel back": on_loops("peel", "iterations 3 back"),
    }
    unrolled = apply(module, on_loops("unroll", "by 3"))
    trials = [(name, module, step) for name, step in steps.items()]
    for name in EXACT_SETS:
        within_block = name in ("merge_adjacent", "forward_stores", "share_scratch")
        trials.append((name, unrolled if within_block else module, patterns(name)))
    everything = [*steps.values(), *map(patterns, EXACT_SETS), patterns(*EXACT_SETS)]
    trials += [("a sequence", module, "".join(rng.sample(everything, 5))) for _ in range(3)]

    tidied = {text: get_instructions(apply(text, "")) for text in (module, unrolled)}
    for name, before, step in trials:
        print(name, end=": ", flush=True)
        after = get_instructions(apply(before, step, LAUNCHES))
        changed = sum(a != b for a, b in zip(tidied[before], after, strict=True))
        print(changed, "of", kernels, "kernels changed")
        assert changed


main(*map(int, sys.argv[1:]))
