"""Calls the student's search on a board, and reports how much of the game it visited."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from grader.kinds.tictactoe.game import Game

# Were a state ever freed, a cache keyed by `id` could mistake a later one for it.
_every_game: list[Game] = []


def report(game: Game, answer: Any) -> list[Any]:
    return [answer, len(game.visited), sorted(game.cuts())]


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    game = Game(visible)
    _every_game.append(game)
    return report(game, getattr(module, task["function"])(game, game.start))
