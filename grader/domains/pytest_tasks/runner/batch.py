"""Running a batch of tests in the child, and reporting how each ended and who is to blame."""

from __future__ import annotations

import contextlib
import errno
import os
import posixpath
import re
import shutil
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module
from itertools import groupby
from numbers import Real
from pathlib import Path
from traceback import extract_tb, walk_stack, walk_tb
from typing import Any

import pytest

from grader.core.program import importable_names
from grader.domains.pytest_tasks import messages
from grader.domains.pytest_tasks.messages import Report, Test, function_of
from grader.domains.pytest_tasks.runner import forgery
from grader.domains.pytest_tasks.runner.session import Session
from grader.sandbox.child.world import Batch

_LONGEST_MESSAGE = 2000
_MOST_ALTERED = 20
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")
_REFUSALS = (errno.EPERM, errno.EACCES, errno.EXDEV)
# What `os.system` returns where no shell can be started.
_NO_SHELL = (-1, 127 << 8)
# Commands that only tidy the screen, whose failure does no harm.
_COSMETIC = [("",), ("clear",), ("cls",), ("pause",), ("cls||clear",), ("cls || clear",)]
_SPAWNING_MODULES = ("subprocess", "os", "multiprocessing", "concurrent", "asyncio", __name__)


class BatchRunner:
    """Made in the server, before any student's code runs.

    student_files  the files that students hand in
    spawners       the files that were refused a new process, since the latest test began
    """

    def __init__(self, student_files: Collection[str]) -> None:
        for name in ("doctest", "pytest_timeout"):
            import_module(name)
        self.folder, self.student_files = os.getcwd(), student_files
        self.framework = forgery.Framework()
        self.spawners: list[str] = []
        self._is_installed = False

    def install(self) -> None:
        if not self._is_installed:
            _record_refused_processes(self.spawners)
            self._is_installed = True

    def run(self, batch: Batch) -> None:
        """Each folder of tests gets a run of pytest to itself."""
        pending = [Test(*visible) for visible in batch.visibles]
        tolerated = batch.loader.tolerated
        batch.prepare()
        try:
            os.chdir(batch.folder)
            written = self._lay_out(batch.ask(messages.FILES), {t.path for t in pending}, batch.own)
        except OSError as error:
            for _ in pending:
                batch.run_next(partial(_own_fault, error))
            return
        batch.loader.tolerated = set(tolerated) - written
        batch = batch._replace(own=set(batch.own) - written)
        while pending:
            batch.prepare()
            _, tests = next(groupby(pending, lambda test: posixpath.dirname(test.path)))
            del pending[: _GradedSession(self, batch, list(tests)).run_tests()]
        batch.loader.tolerated = tolerated

    def _lay_out(
        self, files: Mapping[str, bytes], tests: set[str], own: Collection[str]
    ) -> set[str]:
        """Writes the course's files, and returns their paths. A student's file at the same path is
        kept, as it is one that they may edit, unless it is a test file."""
        folders = {each.as_posix() for path in tests for each in Path(path).parents} - {"."}
        folders -= {each.as_posix() for path in self.student_files for each in Path(path).parents}
        for path in own:
            # It would come before the course's module of that name, or make the tests a package.
            if path.endswith(".py") and posixpath.dirname(path) in folders:
                Path(path).unlink(missing_ok=True)
        written = {n for n in files if n in tests or n not in own or not os.path.exists(n)}
        for name in written:
            _write(Path(name), files[name])
        return written


def _own_fault(error: Exception) -> Report:
    """For an error in pytest or in this module. What a test raises never gets this far."""
    message = f"the tests could not be run ({type(error).__name__}: {error})"
    return Report(messages.FAILED, message[:_LONGEST_MESSAGE], blame=messages.COURSE)


def _write(path: Path, content: bytes) -> None:
    """Replaces any file or folder that is in the way."""
    for above in (each for each in path.parents if each.is_file()):
        above.unlink()
    if path.is_dir():
        shutil.rmtree(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


class _GradedSession(Session):
    def __init__(self, runner: BatchRunner, batch: Batch, tests: Sequence[Test]) -> None:
        super().__init__(batch.folder, batch.loader, tests[0].names, list(batch.own))
        self._runner, self._batch, self._tests = runner, batch, tests
        self._blame = _Blame(self.path_of, batch.own, runner.student_files)
        self._wildcards = forgery.Wildcards(self._is_own, self._is_courses)
        self._finished, self._can_go_on = 0, True
        self._reports: list[pytest.TestReport] = []
        self._raised: list[BaseException] = []
        self._overrun: BaseException | None = None

    def run_tests(self) -> int:
        """Returns how many tests ended: at least one, and not all if a test ended pytest."""
        self._runner.spawners.clear()
        # pytest would look for settings in the student's files, and above the folder.
        options = ["-c", os.devnull, *self._tests[0].options]
        self.run(options, list(dict.fromkeys(test.path for test in self._tests)))
        if not self._finished:
            self.use([])
        return self._finished

    def use(self, items: Sequence[pytest.Item]) -> None:
        by_function: dict[str, dict[str, pytest.Item]] = {}
        for item in items:
            by_function.setdefault(function_of(item.nodeid), {})[self.id_of(item)] = item
        chosen = [_items_for(t, by_function.get(function_of(t.id), {})) for t in self._tests]
        queue = deque(item for each in chosen for item in each)
        for test, own_items in zip(self._tests, chosen, strict=True):
            self._finished += 1
            self._batch.run_next(partial(self._run_test, test, len(own_items), queue))
            if not self._can_go_on:
                break
        self._batch.prepare()

    def _run_test(self, test: Test, count: int, queue: deque[pytest.Item]) -> Report:
        """The test's items are the first `count` of the queue. An ordinary exception in the test is
        raised again, so that it is explained as in any other task."""
        try:
            ending = self._run_items(count, queue) if count else self._uncollected(test)
        except (MemoryError, pytest.exit.Exception):
            raise
        except Exception as error:
            return _own_fault(error)
        if isinstance(ending, BaseException):
            raise ending
        return ending

    def _run_items(self, count: int, queue: deque[pytest.Item]) -> Report | BaseException:
        self._reports, self._raised, self._overrun = [], [], None
        self._runner.spawners.clear()
        for _ in range(count):
            item = queue.popleft()
            function = getattr(item, "obj", None)
            # What escapes from pytest, as `pytest.exit` does, leaves it unfit for another test.
            self._can_go_on = False
            item.ihook.pytest_runtest_protocol(item=item, nextitem=queue[0] if queue else None)
            self._can_go_on = True
            if missing := self.missing.error_in(item):
                return missing
        score = getattr(function, "__score__", None)
        report = self._ending(item, float(score) if isinstance(score, Real) else None)
        if isinstance(report, BaseException):
            return report
        altered = [
            *self._runner.framework.altered(),
            *forgery.hooks_from(item.config, self._is_own),
        ]
        wildcard = self._wildcards.after_test()
        return report._replace(wildcard=wildcard, altered=altered[:_MOST_ALTERED])

    def _ending(self, item: pytest.Item, score: float | None) -> Report | BaseException:
        failed = [report for report in self._reports if report.failed]
        # A subtest has a `context`, and its skip is not the whole test's.
        skipped = [r for r in self._reports if r.skipped and not hasattr(r, "context")]
        if skipped and not failed:
            outcome = messages.XFAILED if hasattr(skipped[0], "wasxfail") else messages.SKIPPED
            reason = skipped[0].longrepr[2] if type(skipped[0].longrepr) is tuple else ""
            blame = self._blame.for_skip(next(iter(self._raised), None))
            return Report(outcome, reason[:_LONGEST_MESSAGE], blame=blame)
        errors = [each for each in self._raised if not isinstance(each, pytest.skip.Exception)]
        error = self._overrun
        if error is None and failed and errors:
            error = errors[0]
        if error:
            if isinstance(item, pytest.DoctestItem):
                text = str(item.repr_failure(pytest.ExceptionInfo.from_exception(error)))
                return Report(messages.FAILED, text[text.rfind(">>> ") :][:_LONGEST_MESSAGE])
            return self._failure(error, item.path, score)
        if failed:
            return Report(messages.FAILED, failed[0].longreprtext[:_LONGEST_MESSAGE], score=score)
        return Report(messages.PASSED, score=score)

    def _uncollected(self, test: Test) -> Report | BaseException:
        error = self.error_for(test.path)
        if error is None:
            return Report(messages.SKIPPED, "it was not found", blame=messages.STUDENT)
        if isinstance(error, pytest.skip.Exception):
            return Report(messages.SKIPPED, str(error), blame=self._blame.for_skip(error))
        return self._failure(error, Path(self.folder, test.path), None)

    def _failure(
        self, error: BaseException, file: Path, score: float | None
    ) -> Report | BaseException:
        notes = (note for note in self._batch.loader.notes if note["file"] not in self._batch.own)
        unimported = [name for note in notes if note.get("imports") for name in note["binds"]]
        blame, cause = self._blame.for_failure(error, self._runner.spawners, unimported)
        if isinstance(error, pytest.FixtureLookupError):
            blame, message = messages.SETUP, f"no fixture is called {error.argname}"
        elif isinstance(error, AssertionError | pytest.fail.Exception):
            is_caused = blame in (messages.COURSE, messages.SANDBOX)
            message = f"{cause}\n{error}" if is_caused else str(error)
        elif isinstance(error, MemoryError) or not (blame or score is not None):
            return error
        else:
            message = cause or f"{type(error).__name__}: {error}"
        frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename == str(file)]
        place = f"{frames[-1].lineno}: {frames[-1].line}" if frames else ""
        # The folder and addresses differ between runs, and results must not.
        message = _ADDRESS.sub("", message.replace(self.folder + os.sep, ""))[:_LONGEST_MESSAGE]
        return Report(messages.FAILED, message, place, score, blame)

    def after_own_import(self, module: Any) -> None:
        self._wildcards.after_import(module)

    def _is_own(self, file: str) -> bool:
        return self.path_of(file) in self._batch.own

    def _is_courses(self, file: str) -> bool:
        return os.path.isabs(file) and bool(self.path_of(file)) and not self._is_own(file)

    def _unsubmitted(self, paths: Sequence[str], base: str = ".") -> list[str]:
        """In place of Gradescope's check, which looks in a folder that only Gradescope has."""
        handed_in = self._batch.handed_in
        return [path for path in paths if self.path_of(os.path.join(base, path)) not in handed_in]

    def pytest_sessionstart(self) -> None:
        with contextlib.suppress(ImportError):
            files = import_module("gradescope_utils.autograder_utils.files")
            vars(files).update(check_submitted_files=self._unsubmitted)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo is not None:
            self._raised.append(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_timeout_set_timer(self, settings: Any) -> bool:
        """An alarm whatever the mark asks for, as pytest-timeout's thread would end the child."""

        def overrun(*_: object) -> None:
            # Remembered, as a bare `except:` would swallow it.
            self._overrun = pytest.fail.Exception(f"Timeout: over {settings.timeout:g} s")
            raise self._overrun

        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, overrun)
            signal.setitimer(signal.ITIMER_REAL, settings.timeout)
        return True

    def pytest_timeout_cancel_timer(self) -> bool:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_REAL, 0)
        return True


def _items_for(test: Test, siblings: Mapping[str, pytest.Item]) -> list[pytest.Item]:
    """Parameters that come from the student's code can have other names here, or be more."""
    items = list(siblings.values())
    own = [siblings[test.id]] if test.id in siblings else items[test.position : test.position + 1]
    extra = items[test.siblings :] if test.position == test.siblings - 1 else []
    return list(dict.fromkeys([*own, *extra]))


class _Blame:
    """Tells from a test's exception whether the student's code had any part in it.

    path_of        a file's path within the child's folder, or "" if it lies elsewhere
    own            the paths that are the student's
    student_files  the files that students hand in, whether or not this one did
    """

    def __init__(
        self, path_of: Callable[[object], str], own: Collection[str], student_files: Collection[str]
    ) -> None:
        self._path_of, self._own = path_of, own
        self._student_modules = importable_names(student_files)

    def for_failure(
        self, error: BaseException, spawners: Collection[str], unimported: Collection[str]
    ) -> tuple[str, str]:
        """Who is to blame, or "", and the cause.

        spawners    the files that tried to start a process during the test
        unimported  the names that the course's starter could not import
        """
        if paths := set(filter(None, map(self._path_of, spawners))):
            whose = messages.SANDBOX if paths.issubset(self._own) else messages.COURSE
            return whose, "it starts a process, which the sandbox does not allow"
        if isinstance(error, NameError) and getattr(error, "name", None) in unimported:
            cause = f"the starter could not import `{error.name}`; add it to `packages`"
            return messages.COURSE, cause
        # A test may catch an exception, and fail with a message of its own.
        for each in _chain(error):
            if whose := self._whose(each):
                return whose, f"{type(each).__name__}: {each}"
        if self._paths(error):
            return "", ""
        return messages.SETUP, f"{type(error).__name__}: {error}"

    def for_skip(self, error: BaseException | None) -> str:
        paths = (path for each in _chain(error) for path in self._paths(each))
        return messages.STUDENT if any(path in self._own for path in paths) else ""

    def _whose(self, error: BaseException) -> str:
        is_refusal = isinstance(error, OSError) and error.errno in _REFUSALS
        if (paths := self._paths(error)) and paths[-1] in self._own:
            return messages.SANDBOX if is_refusal else ""
        if isinstance(error, ModuleNotFoundError):
            module = (error.name or "").rpartition(".")[2]
            return "" if module in self._student_modules else messages.COURSE
        if is_refusal:
            return messages.COURSE
        return messages.SETUP if isinstance(error, OSError) else ""

    def _paths(self, error: BaseException) -> list[str]:
        """The folder's files that the exception passed through, the innermost last."""
        files = (frame.f_code.co_filename for frame, _ in walk_tb(error.__traceback__))
        return list(filter(None, map(self._path_of, files)))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _record_refused_processes(spawners: list[str]) -> None:
    """From now on, a file that is refused a new process is added to `spawners`. It may well catch
    the exception, and `os.system` raises none."""

    def record() -> None:
        for frame, _ in walk_stack(sys._getframe()):
            module = frame.f_globals.get("__name__", "")
            if (
                module not in _SPAWNING_MODULES
                and module.partition(".")[0] not in _SPAWNING_MODULES
            ):
                spawners.append(frame.f_code.co_filename)
                return

    def recording(start: Callable[..., Any]) -> Callable[..., Any]:
        def start_or_record(*arguments: Any, **named: Any) -> Any:
            try:
                status = start(*arguments, **named)
            except PermissionError:
                record()
                raise
            if start is system and status in _NO_SHELL and arguments not in _COSMETIC:
                record()
            return status

        return start_or_record

    system = os.system
    for owner, name in ((subprocess.Popen, "__init__"), (os, "fork"), (os, "system")):
        if hasattr(owner, name):
            setattr(owner, name, recording(getattr(owner, name)))
