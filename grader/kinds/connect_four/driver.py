"""Calls the student's evaluation on positions, or plays a whole game with it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from grader.kinds.connect_four.game import Game, State
from grader.kinds.connect_four.match import Evaluation, play, searcher


class NotANumber(TypeError):
    pass


def answer(evaluate: Evaluation, visible: Mapping[str, Any]) -> list[Any]:
    """A value for each position, or the moves of the game."""
    game = Game()
    if "positions" in visible:
        return [evaluate(game, game.after(moves)) for moves in visible["positions"]]

    def checked(game: Game, state: State) -> float:
        value: Any = evaluate(game, state)
        if not hasattr(value, "__float__") or value != value:
            raise NotANumber(f"the evaluation returned {repr(value)[:60]} during a game")
        return float(value)

    return play(game, searcher(checked), visible["side"], visible["opponent"], visible["seed"])


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    return answer(getattr(module, task["function"]), visible)
