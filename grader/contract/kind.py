"""A kind of task: what `kind = "..."` names in assignment.toml. It never reaches a student.

A kind must write `Kind.cases` and `Kind.judge`, and its judge needs an `Assessment`. Everything
else has a default. docs/maintainers.md has a complete example.
"""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from grader.contract.diagnostics import Shrinker
from grader.contract.judge import Judge
from grader.contract.models import Models
from grader.core.case import Case, Numbers, Oracle
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.core.results import TaskResult
from grader.core.tasks import Call, Limits, Script, Settings, Task

S = TypeVar("S")

_PROBES_PER_FAMILY = 3


class Folder(NamedTuple):
    """An assignment's folder.

    task_files  what students hand in. A file of that name here may be the instructor's solution
    tables      every task's table, as assignment.toml has it
    scripts     the Python files that lie beside assignment.toml
    """

    path: Path
    starter: Mapping[str, bytes]
    solution: Mapping[str, bytes]
    task_files: Collection[str]
    packages: Sequence[str]
    tables: Sequence[Mapping[str, Any]]
    scripts: Mapping[str, str] = {}

    def script(self, file: str, *, is_public: bool = True) -> Script:
        """One of the `scripts`, with those that it imports. A file of the students' comes first,
        since a script of its name may be the instructor's solution."""
        theirs = {*self.task_files, *self.starter, *self.solution}
        secret = {name for table in self.tables for name in _secret_scripts(table)}
        needed = [file]
        for each in needed:
            for name in (f"{module}.py" for module in imported_modules(each, self.scripts[each])):
                if name in secret and is_public:
                    raise InputError(f"{each} goes to students, so it cannot import {name}")
                if name in self.scripts and name not in theirs and name not in needed:
                    needed.append(name)
        return Script(file, self.scripts[file], {name: self.scripts[name] for name in needed[1:]})


def _secret_scripts(table: Mapping[str, Any]) -> list[str]:
    """A task's problems and its staff's agents, from a table that has not been validated yet."""
    opponents = table.get("opponents")
    agents = opponents.values() if isinstance(opponents, dict) else ()
    named = [table.get("problems"), *(each.get("plays") for each in agents if type(each) is dict)]
    return [str(name).partition(":")[0].strip() for name in named]


def imported_modules(file: str, source: str) -> list[str]:
    """The top-level modules that a script imports. Raises `InputError` if it does not compile."""
    try:
        compile(source, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: SyntaxError: {error.msg}") from None
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return [name.partition(".")[0] for name in names]


class Materials(NamedTuple):
    """What a task needs from its assignment's folder, gathered once.

    public, hidden  files by relative path. The public ones go into the kit
    locked          those of them that are used in place of a student's file at the same path
    root            where they lie in the assignment's folder: "" or a path that ends in a slash
    points          by criterion, if they are not just those in assignment.toml
    facts           whatever else the kind found out
    cpu_seconds     the limit, where assignment.toml sets none
    """

    public: Mapping[str, bytes] = {}
    hidden: Mapping[str, bytes] = {}
    locked: Sequence[str] = ()
    root: str = ""
    points: Mapping[str, float] = {}
    facts: Any = None
    cpu_seconds: float = Limits.cpu_seconds


class Trial(NamedTuple):
    """What `verify` says of a task whose runs do not repeat. The table begins with its headings."""

    table: Sequence[Sequence[str]] = ()
    remarks: Sequence[str] = ()
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()


class Solved(NamedTuple):
    """How the instructor's solution did on one task, and the seconds that grading it took."""

    result: TaskResult
    seconds: float


class Kind(ABC, Generic[S]):
    settings_class: ClassVar[type[Settings]] = Settings
    # Whether its cases and models follow from the grader's code, the task's settings and its
    # materials alone. Only then can they be cached.
    is_self_contained: ClassVar[bool] = True

    # Whether its convention has `inputs`, and so takes the keys of a `Call`.
    takes_call = False

    materials = Materials()

    def __init__(self, task: Task[S], scripts: Mapping[str, str]) -> None:
        """`scripts` are the Python files that lie beside assignment.toml, by name."""
        self.task, self.settings, self.scripts = task, task.settings, scripts

    @abstractmethod
    def cases(self, dice: Dice) -> list[Case]:
        """The hidden cases for one seed. All chance must come from `dice`."""

    @abstractmethod
    def judge(self) -> Judge[Any]: ...

    def rules(self) -> Iterable[str]:
        """For the handout, in Markdown: the rules that the convention does not state."""
        return ()

    def background(self) -> Sequence[str]:
        """Rules that the handout states once, for all the tasks that have the very same ones."""
        return ()

    # Optional: better feedback.

    def shrinker(self) -> Shrinker[Any]:
        return Shrinker()

    def models(self) -> Models[Any]:
        return Models(self.task)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Quick diagnostic cases, varied enough to tell mistakes apart."""
        size = self.shrinker().size
        families = (sorted(family, key=size) for family in by_family(public_cases))
        return [case for family in families for case in family[:_PROBES_PER_FAMILY]]

    def for_right_program(self, task: Task[S]) -> Kind[S]:
        """This kind for the task as `Models.right_program` solves it, with no adapter."""
        kind = type(self)(task, self.scripts)
        kind.materials = self.materials
        return kind

    def trial(
        self, cases: Sequence[Case], solved: Solved | None, submission_seconds: float | None
    ) -> Trial:
        """Takes the place of models and of the check on a solution, unless runs `repeat`."""
        return Trial()

    # Optional: reading the assignment.

    def call_problems(self) -> Iterator[str]:
        """Like `problems`, for the keys of the task's `Call`. These are looked for first."""
        written = [key for key, value in vars(self.task.call).items() if value != vars(Call())[key]]
        if self.takes_call:
            yield from self.judge().convention.form.problems()
        elif written:
            yield f"`{written[0]}` is not for this kind of task; remove it, or write an `adapter`"

    def problems(self) -> Iterator[str]:
        """Why these settings cannot work together, with the fix. Only the first is shown."""
        return iter(())

    def warnings(self) -> Iterator[str]:
        """What works, but may not be what the instructor meant."""
        return iter(())

    def gather(self, folder: Folder) -> Materials:
        """What becomes `materials`. Raises `ValueError`, with the fix."""
        return Materials()

    def limits(self, written: Limits) -> Limits:
        """The limits on a call, if they follow from others."""
        return written

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """The reverse of `Judge.describe`, for a case in assignment.toml. Raises `ValueError`, with
        the fix, unless it keeps the rules that the handout promises."""
        raise ValueError("this kind of task takes none; remove them")

    def sample_cases(self, dice: Dice) -> list[Case]:
        """For `grader adopt`, which tries many tasks: cases like the graded ones, made quickly."""
        return self.graded_cases(dice, self.public_cases(public_dice(self.task)))

    # Optional: which cases are public.

    def public_cases(self, dice: Dice) -> list[Case]:
        """The self-check's cases. Every student is graded on them too, so they should be few."""
        return self.cases(dice)

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        """The hidden cases and the public ones, so that code which fails the self-check loses
        points on every seed. They run family by family, so slow code keeps those it finishes.

        A task that is judged by a rate of success returns only the hidden ones: a table of
        answers to the public cases would raise its rate."""
        known = set(map(_content, public))
        hidden = [case for case in self.cases(dice) if _content(case) not in known]
        families = by_family([*map(self.disclosed, public), *hidden])
        return [case for family in families for case in family]

    def disclosed(self, case: Case) -> Case:
        """A public case, as it is run with no round trips."""
        return replace(case, disclosed=self.questions(case), memo={})

    def hidden_criteria(self) -> Collection[str]:
        """The criteria that no public case tests."""
        return ()

    def questions(self, case: Case) -> Sequence[Any]:
        """All that a run of this public case may ask, for `Case.disclosed`."""
        return range(len(case.oracle)) if isinstance(case.oracle, Numbers) else ()

    # Optional: functions that call each other.

    def stand_in(self) -> Oracle | None:
        """What `Convention.stand_in` asks, if this task's function is one that others call."""
        return None

    @property
    def uses_stand_ins(self) -> bool:
        """Whether this task is graded with stand-ins for the student's other, faulty functions."""
        return False


def public_dice(task: Task[Any]) -> Dice:
    """For the public cases and the probes, which are the same for everyone."""
    return Dice("public").split(task.name)


def by_family(cases: Iterable[Case]) -> Iterable[list[Case]]:
    families: dict[str, list[Case]] = {}
    for case in cases:
        families.setdefault(case.family, []).append(case)
    return families.values()


def _content(case: Case) -> tuple[str, str, str]:
    return case.family, repr(case.visible), repr(case.oracle)
