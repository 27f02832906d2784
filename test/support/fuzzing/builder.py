"""Writes front-end IR as text."""

import operator
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

INTEGERS = ("%n", "%m", "%lo")
# Their values: each loop runs no, one, an odd and an even number of times.
LAUNCHES = [(0, 2, 0), (1, 0, 1), (1, 1, 0), (2, 3, 0), (5, 2, 1), (10, 1, 0), (4, 4, 3)]
OPERATORS = {
    "addi": operator.add,
    "remsi": operator.mod,
    "minsi": min,
    "cmpi eq": operator.eq,
    "cmpi slt": operator.lt,
    "cmpi sgt": operator.gt,
}


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    formula: Callable | None = field(default=None, compare=False)

    def at(self, point):
        """Its value, given those of the arguments and counters by name."""
        return self.formula(point) if self.formula else point[self.name]


class Builder:
    """A kernel on some pointers and the integers n, m and lo."""

    def __init__(self, pointers):
        self.pointers = pointers
        self.lines = []
        self.count = 0
        self.depth = 1
        self.n, self.m, self.lo = (Value(name, "i32") for name in INTEGERS)
        self.globals = {}
        for name, element in pointers.items():
            kind = f"!ascendc.global_tensor<*x{element}>"
            tensor = self.define(f"ascendc.global_tensor : {kind}", kind)
            self.call("global_tensor.set_global_buffer", tensor, self.pointer(name))
            self.globals[name] = tensor

    def pointer(self, name):
        return Value(f"%{name}", f"memref<?x{self.pointers[name]}, 22>")

    def text(self):
        arguments = [self.pointer(name) for name in self.pointers] + [self.n, self.m, self.lo]
        signature = ", ".join(f'{a.name}: {a.type} loc("{a.name[1:]}")' for a in arguments)
        head = f"func.func @kernel({signature}) attributes {{ascendc.aicore, ascendc.global}} {{"
        return "\n".join([head, *self.lines, "  return", "}"])

    def emit(self, line):
        self.lines.append("  " * self.depth + line)

    def fresh(self, kind):
        self.count += 1
        return Value(f"%v{self.count}", kind)

    def define(self, text, kind):
        value = self.fresh(kind)
        self.emit(f"{value.name} = {text}")
        return value

    @contextmanager
    def region(self, head, tail="}"):
        self.emit(head)
        self.depth += 1
        yield
        self.depth -= 1
        if tail:
            self.emit(tail)

    def value(self, operand):
        """A Python number becomes a constant."""
        if isinstance(operand, Value):
            return operand
        if isinstance(operand, bool):
            return self.define(f"arith.constant {str(operand).lower()}", "i1")
        kind = "f32" if isinstance(operand, float) else "i32"
        constant = self.define(f"arith.constant {operand} : {kind}", kind)
        return replace(constant, formula=lambda _: operand)

    def unsigned(self, operand):
        return self.define(f"emitc.cast {self.value(operand).name} : i32 to ui32", "ui32")

    def arith(self, op, a, b):
        a, b = self.value(a), self.value(b)
        if op.startswith("cmp"):
            result = self.define(f"arith.{op}, {a.name}, {b.name} : {a.type}", "i1")
        else:
            result = self.define(f"arith.{op} {a.name}, {b.name} : {a.type}", a.type)
        return replace(result, formula=lambda point: OPERATORS[op](a.at(point), b.at(point)))

    def linear(self, constant, terms):
        """constant + the sum of the products of the pairs in terms."""
        total = constant
        for value, factor in terms:
            total = self.arith("addi", self.arith("muli", value, factor), total)
        return total

    def call(self, op, *operands, attributes="", result=None):
        values = [self.value(operand) for operand in operands]
        types = [value.type for value in values] + ([result] if result else [])
        names = ", ".join(value.name for value in values)
        text = f"ascendc.{op} {names} {attributes} : {', '.join(types)}"
        return self.define(text, result) if result else self.emit(text)

    def view(self, tensor, index):
        if index == 0:
            return tensor
        family = tensor.type.removeprefix("!ascendc.").split("<")[0]
        index = self.value(index)
        text = f"ascendc.{family}.subindex {tensor.name}[{index.name}]"
        return self.define(f"{text} : {tensor.type}, i32, {tensor.type}", tensor.type)

    def struct(self, name, fields, *operands):
        values = [self.value(operand) for operand in operands]
        names, types = (", ".join(getattr(v, part) for v in values) for part in ("name", "type"))
        kind = f"!ascendc.{name}"
        return self.define(f"ascendc.construct {kind}({names}) [{fields}] : {types}", kind)

    def automatic(self, elements, element="f32"):
        shape = f"<{elements}x{element}>"
        return self.define(
            f"ascendc.local_tensor_auto() : {shape}", f"!ascendc.local_tensor{shape}"
        )

    @contextmanager
    def loop(self, lower, upper, step=1):
        lower, upper, step = (self.value(bound).name for bound in (lower, upper, step))
        counter = self.fresh("i32")
        with self.region(f"scf.for {counter.name} = {lower} to {upper} step {step} : i32 {{"):
            yield counter
