"""The keys of a `kind = "agent"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from grader.core.tasks import Between, Settings

Argument = Literal["game", "state", "*state", "player", "time_left", "moves", "history"]
MOST_PLIES = 400


@dataclass(frozen=True)
class OpponentSettings:
    # "random", "greedy", "alphabeta", "mcts", or the staff's own as "file.py:function".
    plays: str
    share: float
    depth: Annotated[int, Between(1, 50)] | None = None
    playouts: Annotated[int, Between(1, 100_000)] | None = None
    # Whether the kit leaves it out, as it does the staff's own in any case.
    hidden: bool = False


@dataclass(frozen=True)
class AgentSettings(Settings):
    game: str
    opponents: dict[str, OpponentSettings]
    # A star spreads a tuple over several arguments.
    arguments: Sequence[Argument] = ("game", "state")
    # What a class is built with, at the start of each game.
    built_with: Sequence[Literal["game", "player"]] = ()
    move_seconds: float = 1.0
    opening_plies: Annotated[int, Between(0, 100)] = 1
    # A game that is still going on after this many is drawn.
    max_plies: Annotated[int, Between(2, 2000)] = MOST_PLIES
