"""Builds Transform scripts."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from . import _native as ir
from ._caller import AttributeLike, TypeLike, to_attribute, to_type
from ._steps import BuiltinSteps
from .errors import Diagnostic, MLIRError

__all__ = ["Body", "Schedule"]

ANY_OP = "!transform.any_op"
_KERNEL = "!transform.ascend.kernel"
_MAIN = "__transform_main"


def _find_caller() -> ir.Location:
    """The user's line, so that a refusal points there."""
    frame = sys._getframe(1)
    skipped = (os.path.dirname(__file__) + os.sep, sys.modules["contextlib"].__file__ or "")
    while frame.f_back and frame.f_code.co_filename.startswith(skipped):
        frame = frame.f_back
    return ir.Location.file(frame.f_code.co_filename, frame.f_lineno, 0)


class Body:
    """An op with a region, while its `with` block fills it."""

    def __init__(
        self, op: ir.Operation, argument_types: Sequence[ir.Type], region: int = 0
    ) -> None:
        self.op = op
        self.block = ir.Block.create_at_start(op.regions[region], argument_types)
        self.arguments = self.block.arguments
        self.results = op.results
        self._yielded: Sequence[ir.Value] = ()

    def yield_(self, *handles: ir.Value) -> None:
        """Gives the op its results."""
        self._yielded = handles


class Schedule(BuiltinSteps[ir.Value, ir.Value]):
    """A Transform script. Each method adds one op to it, and returns that op's handles.

    There is a method for every `transform.ascend` op; `op` adds any other.
    """

    def __init__(self, context: ir.Context | None = None) -> None:
        self.module = ir.Module.parse(
            f"""module attributes {{transform.with_named_sequence}} {{
              transform.named_sequence @{_MAIN}(%root: {ANY_OP}) {{ transform.yield }}
            }}""",
            context,
        )
        self.context = self.module.operation.context
        self._main = self.module.body.operations[0]
        body = self._main.regions[0].blocks[0]
        self._points = [ir.InsertionPoint(body.operations[-1])]
        #: The handle to the whole payload.
        self.root = body.arguments[0]

    def __str__(self) -> str:
        return str(self.module)

    def apply(self, payload: ir.Module) -> list[Diagnostic]:
        """Transforms `payload`. Returns the warnings and remarks, or raises MLIRError."""
        return payload.apply_script(self.module)

    # Ops with regions

    def named_sequence(
        self,
        name: str,
        inputs: Sequence[TypeLike] = (ANY_OP,),
        results: Sequence[TypeLike] = (),
        consumed: Sequence[int] = (),
    ) -> AbstractContextManager[Body]:
        """Defines a sequence for `include`. It only reads the inputs that are not `consumed`."""
        with self.context:
            types = [to_type(type) for type in inputs]
            signature = f"({', '.join(map(str, types))}) -> ({', '.join(map(str, results))})"
            uses = ["consumed" if i in consumed else "readonly" for i in range(len(types))]
            attributes = {
                "sym_name": name,
                "function_type": to_type(signature),
                "arg_attrs": [{f"transform.{use}": ir.UnitAttr.get()} for use in uses],
            }
        op = self._create("named_sequence", [], attributes, before=self._main)
        return self._fill(Body(op, types))

    def include(self, sequence: Body, *handles: ir.Value, suppress: bool = False) -> list[ir.Value]:
        """Runs a `named_sequence`. With `suppress`, the script goes on after a refusal in it."""
        name = sequence.op.attributes["sym_name"]
        assert isinstance(name, ir.StringAttr)
        attributes = {
            "target": ir.FlatSymbolRefAttr.get(name.value, self.context),
            "failure_propagation_mode": self._propagation(suppress),
        }
        results = [handle.type for handle in sequence._yielded]
        return self.op("transform.include", *handles, results=results, attributes=attributes)

    def sequence(
        self, target: ir.Value, results: Sequence[TypeLike] = (), suppress: bool = False
    ) -> AbstractContextManager[Body]:
        attributes: dict[str, AttributeLike] = {
            "failure_propagation_mode": self._propagation(suppress),
            "operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 0], self.context),
        }
        op = self._create("sequence", [target], attributes, results)
        return self._fill(Body(op, [target.type]))

    def foreach(
        self, *targets: ir.Value, results: Sequence[TypeLike] = ()
    ) -> AbstractContextManager[Body]:
        op = self._create("foreach", targets, {}, results)
        return self._fill(Body(op, [target.type for target in targets]))

    def apply_patterns(
        self, target: ir.Value, apply_cse: bool = False
    ) -> AbstractContextManager[Body]:
        """In its block, add the ops that supply patterns with `op`."""
        op = self._create("apply_patterns", [target], self._flags(apply_cse=apply_cse))
        return self._fill(Body(op, []), yields=False)

    def choose(
        self, target: ir.Value, *candidates: Callable[..., ir.Value], **knobs: Sequence[int]
    ) -> ir.Value:
        """`transform.ascend.choose`. Each candidate is called with the kernel and a parameter
        for each knob, adds its steps, and returns the kernel."""
        target, type = self._prepare(target, _KERNEL)
        values = [ir.DenseI64ArrayAttr.get(each, self.context) for each in knobs.values()]
        attributes = {"knobs": list(knobs), "values": values} if knobs else {}
        op = self._create("ascend.choose", [target], attributes, [type], len(candidates))
        types = [type, *[ir.Type.parse("!transform.param<i64>", self.context)] * len(knobs)]
        for region, candidate in enumerate(candidates):
            with self._fill(Body(op, types, region)) as body:
                body.yield_(candidate(*body.arguments))
        return op.result

    # Upstream's plain ops

    def match(self, target: ir.Value, *names: str, type: TypeLike = ANY_OP) -> ir.Value:
        """The ops of these names at or below `target`."""
        attributes = {"ops": names} if names else {}
        return self._single("structured.match", [target], attributes, type)

    def apply_registered_pass(
        self, target: ir.Value, pass_name: str, options: Mapping[str, Any] | None = None
    ) -> ir.Value:
        """An option's value may be a parameter handle."""
        parameters: list[ir.Value] = []
        values = dict(options or {})
        for name, value in values.items():
            if isinstance(value, ir.Value):
                text = f"#transform.param_operand<index={len(parameters)}>"
                values[name] = ir.Attribute.parse(text, self.context)
                parameters.append(value)
        attributes: dict[str, AttributeLike] = {"pass_name": pass_name, "options": values}
        return self._single("apply_registered_pass", [target, *parameters], attributes, target.type)

    def get_parent_op(
        self,
        target: ir.Value,
        op_name: str | None = None,
        *,
        isolated_from_above: bool = False,
        deduplicate: bool = False,
        nth_parent: int = 1,
        type: TypeLike = ANY_OP,
    ) -> ir.Value:
        attributes = self._flags(isolated_from_above=isolated_from_above, deduplicate=deduplicate)
        attributes["nth_parent"] = nth_parent
        if op_name is not None:
            attributes["op_name"] = op_name
        return self._single("get_parent_op", [target], attributes, type)

    def merge_handles(
        self, first: ir.Value, *more: ir.Value, deduplicate: bool = False
    ) -> ir.Value:
        attributes = self._flags(deduplicate=deduplicate)
        return self._single("merge_handles", [first, *more], attributes, first.type)

    def replicate(self, pattern: ir.Value, *handles: ir.Value) -> list[ir.Value]:
        """Each of `handles`, repeated once for every op in `pattern`."""
        return self.op("transform.replicate", pattern, *handles, results=[h.type for h in handles])

    def cast(self, target: ir.Value, type: TypeLike) -> ir.Value:
        return self._single("cast", [target], {}, type)

    def param(self, value: AttributeLike) -> ir.Value:
        """A constant parameter."""
        return self._single("param.constant", [], {"value": value}, "!transform.any_param")

    @contextmanager
    def with_pdl_patterns(self, target: ir.Value, patterns: str) -> Iterator[Body]:
        """Within its block, `pdl_match` knows the `pdl.pattern` ops in the text `patterns`."""
        parsed = ir.Module.parse(patterns, self.context)
        op = self._create("with_pdl_patterns", [target], {})
        with self._fill(Body(op, [target.type]), yields=False) as outer:
            for pattern in parsed.body.operations:
                pattern.clone(self._points[-1])
            with self.sequence(outer.arguments[0]) as body:
                yield body

    def pdl_match(self, target: ir.Value, pattern_name: str, type: TypeLike = ANY_OP) -> ir.Value:
        attributes = {"pattern_name": ir.FlatSymbolRefAttr.get(pattern_name, self.context)}
        return self._single("pdl_match", [target], attributes, type)

    # The rest serves the above

    def _flags(self, **flags: bool) -> dict[str, AttributeLike]:
        return {name: ir.UnitAttr.get(self.context) for name, is_set in flags.items() if is_set}

    def _propagation(self, suppress: bool) -> ir.Attribute:
        return ir.IntegerAttr.get(ir.IntegerType.get_signless(32, self.context), 1 + suppress)

    def _single(
        self,
        name: str,
        operands: Sequence[ir.Value],
        attributes: Mapping[str, AttributeLike],
        type: TypeLike,
    ) -> ir.Value:
        return self.op(f"transform.{name}", *operands, results=[type], attributes=attributes)[0]

    def _create(
        self,
        name: str,
        operands: Sequence[ir.Value],
        attributes: Mapping[str, Any],
        results: Sequence[TypeLike] = (),
        regions: int = 1,
        before: ir.Operation | None = None,
    ) -> ir.Operation:
        with self.context:
            return ir.Operation.create(
                f"transform.{name}",
                [to_type(result) for result in results],
                operands,
                {key: to_attribute(value) for key, value in attributes.items()},
                regions=regions,
                loc=_find_caller(),
                ip=self._points[-1] if before is None else ir.InsertionPoint(before),
            )

    @contextmanager
    def _fill(self, body: Body, yields: bool = True) -> Iterator[Body]:
        self._points.append(ir.InsertionPoint(body.block))
        try:
            yield body
        finally:
            point = self._points.pop()
            if yields:
                ir.Operation.create("transform.yield", operands=body._yielded, ip=point)

    def _is_handle(self, value: object) -> bool:
        return isinstance(value, ir.Value)

    def _prepare(self, handle: ir.Value, required: str | None) -> tuple[Any, ir.Type]:
        if not isinstance(handle, ir.Value):
            raise TypeError(f"expected a handle of this schedule, but got {handle!r}")
        if required == _KERNEL and str(handle.type) != required:
            handle = self.cast(handle, required)
        return handle, handle.type

    def _call(
        self,
        name: str,
        operands: list[tuple[Any, ir.Type]],
        attributes: dict[str, ir.Attribute],
        result_types: list[ir.Type],
    ) -> list[ir.Value]:
        handles = [handle for handle, _ in operands]
        op = ir.Operation.create(
            name, result_types, handles, attributes, loc=_find_caller(), ip=self._points[-1]
        )
        # A mistake is raised at the line that makes it.
        try:
            op.verify()
        except MLIRError:
            self.module.rewriter.erase_op(op)
            raise
        return op.results
