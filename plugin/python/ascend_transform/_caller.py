"""What building a schedule and calling a step from a callback have in common."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from . import _native as ir

# What an operand is given as, and what a result comes back as.
In = TypeVar("In")
Out = TypeVar("Out")

TypeLike: TypeAlias = "ir.Type | str"
AttributeLike: TypeAlias = (
    "ir.Attribute | ir.Type | bool | int | float | str | os.PathLike[str]"
    " | Sequence[AttributeLike] | Mapping[str, AttributeLike]"
)


def to_type(type: TypeLike) -> ir.Type:
    return ir.Type.parse(type) if isinstance(type, str) else type


def to_attribute(value: Any, storage: str = "") -> ir.Attribute:
    """The attribute for a plain value. `storage` is a type such as "i32", or a class of MLIR's."""
    if isinstance(value, ir.Attribute):
        return value
    if isinstance(value, ir.Type):
        return ir.TypeAttr.get(value)
    if isinstance(value, bool):
        return ir.BoolAttr.get(value)
    if isinstance(value, float) or (isinstance(value, int) and storage.startswith("f")):
        return ir.Attribute.parse(f"{value:.17e} : {storage if storage[:1] == 'f' else 'f64'}")
    if isinstance(value, int):
        return ir.IntegerAttr.get(to_type(storage if storage[:1] == "i" else "i64"), value)
    if isinstance(value, str | os.PathLike):
        if storage.endswith("SymbolRefAttr"):
            return ir.FlatSymbolRefAttr.get(os.fspath(value))
        return ir.StringAttr.get(os.fspath(value))
    if isinstance(value, Mapping):
        return ir.DictAttr.get({name: to_attribute(item) for name, item in value.items()})
    if isinstance(value, Sequence):
        if storage == "DenseI64ArrayAttr":
            return ir.DenseI64ArrayAttr.get(value)
        if storage == "DenseI32ArrayAttr":
            return ir.DenseI32ArrayAttr.get(value)
        return ir.ArrayAttr.get([to_attribute(item) for item in value])
    raise TypeError(f"{value!r} cannot be an attribute")


class Operand(NamedTuple):
    """The handles given for one operand of ODS, and the type that it requires."""

    handles: Sequence[Any]
    type: str | None


class Setting(NamedTuple):
    """The value given for one attribute of ODS."""

    name: str
    value: Any
    storage: str
    cases: dict[str, int] | None = None

    def to_attribute(self) -> ir.Attribute | None:
        if self.value is None:
            return None
        if self.storage == "UnitAttr":
            return ir.UnitAttr.get() if self.value else None
        if self.cases and isinstance(self.value, str):
            if self.value not in self.cases:
                raise ValueError(f"`{self.name}` must be one of {list(self.cases)}")
            return to_attribute(self.cases[self.value], self.storage)
        return to_attribute(self.value, self.storage)


class Result(NamedTuple):
    """One result of ODS. `like` is the operand whose type it shares."""

    type: str | None
    like: int | None
    is_fixed: bool


class Caller(Generic[In, Out]):
    """Something that uses transform ops: now, or by writing them into a script."""

    context: ir.Context

    def op(
        self,
        name: str,
        *operands: In,
        results: Sequence[TypeLike] = (),
        attributes: Mapping[str, AttributeLike] | None = None,
    ) -> list[Out]:
        """Uses any registered transform op that has no regions, and returns its results."""
        with self.context:
            return self._call(
                name,
                [self._prepare(operand, None) for operand in operands],
                {key: to_attribute(value) for key, value in (attributes or {}).items()},
                [to_type(result) for result in results],
            )

    def _prepare(self, handle: In, required: str | None) -> tuple[Any, ir.Type]:
        """What `_call` takes for an operand, and that operand's type."""
        raise NotImplementedError

    def _call(
        self,
        name: str,
        operands: list[tuple[Any, ir.Type]],
        attributes: dict[str, ir.Attribute],
        result_types: list[ir.Type],
    ) -> list[Out]:
        raise NotImplementedError

    def _is_handle(self, value: object) -> bool:
        raise NotImplementedError

    def _if_handle(self, value: Any) -> Any:
        return value if self._is_handle(value) else None

    def _if_literal(self, value: Any) -> Any:
        return None if self._is_handle(value) else value

    def _call_step(
        self,
        name: str,
        operands: list[Operand],
        settings: list[Setting],
        results: list[Result],
        result_types: Sequence[TypeLike] | None,
        has_segments: bool,
    ) -> list[Out]:
        """What the generated methods call."""
        with self.context:
            groups = [
                [self._prepare(h, operand.type) for h in operand.handles if h is not None]
                for operand in operands
            ]
            attributes = {s.name: a for s in settings if (a := s.to_attribute()) is not None}
            if has_segments:
                sizes = [len(group) for group in groups]
                attributes["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get(sizes)
            if result_types is None:
                result_types = [
                    result.type or "!transform.any_op"
                    if result.like is None
                    else groups[result.like][0][1]
                    for result in results
                    if result.is_fixed
                ]
            flat = [operand for group in groups for operand in group]
            return self._call(name, flat, attributes, [to_type(t) for t in result_types])
