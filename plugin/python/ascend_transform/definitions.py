"""Decorators that define transform ops, pattern ops and handle types."""

from __future__ import annotations

from . import _native, interfaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Literal, TypeVar

    from ._native import (
        DiagnosedSilenceableFailure,
        Operation,
        RewritePatternSet,
        Rewriter,
        TransformResults,
        TransformState,
    )

    Status = DiagnosedSilenceableFailure | None
    Apply = TypeVar(
        "Apply", bound=Callable[[Operation, Rewriter, TransformResults, TransformState], Status]
    )
    Rewrite = TypeVar("Rewrite", bound=Callable[[Operation, Rewriter], object])
    Check = TypeVar("Check", bound=Callable[[list[Any]], Status])

__all__ = ["handle_type", "pattern_op", "transform_op"]


def _check_names(**groups: Sequence[str]) -> None:
    for keyword, names in groups.items():
        if isinstance(names, str) or not all(isinstance(name, str) for name in names):
            raise TypeError(f"`{keyword}` must be a list of names")
    every = [name for names in groups.values() for name in names]
    if len(set(every)) != len(every):
        raise ValueError(f"the names of operands and results must differ, but are {every}")


def transform_op(
    name: str,
    *,
    reads: Sequence[str] = (),
    consumes: Sequence[str] = (),
    produces: Sequence[str] = (),
    operands: Sequence[str] | None = None,
    modifies_payload: bool = False,
    allow_repeated_handle_operands: bool = False,
) -> Callable[[Apply], Apply]:
    """Makes `apply(op, rewriter, results, state)` the transform op `name`.

    Its operands are those that it `reads` and then those that it `consumes`, unless `operands`
    gives another order. An op that consumes may modify the payload; any other must say so.
    """
    _check_names(reads=reads, consumes=consumes, produces=produces)
    order = [*reads, *consumes] if operands is None else list(operands)
    if sorted(order) != sorted([*reads, *consumes]):
        raise ValueError("`operands` must list exactly the names in `reads` and `consumes`")
    handle_effects = [
        interfaces.consumes_handle if operand in consumes else interfaces.only_reads_handle
        for operand in order
    ]
    may_modify = modifies_payload or consumes
    payload_effect = interfaces.modifies_payload if may_modify else interfaces.only_reads_payload
    allows_repeats = allow_repeated_handle_operands

    def define(function: Apply) -> Apply:
        class Model:
            apply = function

            @staticmethod
            def allow_repeated_handle_operands(op: Operation) -> bool:
                return allows_repeats

            @staticmethod
            def get_effects(op: Operation) -> interfaces.Effects:
                effects = interfaces.produces_handle(op.results) + payload_effect()
                for add, operand in zip(handle_effects, op.op_operands, strict=True):
                    add([operand], effects)
                return effects

        _native._declare_op(name, order, list(produces))
        interfaces.TransformOpInterface.attach(name, target=Model)
        interfaces.MemoryEffectsOpInterface.attach(name, target=Model)
        return function

    return define


def pattern_op(name: str, *, root: str, benefit: int = 1) -> Callable[[Rewrite], Rewrite]:
    """Makes `rewrite(op, rewriter)` the op `name`, for the body of `transform.apply_patterns`.

    It is tried on every op named `root`, and has matched if it changed anything.
    """

    def define(function: Rewrite) -> Rewrite:
        class Model(interfaces.PatternDescriptorOpInterface):
            @staticmethod
            def populate_patterns(op: Operation, patterns: RewritePatternSet) -> None:
                patterns.add(root, function, benefit)

        _native._declare_op(name, [], [])
        Model.attach(name)
        return function

    return define


def handle_type(
    name: str, *, holds: Literal["ops", "values", "params"] = "ops"
) -> Callable[[Check], Check]:
    """Makes `check_payload(payload)` the type `!name`. It raises SilenceableFailure to refuse."""
    kinds = ["ops", "values", "params"]  # As AscendHandleKind.
    if holds not in kinds:
        raise ValueError(f"`holds` must be one of {kinds}")

    def define(function: Check) -> Check:
        _native._register_type(name, kinds.index(holds), function)
        return function

    return define
