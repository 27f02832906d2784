"""The IR layer. Where upstream's `mlir.ir` has a name for something, this has the same.

An op, block, region or value can be used until it is erased, or until the callback that
received it returns; after that every use raises RuntimeError. `context=None` means the
context of the running callback, or of the innermost `with` block, or else a default one.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self, overload

from .errors import Diagnostic

class Context:
    def __init__(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

class Location:
    @staticmethod
    def unknown(context: Context | None = None) -> Location: ...
    @staticmethod
    def file(filename: str, line: int, col: int, context: Context | None = None) -> Location: ...
    @property
    def position(self) -> tuple[str, int, int] | None:
        """The file, line and column, looking through names and call sites."""
    @property
    def name_str(self) -> str | None: ...

# Types

class Type:
    @staticmethod
    def parse(asm: str, context: Context | None = None) -> Type: ...

class IntegerType(Type):
    @staticmethod
    def get_signless(width: int, context: Context | None = None) -> IntegerType: ...
    @staticmethod
    def get_signed(width: int, context: Context | None = None) -> IntegerType: ...
    @staticmethod
    def get_unsigned(width: int, context: Context | None = None) -> IntegerType: ...
    @property
    def width(self) -> int: ...
    @property
    def is_signless(self) -> bool: ...
    @property
    def is_signed(self) -> bool: ...
    @property
    def is_unsigned(self) -> bool: ...

class IndexType(Type):
    @staticmethod
    def get(context: Context | None = None) -> IndexType: ...

class FloatType(Type):
    @property
    def width(self) -> int: ...

class F16Type(FloatType):
    @staticmethod
    def get(context: Context | None = None) -> F16Type: ...

class BF16Type(FloatType):
    @staticmethod
    def get(context: Context | None = None) -> BF16Type: ...

class F32Type(FloatType):
    @staticmethod
    def get(context: Context | None = None) -> F32Type: ...

class ShapedType(Type):
    """An Ascend tensor, or a builtin tensor, memref or vector."""
    @staticmethod
    def get_dynamic_size() -> int: ...
    @property
    def element_type(self) -> Type: ...
    @property
    def shape(self) -> list[int] | None: ...

class LocalTensorType(ShapedType):
    @staticmethod
    def get(element_type: Type, shape: Sequence[int] = ()) -> LocalTensorType: ...

class GlobalTensorType(ShapedType):
    @staticmethod
    def get(element_type: Type, shape: Sequence[int] = ()) -> GlobalTensorType: ...

class AnyOpType(Type):
    @staticmethod
    def get(context: Context | None = None) -> AnyOpType: ...

class AnyValueType(Type):
    @staticmethod
    def get(context: Context | None = None) -> AnyValueType: ...

class AnyParamType(Type):
    @staticmethod
    def get(context: Context | None = None) -> AnyParamType: ...

class OperationType(Type):
    @staticmethod
    def get(operation_name: str, context: Context | None = None) -> OperationType: ...
    @property
    def operation_name(self) -> str: ...

class ParamType(Type):
    @staticmethod
    def get(type: IntegerType) -> ParamType: ...
    @property
    def type(self) -> Type: ...

# Attributes

class Attribute:
    @staticmethod
    def parse(asm: str, context: Context | None = None) -> Attribute: ...
    @property
    def type(self) -> Type: ...

class UnitAttr(Attribute):
    @staticmethod
    def get(context: Context | None = None) -> UnitAttr: ...

class IntegerAttr(Attribute):
    @staticmethod
    def get(type: Type, value: int) -> IntegerAttr: ...
    @property
    def value(self) -> int: ...

class FloatAttr(Attribute):
    @staticmethod
    def get(type: FloatType, value: float) -> FloatAttr: ...
    @property
    def value(self) -> float: ...

class BoolAttr(Attribute):
    @staticmethod
    def get(value: bool, context: Context | None = None) -> BoolAttr: ...
    @property
    def value(self) -> bool: ...

class StringAttr(Attribute):
    @staticmethod
    def get(value: str, context: Context | None = None) -> StringAttr: ...
    @property
    def value(self) -> str: ...

class FlatSymbolRefAttr(Attribute):
    @staticmethod
    def get(value: str, context: Context | None = None) -> FlatSymbolRefAttr: ...
    @property
    def value(self) -> str: ...

class TypeAttr(Attribute):
    @staticmethod
    def get(value: Type, context: Context | None = None) -> TypeAttr: ...
    @property
    def value(self) -> Type: ...

class ArrayAttr(Attribute):
    @staticmethod
    def get(value: Sequence[Attribute], context: Context | None = None) -> ArrayAttr: ...
    @property
    def value(self) -> list[Attribute]: ...

class DictAttr(Attribute):
    @staticmethod
    def get(value: Mapping[str, Attribute], context: Context | None = None) -> DictAttr: ...
    @property
    def value(self) -> dict[str, Attribute]: ...

class DenseI32ArrayAttr(Attribute):
    @staticmethod
    def get(value: Sequence[int], context: Context | None = None) -> DenseI32ArrayAttr: ...
    @property
    def value(self) -> list[int]: ...

class DenseI64ArrayAttr(Attribute):
    @staticmethod
    def get(value: Sequence[int], context: Context | None = None) -> DenseI64ArrayAttr: ...
    @property
    def value(self) -> list[int]: ...

# Ops

class WalkOrder:
    PRE_ORDER: ClassVar[WalkOrder]
    POST_ORDER: ClassVar[WalkOrder]

class WalkResult:
    ADVANCE: ClassVar[WalkResult]
    INTERRUPT: ClassVar[WalkResult]
    SKIP: ClassVar[WalkResult]

class Operation:
    @staticmethod
    def create(
        name: str,
        results: Sequence[Type] = (),
        operands: Sequence[Value] = (),
        attributes: Mapping[str, Attribute] = ...,
        *,
        regions: int = 0,
        loc: Location | None = None,
        ip: InsertionPoint | None = None,
    ) -> Operation:
        """Inserts a new op through the rewriter. By default it has its neighbour's location."""
    def clone(self, ip: InsertionPoint | None = None) -> Operation: ...
    @property
    def name(self) -> str: ...
    @property
    def context(self) -> Context: ...
    @property
    def location(self) -> Location: ...
    @property
    def parent(self) -> Operation | None: ...
    @property
    def block(self) -> Block | None: ...
    @property
    def previous(self) -> Operation | None: ...
    @property
    def next(self) -> Operation | None: ...
    @property
    def operands(self) -> OpOperandList: ...
    @property
    def op_operands(self) -> list[OpOperand]: ...
    @property
    def results(self) -> list[Value]: ...
    @property
    def result(self) -> Value: ...
    @property
    def regions(self) -> list[Region]: ...
    @property
    def attributes(self) -> OpAttributeMap: ...
    @property
    def is_erased(self) -> bool: ...
    def __getattr__(self, name: str) -> Value:
        """An operand or result of a script's op, by the name that `transform_op` gave it."""
    def walk(
        self, callback: Callable[[Operation], WalkResult | None], walk_order: WalkOrder = ...
    ) -> None:
        """Visits this op and those within it, in post-order by default. It may erase any."""
    def find_all(self, name: str | None = None) -> list[Operation]:
        """The ops within this one, or those of that name, in program order."""
    def verify(self) -> None:
        """Raises MLIRError if the op is not valid."""
    def get_asm(
        self, *, enable_debug_info: bool = False, print_generic_op_form: bool = False
    ) -> str: ...

class OpOperandList:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Value]: ...
    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> list[Value]: ...
    def __setitem__(self, index: int, value: Value) -> None: ...

class OpAttributeMap:
    def __iter__(self) -> Iterator[str]: ...
    def __contains__(self, name: str) -> bool: ...
    def __getitem__(self, name: str) -> Attribute: ...
    def __setitem__(self, name: str, value: Attribute) -> None: ...
    def __delitem__(self, name: str) -> None: ...
    def get(self, name: str, /) -> Attribute | None: ...
    def keys(self) -> list[str]: ...

class OpOperand:
    @property
    def owner(self) -> Operation: ...
    @property
    def operand_number(self) -> int: ...

class Value:
    @property
    def owner(self) -> Operation | Block: ...
    @property
    def number(self) -> int:
        """Its place among its owner's results or arguments."""
    @property
    def type(self) -> Type: ...
    @property
    def location(self) -> Location: ...
    @property
    def uses(self) -> list[OpOperand]: ...

class Region:
    @property
    def owner(self) -> Operation: ...
    @property
    def blocks(self) -> list[Block]: ...

class Block:
    @staticmethod
    def create_at_start(parent: Region, arg_types: Sequence[Type] = ()) -> Block: ...
    @property
    def owner(self) -> Operation: ...
    @property
    def arguments(self) -> list[Value]: ...
    @property
    def operations(self) -> list[Operation]: ...

class InsertionPoint:
    def __init__(self, anchor: Operation | Block, /) -> None:
        """Before an op, or at the end of a block."""
    @staticmethod
    def after(op: Operation, /) -> InsertionPoint: ...
    @staticmethod
    def at_block_begin(block: Block, /) -> InsertionPoint: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

class Rewriter:
    @property
    def ip(self) -> InsertionPoint:
        """In a pattern, the place before the op that is being matched."""
    def erase_op(self, op: Operation) -> None: ...
    def replace_op(self, op: Operation, replacement: Operation | Sequence[Value]) -> None: ...
    def replace_all_uses_with(self, value: Value, replacement: Value) -> None: ...
    def move_op_before(self, op: Operation, anchor: Operation) -> None: ...
    def move_op_after(self, op: Operation, anchor: Operation) -> None: ...

class Module:
    @staticmethod
    def parse(asm: str, context: Context | None = None) -> Module: ...
    @staticmethod
    def parse_file(path: str | os.PathLike[str], context: Context | None = None) -> Module: ...
    def clone(self) -> Module: ...
    @property
    def operation(self) -> Operation: ...
    @property
    def body(self) -> Block: ...
    @property
    def rewriter(self) -> Rewriter: ...
    def run_passes(self, passes: str) -> list[Diagnostic]:
        """Runs, say, "ascend-auto-schedule,cse". Returns the warnings, or raises MLIRError."""
    def apply_script(
        self, script: Module, entry: str = "__transform_main", params: Sequence[Attribute] = ()
    ) -> list[Diagnostic]:
        """Runs the sequence `entry`, with one of `params` for each argument after the first."""

# What callbacks receive

class DiagnosedSilenceableFailure:
    Success: ClassVar[DiagnosedSilenceableFailure]
    SilenceableFailure: ClassVar[DiagnosedSilenceableFailure]
    DefiniteFailure: ClassVar[DiagnosedSilenceableFailure]

class TransformResults:
    def set_ops(self, result: Value, ops: Iterable[Operation]) -> None: ...
    def set_values(self, result: Value, values: Iterable[Value]) -> None: ...
    def set_params(self, result: Value, params: Iterable[Attribute]) -> None: ...

class TransformState:
    @property
    def context(self) -> Context: ...
    def get_payload_ops(self, operand: Value) -> list[Operation]: ...
    def get_payload_values(self, operand: Value) -> list[Value]: ...
    def get_params(self, operand: Value) -> list[Attribute]: ...
    def _apply_step(
        self,
        name: str,
        operand_types: list[Type],
        payloads: list[list[Any]],
        attributes: dict[str, Attribute],
        result_types: list[Type],
        /,
    ) -> list[list[Any]]: ...

class RewritePatternSet:
    def add(self, root: str, fn: Callable[[Operation, Rewriter], object], benefit: int = 1) -> None:
        """`fn` is tried on every op named `root`, and has matched if it changed anything."""

# Kernels

def is_kernel(op: Operation, /) -> bool: ...

class Access:
    """The bytes that `op` touches in `root`, a buffer or a pointer argument.

    The footprint is `bytes` at `offset`, repeated by each (count, stride), innermost first.
    It is a bound unless it is `exact`. None stands for a number known only at run time.
    """

    op: Operation
    root: Value
    pipe: str
    memory: str | None
    reads: bool
    writes: bool
    exact: bool
    offset: int | None
    bytes: int | None
    repetitions: list[tuple[int | None, int | None]]
    first_byte: int | None
    last_byte: int | None

class KernelAnalysis:
    """What the built-in steps know of a normalized kernel. Answers err towards "they depend".

    It starts afresh after any change, so ask first and rewrite afterwards.
    """
    def __init__(self, kernel: Operation) -> None: ...
    def pipe(self, op: Operation, /) -> str | None:
        """Such as "MTE2". None for an opaque op, and one that only computes or holds regions."""
    def accesses(self, op: Operation, /) -> list[Access]:
        """Those of `op` and of the ops within it, in program order."""
    def has_hidden_effects(self, op: Operation, /) -> bool:
        """Whether it, or an op within it, is opaque or sets a register."""
    def may_conflict(self, first: Access, second: Access, /) -> bool:
        """Whether one may write a byte that the other touches, in the same iteration."""
    def depends_on(self, second: Operation, first: Operation, /) -> bool:
        """Whether `second` must stay after `first` in the same iteration, SSA uses apart."""
    def distance(
        self, second: Operation, first: Operation, loop: Operation, limit: int = 8
    ) -> int | None:
        """The fewest iterations across which `second` depends on `first`, capped at `limit`."""

_kept: list[object]

def _needs_synchronization(op: Operation, /) -> bool: ...
def _emit(op: Operation, /) -> str: ...
def _set_hosted() -> None: ...
def _install_definitions(context: object, /) -> None: ...
def _declare_op(name: str, operands: list[str], results: list[str], /) -> None: ...
def _attach_transform(name: str, target: object, context: Context | None, /) -> None: ...
def _attach_effects(name: str, get_effects: object, context: Context | None, /) -> None: ...
def _attach_patterns(name: str, target: object, context: Context | None, /) -> None: ...
def _register_type(name: str, kind: int, check_payload: object, /) -> None: ...
