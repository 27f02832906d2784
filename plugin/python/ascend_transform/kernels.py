"""Finds, checks and emits a module's kernels."""

from __future__ import annotations

from . import _native as ir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .errors import Diagnostic

__all__ = [
    "KernelArgument",
    "check",
    "emit",
    "get_kernel_arguments",
    "get_kernels",
    "needs_synchronization",
]


class KernelArgument:
    """`name` is that of the source, if the location has it. pyasc itself passes `is_ffts_addr`."""

    def __init__(self, value: ir.Value, is_ffts_addr: bool) -> None:
        self.value = value
        self.name = value.location.name_str
        self.type = value.type
        self.is_ffts_addr = is_ffts_addr

    def __repr__(self) -> str:
        return f"KernelArgument({self.name!r}, {self.type})"


def _operation(root: ir.Module | ir.Operation) -> ir.Operation:
    return root.operation if isinstance(root, ir.Module) else root


def get_kernels(root: ir.Module | ir.Operation) -> list[ir.Operation]:
    """The kernels at or below `root`."""
    op = _operation(root)
    return [found for found in [op, *op.find_all("func.func")] if ir.is_kernel(found)]


def _find_kernel(root: ir.Module | ir.Operation, name: str | None) -> ir.Operation:
    kernels = {_symbol_name(kernel): kernel for kernel in get_kernels(root)}
    if name is None and len(kernels) == 1:
        (name,) = kernels
    if name not in kernels:
        raise ValueError(f"`kernel` must name one of the module's kernels: {list(kernels)}")
    return kernels[name]


def _symbol_name(op: ir.Operation) -> str:
    name = op.attributes["sym_name"]
    assert isinstance(name, ir.StringAttr)
    return name.value


def get_kernel_arguments(
    root: ir.Module | ir.Operation, kernel: str | None = None
) -> list[KernelArgument]:
    """The arguments of the kernel of that name, or of the only one."""
    function = _find_kernel(root, kernel)
    ffts_addr = ir.Attribute.parse("#emitasc<kernel_arg ffts_addr>", function.context)
    listed = function.attributes.get("arg_attrs")
    attributes = listed.value if isinstance(listed, ir.ArrayAttr) else []
    marked = [
        number
        for number, entries in enumerate(attributes)
        if isinstance(entries, ir.DictAttr) and ffts_addr in entries.value.values()
    ]
    values = function.regions[0].blocks[0].arguments
    return [KernelArgument(value, value.number in marked) for value in values]


def needs_synchronization(root: ir.Module | ir.Operation) -> bool:
    """Whether it has automatic tensors, or a kernel that is still sequential or planned."""
    return ir._needs_synchronization(_operation(root))


def check(module: ir.Module, strict: bool = False) -> list[Diagnostic]:
    """Runs the static checker. Returns its warnings; raises MLIRError for a proven fault."""
    said = module.run_passes(f"ascend-check{{strict={'true' if strict else 'false'}}}")
    return [diagnostic for diagnostic in said if diagnostic.severity == "warning"]


def emit(root: ir.Module | ir.Operation) -> str:
    """The Ascend C of a finished module or kernel."""
    return ir._emit(_operation(root))
