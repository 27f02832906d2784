"""Calls the built-in steps, or any other transform op, from a callback."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _native as ir
from ._caller import to_attribute, to_type
from ._steps import BuiltinSteps

__all__ = ["Steps"]

Payload = ir.Operation | ir.Value | Sequence[ir.Operation | ir.Value | ir.Attribute | int]


class Steps(BuiltinSteps[Payload, list[Any]]):
    """`Steps(state).normalize(kernels)` applies `transform.ascend.normalize` here and now.

    A handle is given as what it holds, and comes back as a list. A refusal is raised as
    SilenceableFailure. The script's own handles are treated as if it had the step in it.
    """

    def __init__(self, state: ir.TransformState) -> None:
        self._state = state
        self.context = state.context

    def _is_handle(self, value: object) -> bool:
        return isinstance(value, Sequence) and all(isinstance(v, ir.Attribute) for v in value)

    def _prepare(self, handle: Payload, required: str | None) -> tuple[Any, ir.Type]:
        given = list(handle) if isinstance(handle, Sequence) else [handle]
        items = [i if isinstance(i, ir.Operation | ir.Value) else to_attribute(i) for i in given]
        if required is None:
            required = "!transform.any_op"
            if items and not isinstance(items[0], ir.Operation):
                is_value = isinstance(items[0], ir.Value)
                required = "!transform.any_value" if is_value else "!transform.any_param"
        return items, to_type(required)

    def _call(
        self,
        name: str,
        operands: list[tuple[Any, ir.Type]],
        attributes: dict[str, ir.Attribute],
        result_types: list[ir.Type],
    ) -> list[list[Any]]:
        payloads = [payload for payload, _ in operands]
        types = [type for _, type in operands]
        return self._state._apply_step(name, types, payloads, attributes, result_types)
