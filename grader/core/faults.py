"""Reporting a failure of the grader's own. An exception's text can quote a hidden case, so only
staff get it. Standard library only."""

from __future__ import annotations

import contextlib
import traceback
from collections.abc import Iterator

from grader.core.errors import GraderFault, ScriptError
from grader.core.results import Result, StaffEvidence
from grader.core.text import printable

_MOST_CHARACTERS = 8000


def fault_result(max_score: float, error: Exception) -> Result:
    if isinstance(error, GraderFault):
        reason = str(error)
    elif isinstance(error, ScriptError):
        reason = f"the assignment's own code failed ({error.origin})"
    else:
        reason = f"the grader failed unexpectedly ({type(error).__name__})"
    staff = StaffEvidence(faults=(_log_entry(error),))
    return Result("error", None, max_score, reason=reason, staff=staff)


@contextlib.contextmanager
def logged_in(faults: list[str]) -> Iterator[None]:
    """Add any exception to `faults` and go on. Only for work that no score depends on."""
    try:
        yield
    except Exception as error:
        faults.append(_log_entry(error))


def fault_log(result: Result) -> str:
    return "\n\n".join(result.staff.faults) if result.staff else ""


def _log_entry(error: Exception) -> str:
    text = printable("".join(traceback.format_exception(error)).strip())
    if len(text) <= _MOST_CHARACTERS:
        return text
    half = _MOST_CHARACTERS // 2
    return f"{text[:half]}\n…\n{text[-half:]}"
