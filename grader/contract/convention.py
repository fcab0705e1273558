"""How a student's function is called, and how its answer is read.

A convention is sent to the child together with every module that it imports, so it must import
nothing that holds an answer.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from types import CodeType, MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from grader.contract import running
from grader.contract.calls import Form, Lines
from grader.core.case import Case
from grader.core.tasks import Call, Task
from grader.sandbox.child.world import Ask, BatchCaller, World

S = TypeVar("S")

# What is filled into a convention's `inputs` for one case, as pairs of a name and a value.
Facts = tuple[tuple[str, Any], ...]

RUNNING = "grader_call"
_CACHED = ("form", "has_own_call")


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
    # The functions that a student's file may not try out while it is imported. See `child.demos`.
    not_tried: Sequence[str] = ()
    # What a task's `Call` can name, each with its Python, which may hold {facts}.
    inputs: Mapping[str, str] = MappingProxyType({})
    # See `Form`.
    recorded: Collection[str] = ()
    filled, false_is_none = "", True

    def __init__(self, task: Task[S]) -> None:
        self.task, self.settings = task, task.settings
        self.method = task.method or self.method

    def __getstate__(self) -> dict[str, Any]:
        """A sandbox is kept for as long as its conventions pickle alike."""
        return {name: value for name, value in vars(self).items() if name not in _CACHED}

    def usual_call(self) -> Call:
        """What the task's own `Call` leaves open."""
        return Call(arguments=())

    @cached_property
    def form(self) -> Form:
        written, usual = self.task.call, self.usual_call()
        call = replace(written, globals={**usual.globals, **written.globals})
        if written.arguments is None and not written.script:
            call = replace(call, arguments=usual.arguments)
        if written.answer == Call.answer:
            call = replace(call, answer="printed" if written.script else usual.answer)
        return Form(self.task, call, self.inputs, self.recorded, self.filled, self.false_is_none)

    @cached_property
    def has_own_call(self) -> bool:
        """Whether the task's keys describe a call that the kind's own rules do not."""
        return self.task.call != Call() or (bool(self.inputs) and self.form.builds_class)

    @property
    def stops_demos_at(self) -> Sequence[str]:
        """`not_tried`, and the function of a task that has its own call, as labs end in a demo."""
        own = [self.task.function.rpartition(".")[2]] if self.has_own_call else []
        return [*self.not_tried, *own]

    def may_stop_demo(self, variables: dict[str, Any]) -> bool:
        """Runs in the child, with the global variables of a function in `stops_demos_at`."""
        return True

    @property
    def takes_class(self) -> bool:
        """Whether `call` is handed the student's class, and not a method of a new object."""
        return self.builds_class or (self.has_own_call and self.form.builds_class)

    @property
    def snippet_files(self) -> Mapping[str, str]:
        """`support`, and what the task's own call needs."""
        is_needed = self.inputs and self.form.helpers
        return {**self.support, **({f"{RUNNING}.py": running.__name__} if is_needed else {})}

    def invoke(self, function: Any, world: World, facts: Facts = (), /, **names: Any) -> Any:
        """Runs in the child: makes the task's call, with the `names` that its inputs need."""
        names.update(f=function, printed=world.printed_by)
        if self.has_own_call:
            names.update(adapted=world.adapt, run=running.run, typing=running.typing)
            names.update(statements=world.statements, file=world.file, having=running.having)
            names["load"] = lambda *file, **given: world.found_in(running.load(*file, **given))
        exec(_compiled(self, facts), names)
        return names["answer"]

    def lines(self, function: str, facts: Facts = ()) -> Lines:
        inputs = {name: text.format_map(dict(facts)) for name, text in self.inputs.items()}
        return self.form.lines(function, inputs)

    def written(self, source: Source, facts: Facts = ()) -> Source:
        """`invoke` as Python text, after the lines of a `source` that define those names."""
        task, helpers = self.task, self.form.helpers
        lines = self.lines(task.defined_name if self.takes_class else task.callee, facts)
        imports = [f"from {RUNNING} import {', '.join(helpers)}"] if helpers else []
        return source._replace(
            call=lines.answer,
            setup=[*source.setup, *lines.setup],
            imports=[*source.imports, *imports],
        )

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


@lru_cache(maxsize=256)
def _compiled(convention: Convention[Any], facts: Facts) -> CodeType:
    setup, answer = convention.lines("f", facts)
    return compile("\n".join([*setup, f"answer = {answer}"]), "<call>", "exec")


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
