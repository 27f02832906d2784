"""Runs ascend-opt, and turns its diagnostics into Python's exceptions and warnings."""

import logging
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType

PREFIX = Path(__file__).absolute().parents[3]

_HEADING = re.compile(
    r"^(?:(?P<file>\S.*?):(?P<line>\d+)(?::\d+)?: )?"
    r"(?P<severity>error|warning|remark|note): (?P<message>.*)$",
    re.MULTILINE,
)


@dataclass
class Diagnostic:
    """An error, warning, remark or note. `line` is 0 where it has no place."""

    severity: str
    message: str
    file: str
    line: int
    notes: list["Diagnostic"] = field(default_factory=list)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.line else ""
        return "\n".join([f"{place}{self.severity}: {self.message}", *map(str, self.notes)])

    def get_python_place(self) -> tuple[str, int] | None:
        """The first Python line that this or one of its notes points at."""
        for part in (self, *self.notes):
            if part.line and part.file.endswith(".py"):
                return part.file, part.line
        return None


class KernelError(RuntimeError):
    """A fault in the kernel, or a step that refused. The traceback ends at the kernel's line."""

    def __init__(self, text: str, errors: list[Diagnostic] | None = None) -> None:
        super().__init__(text)
        self.errors = errors or []


class KernelWarning(UserWarning):
    """Something that may be a fault in the kernel."""


def _parse(text: str) -> Iterator[Diagnostic]:
    last = None
    for found in _HEADING.finditer(text):
        diagnostic = Diagnostic(
            found["severity"], found["message"], found["file"] or "", int(found["line"] or 0)
        )
        if diagnostic.severity == "note" and last:
            last.notes.append(diagnostic)
        else:
            last = diagnostic
            yield diagnostic


def _make_traceback(file: str, line: int) -> TracebackType:
    """A kernel never runs as Python, so a frame that stands at its line has to be made."""
    code = compile("get_frame()", file, "eval").replace(co_name="<kernel>", co_firstlineno=line)
    return TracebackType(None, eval(code, {"get_frame": sys._getframe}), -1, line)


def pass_flag(name: str, **options: object) -> str:
    """The flag that runs a pass with those options that are not None."""
    settings = []
    for key, value in options.items():
        if value is None:
            continue
        text = str(value)
        quote = "'" if '"' in text else '"'
        if quote in text:
            raise ValueError(f"a pass option cannot hold both kinds of quote: {text}")
        settings.append(f"{key}={quote}{text}{quote}")
    return f"--{name}={' '.join(settings)}"


def run(ir: str, *flags: str) -> str:
    """Runs ascend-opt on `ir`, and returns its standard output."""
    child = subprocess.run(
        [PREFIX / "bin" / "ascend-opt", "--mlir-print-op-on-diagnostic=false", *flags],
        input=ir,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    diagnostics = list(_parse(child.stderr))
    if child.returncode:
        errors = [d for d in diagnostics if d.severity == "error"]
        text = child.stderr.rstrip() or f"ascend-opt ended with status {child.returncode}"
        place = next(filter(None, map(Diagnostic.get_python_place, errors)), None)
        raise KernelError(text, errors).with_traceback(place and _make_traceback(*place))

    # A script may check a kernel more than once.
    for diagnostic in {str(d): d for d in diagnostics}.values():
        if diagnostic.severity == "warning":
            file, line = diagnostic.get_python_place() or (diagnostic.file, diagnostic.line)
            text = os.linesep.join([diagnostic.message, *map(str, diagnostic.notes)])
            warnings.warn_explicit(text, KernelWarning, file, line)
        else:
            logging.getLogger(__package__).info("%s", diagnostic)
    return child.stdout
