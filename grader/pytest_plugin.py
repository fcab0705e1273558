"""`pytest --assignment game-search`: the self-check as a test per task and criterion.

Every pytest run on the machine loads this, so the grader is imported only once it is asked for.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from grader.core.results import Result
    from grader.core.tasks import Task

# The sandbox stops students' code. This only ends a check that is itself stuck.
_OUTER_GUARD_SECONDS = 1800


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("search-grader")
    group.addoption("--assignment", help="Check your work on this assignment's public cases.")
    group.addoption(
        "--assignment-work",
        metavar="PATH",
        help="Your folder, file, notebook or zip; by default, the current folder.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--assignment") is not None:
        config.pluginmanager.register(SelfCheck(config), "search-grader-self-check")


class SelfCheck:
    """Attaches each task's tests to the student's file, where an editor can show and rerun them."""

    def __init__(self, config: pytest.Config) -> None:
        with _plain_imports():
            from grader.assignment.loading import load_assignment
            from grader.core.errors import InputError

            try:
                self.assignment = load_assignment(config.getoption("--assignment"))
            except InputError as error:
                raise pytest.UsageError(str(error)) from None
        tasks = [task for _, task in self.assignment.tasks]
        self._work = _find_work(config, tasks)
        self.tasks: dict[Path, list[Task[Any]]] = {}
        for task in tasks:
            file = self._work if self._work.is_file() else self._work / task.file
            self.tasks.setdefault(file, []).append(task)
        self._result: Result | None = None
        self._fault = "the check was stopped before it finished"
        self._started = False

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        """Replaces pytest's own collector, which would import the file outside the sandbox."""
        others = yield
        if file_path not in self.tasks:
            return others
        return [WorkFile.from_parent(parent, path=file_path, check=self)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """A file that is absent, or outside `testpaths`, must not pass by having no tests."""
        if any("::" in argument for argument in config.args):
            return
        collected = {item.path for item in items if isinstance(item, Criterion)}
        named = {(config.invocation_params.dir / argument).resolve() for argument in config.args}
        if not named.isdisjoint(self.tasks):
            return
        for path in self.tasks:
            if path not in collected:
                file = WorkFile.from_parent(session, path=path, nodeid=path.name, check=self)
                items += session.genitems(file)

    def result(self) -> Result:
        """The check runs at most once, even if it fails or is stopped."""
        if not self._started:
            self._started = True
            with _plain_imports():
                self._run()
        if self._result is None:
            problem = f"the grader failed, through no fault of yours: {self._fault}"
            pytest.fail(problem, pytrace=False)
        return self._result

    def _run(self) -> None:
        from grader.assignment.building import build_suite
        from grader.core.results import Result
        from grader.grading.runner import grade
        from grader.submission.items import Refused
        from grader.submission.reading import read_submission

        try:
            result = grade(build_suite(self.assignment), read_submission(self._work))
        except Refused as refusal:
            result = Result("missing", None, self.assignment.about.max_score, reason=str(refusal))
        if result.status == "error":
            self._fault = result.reason
        else:
            self._result = result


class WorkFile(pytest.File):
    def __init__(self, *, check: SelfCheck, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._check = check

    def collect(self) -> Iterator[pytest.Collector]:
        for task in self._check.tasks[self.path]:
            yield TaskTests.from_parent(self, name=task.name, check=self._check, task=task)


class TaskTests(pytest.Collector):
    def __init__(self, *, check: SelfCheck, task: Task[Any], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._check, self._task = check, task

    def collect(self) -> Iterator[pytest.Item]:
        for name in self._task.points:
            yield Criterion.from_parent(self, name=name, check=self._check, task=self._task)


class Criterion(pytest.Item):
    def __init__(self, *, check: SelfCheck, task: Task[Any], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._check, self._task = check, task
        if _needs_outer_guard(self.config):
            self.add_marker(pytest.mark.timeout(_OUTER_GUARD_SECONDS))

    def setup(self) -> None:
        """A failure here is an error to pytest, so a grader fault is not a failed test."""
        self._check.result()

    def runtest(self) -> None:
        from grader.core.text import printable
        from grader.lms.checks import checks, notes_text

        result = self._check.result()
        if result.status == "missing":
            pytest.fail(printable(f"There is nothing to check: {result.reason}"), pytrace=False)
        rows = checks(self._check.assignment.about, result)
        row = next(r for r in rows if (r.task, r.criterion) == (self._task.name, self.name))
        self.user_properties += [("score", row.score), ("max_score", row.max_score)]
        if not row.passed:
            text = "\n\n".join(filter(None, (row.summary, row.details, notes_text(result))))
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._task.name}: {self.name}"


def _find_work(config: pytest.Config, tasks: list[Task[Any]]) -> Path:
    """Where the option says, else where pytest's own arguments lead, else here."""
    here = config.invocation_params.dir
    if given := config.getoption("--assignment-work"):
        work: Path = (here / given).resolve()
        if not work.exists():
            raise pytest.UsageError(f"--assignment-work: {given} does not exist")
        return work
    for argument in config.args:
        path = (here / argument.partition("::")[0]).resolve()
        folder = path if path.is_dir() else path.parent
        if any((folder / task.file).is_file() for task in tasks):
            return folder
    return here.resolve()


def _needs_outer_guard(config: pytest.Config) -> bool:
    """A timeout that the user has set is left to apply."""
    if not hasattr(config.option, "timeout_method"):
        return False
    chosen = config.getoption("timeout"), os.environ.get("PYTEST_TIMEOUT"), config.getini("timeout")
    return all(value in (None, "") for value in chosen)


@contextlib.contextmanager
def _plain_imports() -> Iterator[None]:
    """pytest rewrites the assertions of any installed package that has a plugin. For the grader
    that is slow and gains nothing, so it is turned off here."""
    hooks = [hook for hook in sys.meta_path if type(hook).__name__ == "AssertionRewritingHook"]
    sys.meta_path[:] = [hook for hook in sys.meta_path if hook not in hooks]
    try:
        yield
    finally:
        sys.meta_path[:0] = hooks
