"""Random sequential kernels for a vector core. None reads undefined bytes.

Some launch reaches every statement, and repeats every loop that has run-time bounds.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field

from fuzzing.builder import INTEGERS, LAUNCHES, Builder, Value

PART = 64  # A tile is written and read in parts of this many elements.
MEMORY = 180_000


@dataclass(frozen=True)
class Tile:
    tensor: Value
    parts: int
    bytes: int


@dataclass
class Scope:
    """What a statement may use."""

    # The values of the arguments and counters, each time that a launch gets here.
    points: list
    tiles: list = field(default_factory=list)
    defined: set = field(default_factory=set)
    counters: list = field(default_factory=list)
    bounds: list = field(default_factory=list)
    floats: list = field(default_factory=list)
    loaded: list = field(default_factory=list)

    def copy(self):
        return Scope(*(type(part)(part) for part in vars(self).values()))


class VectorKernel(Builder):
    def __init__(self, random):
        super().__init__(dict.fromkeys(["x", "w", "y", "h"], "f32") | {"rows": "i32"})
        self.random = random
        self.scope = Scope([dict(zip(INTEGERS, launch, strict=True)) for launch in LAUNCHES])
        # Tiles that are declared much larger than they are used make the planner reuse bytes.
        self.padding = random.choice([0, 0, 0, 2048, 6144])
        self.statements = random.choice([4, 8, 12, 20, 28])
        while self.statements > 0:
            self.statement()
        for tile in self.scope.tiles[-2:]:
            if (tile, 0) in self.scope.defined:
                self.store((tile, 0, 1))

    def chance(self, probability):
        return self.random.random() < probability

    # Scalars

    def counter(self):
        return self.random.choice(self.scope.counters or [self.n, self.m])

    def remainder(self, modulus):
        turn = self.arith("addi", self.counter(), self.random.randrange(3))
        return self.arith("remsi", turn, modulus)

    def scalar(self):
        if self.scope.floats and self.chance(0.6):
            return self.random.choice(self.scope.floats)
        return self.random.choice([0.5, -1.0, 2.0, 0.25])

    def condition(self):
        kind = self.random.randrange(1, 6)
        if kind == 1 and self.scope.bounds:
            counter, upper = self.random.choice(self.scope.bounds)
            return self.arith("cmpi slt", self.arith("addi", counter, 1), upper)
        if kind == 2:
            return self.arith("cmpi eq", self.remainder(self.random.choice([2, 3])), 0)
        if kind == 3:
            return self.arith("cmpi eq", self.counter(), self.random.randrange(2))
        subject = self.random.choice([self.n, self.m, self.counter()])
        return self.arith("cmpi sgt", subject, self.random.randrange(3))

    def is_above(self, value):
        return self.arith("cmpf ogt", value, -0.125)

    def count_of(self, parts):
        """Perhaps fewer elements than the parts have, and whether it is all of them."""
        if self.chance(0.9):
            return parts * PART, True
        if self.chance(0.5):
            return self.linear(8, [(self.remainder(parts * PART // 8), 8)]), False
        return self.arith("minsi", self.linear(8, [(self.n, 24)]), parts * PART), False

    # Tensors

    def new_tile(self, parts):
        elements = parts * PART + self.padding
        if sum(tile.bytes for tile in self.scope.tiles) + 4 * elements > MEMORY - 30_000:
            elements = parts * PART
        self.scope.tiles.append(Tile(self.automatic(elements), parts, 4 * elements))
        return self.scope.tiles[-1]

    def spans(self, parts):
        return [
            (tile, first, parts)
            for tile in self.scope.tiles
            for first in range(tile.parts - parts + 1)
        ]

    def is_defined(self, span):
        tile, first, parts = span
        return all((tile, first + part) in self.scope.defined for part in range(parts))

    def source(self, parts=None):
        """A span of defined parts: (tile, first part, number of parts)."""
        parts = parts or self.random.choice([1, 1, 2])
        spans = [span for span in self.spans(parts) if self.is_defined(span)]
        if not spans or self.chance(0.15):
            return self.load(parts)
        return self.random.choice(spans[-3:] if self.chance(0.7) else spans)

    def destination(self, parts, sources=()):
        """It is a source, or in another tile."""
        if sources and self.chance(0.2) and len({s[0] for s in sources}) == len(set(sources)):
            return sources[0]
        spans = [span for span in self.spans(parts) if all(span[0] != s[0] for s in sources)]
        if spans and self.chance(0.35):
            return self.random.choice(spans)
        tile = self.new_tile(parts * self.random.choice([1, 1, 1, 2]))
        return (tile, self.random.randrange(tile.parts - parts + 1), parts)

    def local(self, span):
        return self.view(span[0].tensor, span[1] * PART)

    def rotating(self, span):
        """If all of its tile is defined, perhaps a part that depends on a counter."""
        tile, _, parts = span
        if parts == 1 < tile.parts and self.is_defined((tile, 0, tile.parts)) and self.chance(0.4):
            return self.view(tile.tensor, self.linear(0, [(self.remainder(tile.parts), PART)]))
        return self.local(span)

    def mark(self, span):
        tile, first, parts = span
        self.scope.defined |= {(tile, first + part) for part in range(parts)}

    def offset(self, parts):
        terms, stride = [], parts * PART
        for counter in reversed(self.scope.counters):
            if self.chance(0.85):
                terms.append((counter, stride))
            stride *= self.random.choice([2, 4, 8])
        if terms and self.chance(0.15):
            terms[-1] = (terms[-1][0], self.linear(2 * PART, [(self.m, PART)]))
        if self.chance(0.05):
            terms.append((self.data_index(), PART))
        if self.chance(0.05):
            terms.append((self.lo, PART))
        return self.linear(PART * self.random.choice([0, 0, 0, 1, 2, 3, 64]), terms)

    def data_index(self):
        record = self.automatic(8, "i32")
        start = self.linear(0, [(self.counter(), 8)])
        self.call("data_copy_l2", record, self.view(self.globals["rows"], start), 8)
        index = self.call("local_tensor.get_value", record, self.unsigned(0), result="i32")
        # The run that sizes the arrays reads 4, which must give the largest index.
        return self.arith("andi", self.arith("addi", self.arith("andi", index, 3), 3), 3)

    def rows(self, parts, inbound):
        gap = self.random.choice([8, 24])
        gaps = (gap, 0) if inbound else (0, gap)
        return self.struct("data_copy_params", "ui16, ui16, ui16, ui16", 2 * parts, 4, *gaps)

    def ragged(self, parts):
        fields = "ui16, ui32, ui32, ui32, ui32"
        return self.struct("data_copy_ext_params", fields, 1, parts * PART * 4 - 8, 0, 0, 0)

    # Statements

    def load(self, parts=None):
        parts = parts or self.random.choice([1, 1, 2])
        source = self.view(self.globals[self.random.choice("xxwh")], self.offset(parts))
        span = self.destination(parts)
        if self.chance(0.12):
            self.call("data_copy_l0", self.local(span), source, self.rows(parts, inbound=True))
        else:
            count = self.count_of(parts)[0] if self.is_defined(span) else parts * PART
            self.call("data_copy_l2", self.rotating(span), source, count)
        self.mark(span)
        return span

    def store(self, span=None):
        span = span or self.source()
        parts = span[2]
        target = self.view(self.globals[self.random.choice("yyh")], self.offset(parts))
        if self.chance(0.12):
            self.call("data_copy_l0", target, self.local(span), self.rows(parts, inbound=False))
        elif self.chance(0.1):
            self.call("data_copy_pad_l2_ext", target, self.local(span), self.ragged(parts))
        else:
            self.call("data_copy_l2", target, self.rotating(span), self.count_of(parts)[0])

    def compute(self, first=None):
        first = first or self.source()
        parts = first[2]
        op = self.random.choice(["add", "mul", "max", "adds", "muls", "abs", "relu", "copy"])
        sources = [first, self.source(parts)] if op in ("add", "mul", "max") else [first]
        result = self.destination(parts, sources)
        count, is_whole = self.count_of(parts)
        if not is_whole and not self.is_defined(result):
            count = parts * PART
        read = self.local if result in sources else self.rotating
        operands = [self.local(result), *map(read, sources)]
        if op in ("adds", "muls"):
            self.call(f"{op}_l2", *operands, self.scalar(), count, attributes="{isSetMask}")
        elif op != "copy":
            self.call(f"{op}_l2", *operands, count)
        elif result != first:
            self.call("data_copy_l2", *operands, count)
        self.mark(result)
        return result

    def library(self):
        source = self.source()
        result = (self.new_tile(source[2]), 0, source[2])
        segments = "{operandSegmentSizes = array<i32: 1, 1, 0, 1, 1>}"
        operands = self.local(result), self.local(source), source[2] * PART, False
        self.call("tanh", *operands, attributes=segments)
        self.mark(result)

    def fill(self):
        span = self.destination(self.random.choice([1, 2]))
        self.call("duplicate_l2", self.local(span), self.scalar(), span[2] * PART)
        self.mark(span)

    def reduce(self):
        source = self.source()
        result, work = self.automatic(8), self.automatic(source[2] * PART)
        operands = [result, self.local(source), work, self.unsigned(source[2] * PART)]
        if self.chance(0.5):
            self.call("reduce_sum_l2", *operands)
        else:
            self.call("reduce_max_l2", *operands, self.define("arith.constant 0 : i8", "i8"))
        if self.chance(0.3):
            self.call("muls_l2", result, result, 0.125, 1, attributes="{isSetMask}")
        self.get_value(result, 0)

    def get_value(self, tensor, index):
        value = self.call("local_tensor.get_value", tensor, self.unsigned(index), result="f32")
        self.scope.floats.append(value)
        self.scope.loaded.append(value)
        return value

    def element(self):
        tensor = self.local(self.source())
        index = self.remainder(PART) if self.chance(0.5) else self.random.randrange(PART)
        if self.chance(0.5):
            self.get_value(tensor, index)
        else:
            self.call("local_tensor.set_value", tensor, self.unsigned(index), self.scalar())

    def stream(self):
        """The usual work on one tile."""
        span = self.load()
        for _ in range(self.random.randrange(3)):
            span = self.compute(span)
        self.store(span)
        self.statements -= 1

    # Control flow

    @contextmanager
    def nested(self, points=None):
        outer, self.scope = self.scope, self.scope.copy()
        self.scope.points = points or outer.points
        yield
        self.scope = outer

    def body(self):
        for _ in range(self.random.choice([1, 1, 2, 3, 4])):
            self.statement()

    def branch(self):
        # Arrays are sized by a run that takes such a branch, so it has no other side.
        is_on_data = self.scope.loaded and self.chance(0.4)
        taken = skipped = self.scope.points
        if is_on_data:
            condition = self.is_above(self.random.choice(self.scope.loaded))
        else:
            condition = self.condition()
            taken = [point for point in taken if condition.at(point)]
            skipped = [point for point in skipped if not condition.at(point)]
        if not taken or not skipped:
            return self.stream()
        with self.region(f"scf.if {condition.name} {{", tail=None), self.nested(taken):
            self.body()
            defined = self.scope.defined
        with self.region("} else {"), self.nested(skipped):
            if not is_on_data and self.chance(0.4):
                self.body()
            defined &= self.scope.defined
        self.scope.defined = defined

    def iterate(self, counter, bounds, least=2):
        """The points within a loop, or none if it never makes `least` trips."""
        runs = [(p, range(*(bound.at(p) for bound in bounds))) for p in self.scope.points]
        if all(len(run) < least for _, run in runs):
            return []
        return [point | {counter.name: index} for point, run in runs for index in run]

    def bounds(self):
        kind = self.random.randrange(8)
        if kind < 2:
            return self.random.choice([(0, 1, 1), (0, 2, 1), (0, 3, 1), (0, 4, 1), (1, 8, 3)])
        if kind == 2:
            return self.lo, self.arith("addi", self.n, 2), self.random.choice([1, 2])
        if kind == 3:
            return 0, self.n, self.arith("addi", self.lo, 1)
        if kind == 4:
            return 0, self.counter(), 1
        return 0, self.m if len(self.scope.counters) % 2 else self.n, 1

    def for_loop(self):
        bounds = self.bounds()
        lower, upper, step = (self.value(bound) for bound in bounds)
        counter, total, result = self.fresh("i32"), self.fresh("f32"), self.fresh("f32")
        points = self.iterate(counter, (lower, upper, step), least=1 if bounds[1] == 1 else 2)
        if not points:
            return self.stream()
        carries = self.chance(0.2)
        head = f"scf.for {counter.name} = {lower.name} to {upper.name} step {step.name}"
        if carries:
            first = self.value(self.scalar())
            head = f"{result.name} = {head} iter_args({total.name} = {first.name}) -> (f32)"
        with self.region(f"{head} : i32 {{"), self.nested(points):
            self.scope.counters.append(counter)
            self.scope.bounds.append((counter, upper))
            self.scope.floats += [total] * carries
            self.body()
            if carries:
                self.emit(f"scf.yield {self.arith('addf', total, self.scalar()).name} : f32")
        self.scope.floats += [result] * carries

    def while_loop(self):
        before, after, result = (self.fresh("i32") for _ in range(3))
        is_on_data = self.chance(0.5)
        bound = self.random.choice([self.n, self.m])
        # The run that sizes the arrays makes only a few trips on data.
        bound = self.arith("minsi", bound, 3) if is_on_data else bound
        points = self.iterate(after, [bound])
        if not points:
            return self.stream()
        head = f"{result.name} = scf.while ({before.name} = {self.value(0).name}) : (i32) -> i32 {{"
        with self.region(head, tail=None), self.nested():
            goes_on = self.arith("cmpi slt", before, bound)
            if is_on_data:
                datum = self.get_value(self.local(self.source()), 0)
                goes_on = self.arith("andi", goes_on, self.is_above(datum))
            self.emit(f"scf.condition({goes_on.name}) {before.name} : i32")
        with self.region(f"}} do {{ ^bb0({after.name}: i32):"), self.nested(points):
            self.scope.counters.append(after)
            self.body()
            self.emit(f"scf.yield {self.arith('addi', after, 1).name} : i32")

    def statement(self):
        self.statements -= 1
        weights = {self.stream: 6, self.load: 2, self.compute: 5, self.store: 4, self.fill: 1}
        weights |= {self.reduce: 1, self.element: 1.5, self.library: 0.3}
        if self.statements > 0 and self.depth < 5:
            weights[self.branch] = 2.5
            if len(self.scope.counters) < 3:
                weights |= {self.for_loop: 12 / self.depth, self.while_loop: 0.7}
        self.random.choices(list(weights), list(weights.values()))[0]()
