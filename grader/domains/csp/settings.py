"""The keys of each kind of task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from grader.core.tasks import RANDOM_CASES, Between, Settings

_STEPS = {"select_unassigned_variable": "select_variable", "order_domain_values": "order_values"}


@dataclass(frozen=True)
class StepSettings(Settings):
    criteria = ("domains", "flag", "answer", "effort")

    # Which function of the convention this is. By default, the one that the task is named after.
    role: str
    cases: Annotated[int, Between(40, 1000)] = RANDOM_CASES
    # Among the variables with the fewest values left.
    tie_break: Literal["degree", "any"] = "degree"
    follow_through: bool = True

    @property
    def step(self) -> str:
        """The role, under the name that it has in every convention."""
        return _STEPS.get(self.role, self.role)

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"role": table.get("name")}


@dataclass(frozen=True)
class CspSettings(StepSettings):
    role: Literal["revise", "ac3", "forward_check", "select_variable", "order_values", "backtrack"]


@dataclass(frozen=True)
class ColouringSettings(CspSettings):
    regions: Literal["letters", "numbers"] = "letters"
    # A task that passes no colours has all of these. Any other has the first two, three or four.
    colours: Sequence[int | str] = ("red", "green", "blue", "yellow")
    no_solution: bool = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"role": "backtrack"}


@dataclass(frozen=True)
class SudokuSettings(Settings):
    criteria = ("answer",)

    cases: Annotated[int, Between(3, 200)] = 12
    # The most cells that a puzzle leaves empty. With fewer, known mistakes do not show.
    blanks: Annotated[int, Between(35, 50)] = 45
    no_solution: bool = True


@dataclass(frozen=True)
class CrosswordSettings(StepSettings):
    role: Literal[
        "enforce_node_consistency",
        "revise",
        "ac3",
        "assignment_complete",
        "consistent",
        "order_domain_values",
        "select_unassigned_variable",
        "backtrack",
    ]
