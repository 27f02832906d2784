"""What AscendTransformPython.so calls. Each function returns None, or why it failed."""

import os
import sys

from . import _native


def run_file(path: str) -> str | None:
    """Runs a file of --ascend-python as a module named after it, beside which it may import."""
    _native._set_hosted()
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        return error.strerror

    sys.path.append(os.path.dirname(os.path.abspath(path)))
    module = type(sys)(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    # If the name is free, a later file that imports this one does not define its ops again.
    name = module.__name__
    if name in sys.modules or name in sys.stdlib_module_names:
        name = module.__name__ = f"{name}:{len(sys.modules)}"
    sys.modules[name] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except BaseException as error:
        from .errors import _format_exception

        return _format_exception(error)
    return None


def install(context: object) -> None:
    """Defines, in one of mlir-opt's contexts, all that the files defined."""
    _native._install_definitions(context)
