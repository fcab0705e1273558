"""How a student's function is called, and how its answer is read.

A convention is sent to the child together with every module that it imports, so it must import
nothing that holds an answer.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from grader.core.case import Case
from grader.core.tasks import Task
from grader.sandbox.child.world import Ask, BatchCaller, World

S = TypeVar("S")


class Source(NamedTuple):
    """A call as Python text, from which the engine writes a snippet.

    call        an expression, whose value is then called `answer`
    setup       the lines that come before each call
    imports     the lines that come once, after the student's function is imported
    shown       what to print
    checks      conditions that a right answer meets
    walks_sets  whether the failure may depend on the order in which Python iterates over a set
    """

    call: str
    setup: Sequence[str] = ()
    imports: Sequence[str] = ()
    shown: str = "answer"
    checks: Sequence[str] = ()
    walks_sets: bool = False


class Convention(Generic[S]):
    """By default, the function's arguments are the items of `Case.visible`."""

    # A convention that builds the student's class itself is handed the class. It then calls
    # `world.adapt(getattr(instance, self.method))`. Any other gets something ready to call.
    builds_class = False
    # The method that is called, unless the task names another.
    method = ""
    # The files that snippets import, each with the module that it is copied from. They go into
    # the bundled starters, and into the kit of any starter that lacks them.
    support: Mapping[str, str] = MappingProxyType({})
    # Files of a project that students have already, which a kit must not overwrite.
    project_files: Collection[str] = ()
    # A pattern for the name of each parameter whose value feedback shows. See `Run.read_contexts`.
    watched: Sequence[str] = ()
    # The functions that a student's file may not try out while it is imported. See `child.demos`.
    not_tried: Sequence[str] = ()

    def __init__(self, task: Task[S]) -> None:
        self.task, self.settings = task, task.settings
        self.method = task.method or self.method

    def call(self, function: Any, world: World) -> Any:
        """Runs in the child. What it returns is made into plain data, and sent to the judge."""
        return function(*world.visible)

    def call_source(self, case: Case) -> Source:
        """The same call as Python text, which a student can run beside the starter's files."""
        return Source(f"{self.task.callee}({', '.join(map(repr, case.visible))})")

    def rules(self) -> Iterable[str]:
        """For the handout, in Markdown."""
        return ()

    @property
    def scripts(self) -> Mapping[str, str]:
        """The instructor's files that snippets import, and which therefore go into the kit."""
        return self.task.adapter.files if self.task.adapter else {}

    def install(self) -> None:
        """Runs in the child, before the student's file is imported."""

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        """Runs in the child: a right version of this task's function, for grading those that call
        it. `own` is the student's or None, and `ask` reaches the oracle from `Kind.stand_in`."""
        raise NotImplementedError

    @property
    def builds_on(self) -> str:
        """Another task's function that every call needs, so that a fault there can show here."""
        return ""


class CourseTestsConvention(Convention[S], BatchCaller):
    """The course's own tests do the calling, and so decide which files and packages are needed."""

    # Packages that the tests cannot do without, each with its name for pip.
    requires: Mapping[str, str]
    # What the task's file must define, by which it is found under another name.
    defined_names: Sequence[str]
    # What students hand in for this task, beside its file.
    other_files: Sequence[str]
    # Patterns of paths at which a student's file is left out.
    reserved_paths: Collection[str]
