"""Telling from a test's exception whether the student's code had any part in it."""

from __future__ import annotations

import errno
import os
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from traceback import walk_stack, walk_tb
from typing import Any

from grader.core.program import importable_names
from grader.domains.pytest_tasks.messages import COURSE, SANDBOX, SETUP, STUDENT

_REFUSALS = (errno.EPERM, errno.EACCES, errno.EXDEV)
# What `os.system` gives where no shell can be started.
_NO_SHELL = (-1, 127 << 8)
_FOR_SHOW = [("",), ("clear",), ("cls",), ("pause",), ("cls||clear",), ("cls || clear",)]
_STARTERS = ("subprocess", "os", "multiprocessing", "concurrent", "asyncio", __name__)


class Blame:
    """
    path_of  a file's path within the child's folder, or "" if it lies elsewhere
    own      the paths that are the student's
    wanted   the files that students hand in, whether or not this one did
    """

    def __init__(
        self, path_of: Callable[[object], str], own: Collection[str], wanted: Collection[str]
    ) -> None:
        self._path_of, self._own = path_of, own
        self._wanted = importable_names(wanted)

    def for_failure(
        self, error: BaseException, starters: Collection[str], unimported: Collection[str]
    ) -> tuple[str, str]:
        """Whose doing it is, or "", and the cause.

        starters    the files that tried to start a process during the test
        unimported  the names that the course's starter could not import
        """
        if paths := set(filter(None, map(self._path_of, starters))):
            whose = SANDBOX if paths.issubset(self._own) else COURSE
            return whose, "it starts a process, which the sandbox does not allow"
        if isinstance(error, NameError) and getattr(error, "name", None) in unimported:
            return COURSE, f"the starter could not import `{error.name}`; add it to `packages`"
        # A test may catch an exception, and fail with a message of its own.
        for each in _chain(error):
            if whose := self._whose(each):
                return whose, f"{type(each).__name__}: {each}"
        return (SETUP, f"{type(error).__name__}: {error}") if not self._paths(error) else ("", "")

    def for_skip(self, error: BaseException | None) -> str:
        paths = (path for each in _chain(error) for path in self._paths(each))
        return STUDENT if any(path in self._own for path in paths) else ""

    def _whose(self, error: BaseException) -> str:
        is_refusal = isinstance(error, OSError) and error.errno in _REFUSALS
        if (paths := self._paths(error)) and paths[-1] in self._own:
            return SANDBOX if is_refusal else ""
        if isinstance(error, ModuleNotFoundError):
            return "" if (error.name or "").rpartition(".")[2] in self._wanted else COURSE
        if is_refusal:
            return COURSE
        return SETUP if isinstance(error, OSError) else ""

    def _paths(self, error: BaseException) -> list[str]:
        """Of the folder's files that it passed through, the innermost last."""
        files = (frame.f_code.co_filename for frame, _ in walk_tb(error.__traceback__))
        return list(filter(None, map(self._path_of, files)))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def record_refused_processes(starters: list[str]) -> None:
    """From now on, a file that is refused a new process is added to `starters`. It may well catch
    the exception, and `os.system` raises none."""

    def record() -> None:
        for frame, _ in walk_stack(sys._getframe()):
            module = frame.f_globals.get("__name__", "")
            if module not in _STARTERS and module.partition(".")[0] not in _STARTERS:
                starters.append(frame.f_code.co_filename)
                return

    def recording(start: Callable[..., Any]) -> Callable[..., Any]:
        def start_or_record(*arguments: Any, **named: Any) -> Any:
            try:
                status = start(*arguments, **named)
            except PermissionError:
                record()
                raise
            if start is system and status in _NO_SHELL and arguments not in _FOR_SHOW:
                record()
            return status

        return start_or_record

    system = os.system
    for owner, name in ((subprocess.Popen, "__init__"), (os, "fork"), (os, "system")):
        if hasattr(owner, name):
            setattr(owner, name, recording(getattr(owner, name)))
