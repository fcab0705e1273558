"""What each model of a mistake does on each rung of a ladder. It ships in the kit."""

from __future__ import annotations

from collections.abc import Collection, MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.contract.judge import Behaviour
from grader.core.case import Case


class Column(NamedTuple):
    """One rung's distinct behaviours, and for each row the position of its own among them."""

    behaviours: list[Behaviour]
    choices: MutableSequence[int]


@dataclass(frozen=True)
class BehaviourTable:
    """A row for each model, with its mistake's name, and a column for each rung."""

    rungs: Sequence[Case]
    names: Sequence[str] = ()
    columns: Sequence[Column] = ()

    def column(self, rung: int, rows: Collection[int] | None = None) -> Column:
        """It is filled in for these rows at least, or else for all."""
        return self.columns[rung]

    def is_whole(self, rung: int) -> bool:
        return True

    def behaviours(self, rung: int, rows: Collection[int]) -> list[Behaviour]:
        """The distinct ones of these rows."""
        if not rows:
            return []
        behaviours, choices = self.column(rung, rows)
        return [behaviours[choice] for choice in {choices[row] for row in rows}]

    def behaviour(self, row: int, rung: int) -> Behaviour:
        return self.behaviours(rung, [row])[0]
