"""Iterative deepening: search to depth 1, 2, 3 and so on, and keep the last finished answer."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

from reference.alphabeta import alphabeta
from reference.game import Answer, Game, State

Search = Callable[[Game, State, float], Answer]


class Timeout(Exception):
    pass


class Watched:
    """The same game, which gives up before any evaluation once time is short."""

    def __init__(self, game: Game, is_short: Callable[[], bool]) -> None:
        self._game, self._is_short = game, is_short

    def evaluate(self, state: State) -> float:
        if self._is_short():
            raise Timeout
        return self._game.evaluate(state)

    def utility(self, state: State) -> float:
        if self._is_short():
            raise Timeout
        return self._game.utility(state)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)


def deepen(
    game: Game, state: State, is_short: Callable[[], bool], search: Search = alphabeta
) -> Answer:
    answer: Answer = 0, game.actions(state)[0]
    try:
        for depth in count(1):
            answer = search(Watched(game, is_short), state, depth)
    except Timeout:
        pass
    return answer
