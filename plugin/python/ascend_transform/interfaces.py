"""Op interfaces implemented in Python, as in upstream's `mlir.dialects.transform`.

Subclass one, give it static methods, and call `attach`. The first attachment to a new
`transform.*` name defines the op.
"""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ._native import Context, Operation, OpOperand, Value

    Effects = list[tuple[int, OpOperand | Value | None]]

__all__ = [
    "MemoryEffectsOpInterface",
    "PatternDescriptorOpInterface",
    "TransformOpInterface",
    "consumes_handle",
    "modifies_payload",
    "only_reads_handle",
    "only_reads_payload",
    "produces_handle",
]

# As `Effect` in Definitions.cpp.
_READS, _CONSUMES, _PRODUCES, _MODIFIES_PAYLOAD, _READS_PAYLOAD = range(5)


def _require(target: object, *methods: str) -> None:
    if not any(callable(getattr(target, method, None)) for method in methods):
        raise TypeError(f"{target!r} has no method {' or '.join(methods)}")


class TransformOpInterface:
    """Define `apply(op, rewriter, results, state)`, and optionally
    `allow_repeated_handle_operands(op)`."""

    @classmethod
    def attach(cls, op_name: str, *, target: Any = None, context: Context | None = None) -> None:
        """`target` supplies the methods in place of this class. No `context` means all."""
        target = target or cls
        _require(target, "apply")
        _native._attach_transform(op_name, target, context)


class MemoryEffectsOpInterface:
    """Define `get_effects(op, effects)` to add to a list, or `get_effects(op)` to return one."""

    @classmethod
    def attach(cls, op_name: str, *, target: Any = None, context: Context | None = None) -> None:
        target = target or cls
        _require(target, "get_effects")
        method = target.get_effects

        def collect(op: Operation) -> Effects:
            effects: Effects = []
            method(op, effects)
            return effects

        takes_list = method.__code__.co_argcount - hasattr(method, "__self__") > 1
        _native._attach_effects(op_name, collect if takes_list else method, context)


class PatternDescriptorOpInterface:
    """Define `populate_patterns(op, patterns)` or
    `populate_patterns_with_state(op, patterns, state)`, which is preferred."""

    @classmethod
    def attach(cls, op_name: str, *, target: Any = None, context: Context | None = None) -> None:
        target = target or cls
        _require(target, "populate_patterns", "populate_patterns_with_state")
        _native._attach_patterns(op_name, target, context)


def _add(kind: int, subjects: Iterable[OpOperand | Value | None], to: Effects | None) -> Effects:
    added = [(kind, subject) for subject in subjects]
    if to is not None:
        to.extend(added)
    return added


def only_reads_handle(operands: Iterable[OpOperand], effects: Effects | None = None) -> Effects:
    """These handles, any of `op.op_operands`, stay valid."""
    return _add(_READS, operands, effects)


def consumes_handle(operands: Iterable[OpOperand], effects: Effects | None = None) -> Effects:
    """These handles, and all others to their payload or to what is in it, become invalid."""
    return _add(_CONSUMES, operands, effects)


def produces_handle(results: Iterable[Value], effects: Effects | None = None) -> Effects:
    return _add(_PRODUCES, results, effects)


def modifies_payload(effects: Effects | None = None) -> Effects:
    return _add(_MODIFIES_PAYLOAD, [None], effects)


def only_reads_payload(effects: Effects | None = None) -> Effects:
    return _add(_READS_PAYLOAD, [None], effects)
