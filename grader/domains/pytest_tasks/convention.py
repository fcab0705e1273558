"""A case is one of the course's tests. The child asks the grader for the files that it needs, so a
child that runs only public tests never holds a hidden one."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.contract.convention import CourseTestsConvention, Source
from grader.core.case import Case
from grader.core.program import module_name
from grader.core.tasks import Task
from grader.core.text import listing
from grader.domains.pytest_tasks.messages import Test, function_of
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.sandbox.child.world import Batch, World

TOOLS = {"pytest": "pytest", "pytest_timeout": "pytest-timeout"}
GRADESCOPE_TOOLS = {"gradescope_utils": "gradescope-utils"}
_MODULES = (*TOOLS, *GRADESCOPE_TOOLS, "_pytest", "pluggy", "unittest", "doctest")


class Layout(NamedTuple):
    """How the tests meet the student's files. It reveals nothing about hidden tests.

    module         the name under which they import the task's file, or "" if they only run it
    names          the names that the public tests take from that module
    import_paths   the folders from which they import
    test_files     the public test files
    student_files  the files that students hand in
    requires       see `CourseTestsConvention.requires`
    """

    module: str
    names: Sequence[str]
    import_paths: Sequence[str]
    test_files: Sequence[str]
    student_files: Sequence[str]
    requires: Mapping[str, str]


class PytestConvention(CourseTestsConvention[PytestSettings]):
    def __init__(self, task: Task[PytestSettings], layout: Layout) -> None:
        super().__init__(task)
        self.layout, self.requires = layout, layout.requires
        self.defined_names = layout.names
        self.other_files = task.settings.other_files
        self.reserved_paths = (
            "conftest.py",
            "*/conftest.py",
            *map(glob.escape, layout.test_files),
            *(name + end for name in _MODULES for end in (".py", "/*")),
        )

    def preload(self) -> None:
        from grader.domains.pytest_tasks.runner.batch import BatchRunner

        self._runner = BatchRunner(self.layout.student_files)

    def install(self) -> None:
        self._runner.install()
        for path in (os.path.join(self._runner.folder, p) for p in self.layout.import_paths):
            if path not in sys.path:
                sys.path.append(path)

    def module_of(self, file: str) -> str:
        return self.layout.module if file == self.task.file else module_name(file)

    def run_batch(self, batch: Batch) -> None:
        self._runner.run(batch)

    def call(self, function: Any, world: World) -> Any:
        """`function` is the one that `Batch.run_next` was given, and runs one test."""
        return function()

    def call_source(self, case: Case) -> Source:
        return Source(f"pytest.main([{function_of(Test(*case.visible).id)!r}])")

    def rules(self) -> Iterator[str]:
        if self.other_files:
            yield f"Hand in {listing([f'`{name}`' for name in self.other_files])} too."
        yield (
            "A case is one test, and a criterion's tests share its points. A test that is skipped "
            "because of your code earns nothing. Your own tests, `conftest.py` and pytest settings "
            "are not used."
        )
        yield (
            "If your code alters pytest, or passes with an answer that equals everything, your "
            "grade waits for the course staff."
        )
        yield f"The self-check needs `python -m pip install {' '.join(self.requires.values())}`."
