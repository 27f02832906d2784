"""Transform ops, handle types and schedules for Ascend kernels, in Python.

The same package serves `ascend-opt --ascend-python=FILE` and an ordinary Python process.
Names are imported on first use. That keeps start-up short, and lets `ascend_transform.pyasc`
run in pyasc's process, which holds another version of MLIR.
"""

TYPE_CHECKING = False

_EXPORTS = {
    "definitions": "transform_op pattern_op handle_type",
    "interfaces": "TransformOpInterface MemoryEffectsOpInterface PatternDescriptorOpInterface "
    "only_reads_handle consumes_handle produces_handle modifies_payload only_reads_payload",
    "errors": "Diagnostic MLIRError SilenceableFailure DefiniteFailure",
    "kernels": "KernelArgument get_kernels get_kernel_arguments needs_synchronization check emit",
    "schedule": "Body Schedule",
    "simulation": "Simulation simulate",
    "steps": "Steps",
}

if TYPE_CHECKING:
    from . import enums as enums
    from ._native import *  # noqa: F403
    from .definitions import *  # noqa: F403
    from .errors import *  # noqa: F403
    from .interfaces import *  # noqa: F403
    from .kernels import *  # noqa: F403
    from .schedule import *  # noqa: F403
    from .simulation import *  # noqa: F403
    from .steps import *  # noqa: F403
else:

    def _load(module):
        return __import__(f"{__name__}.{module}", fromlist=["__name__"])

    def __getattr__(name):
        home = next((module for module, names in _EXPORTS.items() if name in names.split()), None)
        if name in ("enums", "pyasc", "_native", *_EXPORTS):
            return _load(name)
        if home is None and not name.startswith("_") and hasattr(_load("_native"), name):
            home = "_native"
        if home is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(_load(home), name)
        return value

    def __dir__():
        native = [name for name in dir(_load("_native")) if not name.startswith("_")]
        return [*native, *" ".join(_EXPORTS.values()).split(), "enums"]
