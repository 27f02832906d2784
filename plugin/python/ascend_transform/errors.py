"""Diagnostics, and the exceptions that carry them into and out of MLIR."""

from __future__ import annotations

import os

from ._native import Location, Operation, Value

__all__ = ["DefiniteFailure", "Diagnostic", "MLIRError", "SilenceableFailure"]


class Diagnostic:
    """One message of MLIR's. `severity` is "error", "warning", "remark" or "note"."""

    def __init__(
        self, severity: str, message: str, location: Location, notes: list[Diagnostic]
    ) -> None:
        self.severity = severity
        self.message = message
        self.location = location
        self.notes = notes
        self._position = location.position

    def __str__(self) -> str:
        place = "{}:{}:{}: ".format(*self._position) if self._position else ""
        return "\n".join([f"{place}{self.severity}: {self.message}", *map(str, self.notes)])

    def __repr__(self) -> str:
        return f"Diagnostic({self.severity!r}, {self.message!r})"


class MLIRError(Exception):
    """MLIR reported an error. `diagnostics` holds all that it said."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__("\n".join(map(str, diagnostics)) or "MLIR failed and gave no reason")
        self.diagnostics = diagnostics


class _Failure(Exception):
    def __init__(self, message: str, at: Operation | Value | Location | None = None) -> None:
        """`message` is shown at the script's op, with a note that points `at` the payload."""
        super().__init__(message)
        self.location = at if at is None or isinstance(at, Location) else at.location


class SilenceableFailure(_Failure):
    """A refusal. Raise it before changing the payload; the script may then try something else."""


class DefiniteFailure(_Failure):
    """A failure that stops the script."""


def _printable(text: str) -> str:
    return text.encode("utf-8", "backslashreplace").decode()


def _format_exception(error: BaseException) -> str:
    """The exception's own line first, then its traceback without this package's frames."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    package = os.path.dirname(__file__)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(package)]
    summary = next(line for line in report.format_exception_only() if not line.startswith(" "))
    details = "".join(report.format())
    return _printable((summary if details == summary else summary + details).rstrip())


def _describe(error: BaseException) -> tuple[bool, str, Location | None]:
    """Whether what a callback raised is a refusal, its message, and where in the payload."""
    if isinstance(error, _Failure):
        return isinstance(error, SilenceableFailure), _printable(str(error)), error.location
    return False, _format_exception(error), None
