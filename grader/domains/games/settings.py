"""The keys of each kind of task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from grader.core.tasks import Between, Settings

Role = Literal[
    "initial_state", "player", "actions", "result", "winner", "terminal", "utility", "minimax"
]


@dataclass(frozen=True)
class TicTacToeSettings(Settings):
    criteria = ("value", "move", "pruning")

    cases: Annotated[int, Between(120, 1000)] = 120
    empty_board: bool = True
    root_window: Literal["shared", "either"] = "shared"


@dataclass(frozen=True)
class Cs50Settings(Settings):
    criteria = ("answer", "type", "copy", "taken", "outside", "move", "finished")

    # Which of CS50's functions this is. By default, the one that the task is named after.
    role: Role
    follow_through: bool = False

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"role": table.get("function", table.get("name"))}


@dataclass(frozen=True)
class ConnectFourSettings(Settings):
    criteria = ("utility", "bounds", "speed", "chances", "random", "greedy", "linear")
