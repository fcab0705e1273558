"""The author's side of a domain, which makes cases and models. It never reaches a student."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from grader.contract.judge import Judge
from grader.contract.settings import Settings
from grader.core.case import Case, Numbers, Oracle, Run
from grader.core.dice import Dice
from grader.core.tasks import Limits, Task

S = TypeVar("S")


@dataclass(frozen=True)
class Model:
    """An imagined student's function, run inside the grader.

    name   the mistake that it makes, or the style in which it is right
    usual  wrong under this task's rules, so `verify` requires the cases to catch it. Other
           forms only help to put a name to a failure, and may be harmless.
    form, style  what `Domain.together` needs, if the domain has it. Only models of one style are
           put together
    """

    name: str
    run: Callable[[Case], Run]
    usual: bool = True
    form: Any = None
    style: Hashable = None


def forms_of(
    mistakes: Iterable[tuple[Any, ...]],
    run: Callable[[Any, Case], Run],
    unseen: Collection[str] = (),
) -> list[Model]:
    """A model for each (name, code), or (name, code, change, style) where `change(style)` made the
    code. A name's first is the usual one, unless it is `unseen`: the task need not show it."""
    models, met = [], set(unseen)
    for name, code, *origin in mistakes:
        models.append(Model(name, partial(run, code), name not in met, *origin))
        met.add(name)
    return models


def both_changes(first: Model, second: Model) -> Any:
    """The code with the mistakes of two models from `forms_of`."""
    return second.form(first.form(first.style))


class Folder(NamedTuple):
    """An assignment's.

    task_files  what students hand in. A file of that name here may be the instructor's solution
    tables      every task's, as assignment.toml has it
    """

    path: Path
    starter: Mapping[str, bytes]
    solution: Mapping[str, bytes]
    task_files: Collection[str]
    packages: Sequence[str]
    tables: Sequence[Mapping[str, Any]]


class Materials(NamedTuple):
    """What a task needs from its assignment's folder, gathered once.

    public, hidden  files by relative path. The public ones go into the kit
    locked          those of them that are used in place of a student's file at the same path
    root            where they lie in the assignment's folder: "" or a path that ends in a slash
    points          by criterion, if they are not just those in assignment.toml
    facts           whatever else the domain found out
    cpu_seconds     the limit, where assignment.toml sets none
    """

    public: Mapping[str, bytes] = {}
    hidden: Mapping[str, bytes] = {}
    locked: Sequence[str] = ()
    root: str = ""
    points: Mapping[str, float] = {}
    facts: Any = None
    cpu_seconds: float = Limits.cpu_seconds


class Domain(ABC, Generic[S]):
    """One task's cases, judge and models."""

    settings_class: ClassVar[type[Settings]]
    # Families that the models do not really run, where any mistake may therefore show.
    unmodelled_families: ClassVar[tuple[str, ...]] = ()
    # Whether its cases and models follow from the grader's code and the task's settings alone.
    is_self_contained: ClassVar[bool] = True

    materials = Materials()

    def __init__(self, task: Task[S], scripts: Mapping[str, str]) -> None:
        """`scripts` are the Python files that lie beside assignment.toml, by name."""
        self.task, self.settings, self.scripts = task, task.settings, scripts

    def gather(self, folder: Folder) -> Materials:
        """What becomes `materials`. Raises `ValueError`, with the fix."""
        return Materials()

    def cautions(self) -> Iterator[str]:
        """What works, but may not be what the instructor meant."""
        return iter(())

    def hidden_criteria(self) -> Collection[str]:
        """Those that no public case tests."""
        return ()

    def public_dice(self) -> Dice:
        """For the public cases and the probes, which are the same for everyone."""
        return Dice("public").split(self.task.name)

    def public_cases(self, dice: Dice) -> list[Case]:
        """Those of the self-check. Every student is graded on them too, so they should be few."""
        return self.cases(dice)

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        """The hidden cases and the public ones, so that code which fails the self-check loses
        points on every seed. They go family by family, and slow code keeps those that it ends."""
        known = set(map(_content, public))
        hidden = [case for case in self.cases(dice) if _content(case) not in known]
        disclosed = [replace(case, disclosed=self.questions(case), memo={}) for case in public]
        return [case for family in _families([*disclosed, *hidden]) for case in family]

    def questions(self, case: Case) -> Sequence[Any]:
        """Those that a run may ask, for `Case.disclosed`: all of the positions, or any names."""
        return range(len(case.oracle)) if isinstance(case.oracle, Numbers) else ()

    def right_program(self) -> str | None:
        """For `verify` to run in the sandbox: a student's file that defines `right`, which is the
        task's function, or its class where the convention builds one."""
        return None

    def problems(self) -> Iterator[str]:
        """Why these settings cannot work together, with the fix. Only the first is asked for."""
        return iter(())

    @abstractmethod
    def judge(self) -> Judge[Any]: ...

    @abstractmethod
    def cases(self, dice: Dice) -> list[Case]:
        """The hidden cases for one seed. All chance must come from `dice`."""

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """The reverse of `Judge.describe`, for a case in assignment.toml. Raises `ValueError`, with
        the fix, unless it keeps the rules that the handout promises."""
        raise ValueError("this kind of task takes none; remove them")

    def rules(self) -> Iterable[str]:
        """For the handout, in Markdown: the rules that the convention does not state."""
        return ()

    def right_styles(self) -> Sequence[Model]:
        """Ways of being right that this task's rules permit."""
        return ()

    def mistakes(self) -> Sequence[Model]:
        return ()

    def together(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        """A function that makes both mistakes, if there can be one."""
        return None

    def size(self, case: Case) -> Any:
        """A sort key by which smaller cases come first."""
        return len(repr(case.visible))

    def simpler(self, case: Case) -> Iterator[Case]:
        """Cases strictly simpler than this one, the boldest first."""
        return iter(())

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        """Cases that look the same to this run, but where its unproven answer may be wrong."""
        return iter(())

    def probes_in(self, family: Sequence[Case]) -> Sequence[Case]:
        """Of one family's public cases, a few quick ones for the ladder."""
        return sorted(family, key=self.size)[:3]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Quick cases for the ladder, varied enough to tell mistakes apart."""
        return [case for family in _families(public_cases) for case in self.probes_in(family)]

    def stand_in(self) -> Oracle | None:
        """What `Convention.stand_in` asks, if this task's function is one that others call."""
        return None

    @property
    def follows_through(self) -> bool:
        """Whether this task is graded with stand-ins for the student's other, faulty functions."""
        return False


def _content(case: Case) -> tuple[str, str, str]:
    return case.family, repr(case.visible), repr(case.oracle)


def _families(cases: Iterable[Case]) -> Iterable[list[Case]]:
    families: dict[str, list[Case]] = {}
    for case in cases:
        families.setdefault(case.family, []).append(case)
    return families.values()
