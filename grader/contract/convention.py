"""How a student's function is called, and how its answer is read.

A convention is sent to the child together with every module that it imports, so it must import
nothing that holds an answer.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from grader.core.case import Case
from grader.core.program import module_name
from grader.core.tasks import Task
from grader.sandbox.child.world import Ask, Batch, World

S = TypeVar("S")


class Source(NamedTuple):
    """A call as Python text, from which the engine writes a snippet.

    call     an expression, whose value is then called `answer`
    setup    the lines that come before each call
    imports  the lines that come once, after the student's function is imported
    shown    what to print
    checks   conditions that a right answer meets
    walks_sets  whether the failure may depend on the order in which Python walks a set
    """

    call: str
    setup: Sequence[str] = ()
    imports: Sequence[str] = ()
    shown: str = "answer"
    checks: Sequence[str] = ()
    walks_sets: bool = False


class Convention(ABC, Generic[S]):
    # A convention that builds the student's class itself is handed the class. It then calls
    # `world.adapt(getattr(instance, self.method))`. Any other gets something ready to call.
    builds_class = False
    # The method that is called, unless the task names another.
    method = ""
    # The files that snippets import, each with the module that it is written from. They go into
    # the bundled starters, and into the kit of any starter that lacks them.
    support: Mapping[str, str] = MappingProxyType({})
    # Files of a project that students have already, which a kit must not overwrite.
    project_files: Collection[str] = ()
    # Whether the instructor's own code does the calling, through `run_batch`.
    runs_course_code = False
    # Packages that `call` cannot do without, each with its name for pip.
    requires: Mapping[str, str] = MappingProxyType({})
    # What students hand in for this task, beside its file.
    other_files: Sequence[str] = ()
    # Patterns of paths at which a student's file is left out.
    reserved_paths: Collection[str] = ()
    # A pattern for the name of each parameter whose value feedback shows. See `Run.sightings`.
    watched: Sequence[str] = ()

    def __init__(self, task: Task[S]) -> None:
        self.task, self.settings = task, task.settings
        self.method = task.method or self.method

    @property
    def builds_on(self) -> str:
        """Another task's function that every call needs, so that a fault there can show here."""
        return ""

    @property
    def defined_names(self) -> Sequence[str]:
        """What the student's file defines, by which it is found under another name."""
        return [self.task.defined_name]

    def preload(self) -> None:
        """In the server, while the grader's modules can still be imported."""

    def install(self) -> None:
        """In the child, before the student's file is imported."""

    def module_of(self, file: str) -> str:
        """The name under which a file is imported before any case, or "" if it is not."""
        return module_name(file)

    def run_batch(self, batch: Batch) -> None:
        """In the child, where the convention `runs_course_code`."""
        raise NotImplementedError

    @abstractmethod
    def call(self, function: Any, world: World) -> Any:
        """In the child. What it returns is made into plain data, and sent to the judge."""

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        """In the child: a right version of this task's function, for grading those that call it.
        `own` is the student's or None, and `ask` reaches the oracle from `Domain.stand_in`."""
        raise NotImplementedError

    def decode(self, raw: Any, case: Case) -> Any:
        """The domain's form of an answer, whatever plain data the child sent."""
        return raw

    @abstractmethod
    def call_source(self, case: Case) -> Source:
        """The same call of `task.callee`, as it is made beside the starter's files."""

    def rules(self) -> Iterable[str]:
        """For the handout, in Markdown."""
        return ()
