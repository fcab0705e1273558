"""The half of a task kind that makes cases. It stays on the instructor's side."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from grader.dice import Dice
from grader.kinds.judge import Judge
from grader.suite import Case, Run, Task

if TYPE_CHECKING:
    from grader.assignment.settings import TaskSettings


@dataclass(frozen=True)
class Model:
    """An imagined student's function, run inside the grader.

    name   the mistake that it makes, or the style in which it is right
    usual  wrong under this task's rules, so `verify` requires the cases to catch it. Other
           forms only help to put a name to a failure, and may be harmless.
    """

    name: str
    run: Callable[[Case], Run]
    usual: bool = True


class Maker(ABC):
    # The keys that this kind accepts under [[tasks]].
    settings: ClassVar[type[TaskSettings]]

    def __init__(self, task: Task, scripts: Mapping[str, str]) -> None:
        """`scripts` are the Python files that lie beside assignment.toml, by name."""
        self.task = task
        self.scripts = scripts

    @abstractmethod
    def judge(self) -> Judge: ...

    @abstractmethod
    def cases(self, dice: Dice) -> list[Case]:
        """The cases for one seed. All chance must come from `dice`."""

    def rules(self) -> Sequence[str]:
        """For the handout, in Markdown: every rule that the cases test."""
        return ()

    def right_styles(self) -> Sequence[Model]:
        """Ways of being right that this task's rules permit."""
        return ()

    def mistakes(self) -> Sequence[Model]:
        return ()

    def size(self, case: Case) -> Any:
        """A sort key by which smaller cases come first."""
        return len(repr(case.visible))

    def simpler(self, case: Case) -> Iterator[Case]:
        """Cases strictly simpler than this one, the boldest first."""
        return iter(())

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        """Cases that look the same to this run, but where its unproven answer may be wrong."""
        return iter(())

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Quick public cases to add to the ladder, varied enough to tell mistakes apart."""
        return sorted(public_cases, key=self.size)[:20]
