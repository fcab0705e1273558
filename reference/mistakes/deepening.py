"""Iterative deepening, done wrongly."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import inf

from reference.alphabeta import alphabeta
from reference.deepening import Timeout, Watched
from reference.game import MAX, Answer, Game, State

Deepening = Callable[[Game, State, Callable[[], bool]], Answer]


def _looks_between_depths(game: Game, state: State, is_short: Callable[[], bool]) -> Answer:
    depth, answer = 1, alphabeta(game, state, 1)
    while not is_short():
        depth += 1
        answer = alphabeta(game, state, depth)
    return answer


def _fixed_depth(game: Game, state: State, is_short: Callable[[], bool]) -> Answer:
    return alphabeta(game, state, 1)


def _keeps_no_move(game: Game, state: State, is_short: Callable[[], bool]) -> Answer:
    try:
        for depth in count(1):
            alphabeta(Watched(game, is_short), state, depth)
    except Timeout:
        pass
    return 0, None


def _keeps_the_best_so_far(game: Game, state: State, is_short: Callable[[], bool]) -> Answer:
    sign, watched = 1 if game.to_move(state) == MAX else -1, Watched(game, is_short)
    answer: Answer = 0, None
    try:
        for depth in count():
            best = -inf
            for move in game.actions(state):
                value, _ = alphabeta(watched, game.result(state, move), depth)
                if sign * value > best:
                    best, answer = sign * value, (value, move)
    except Timeout:
        pass
    return answer


WRONG: dict[str, Deepening] = {
    "overruns-the-clock": _looks_between_depths,
    "stops-deepening-early": _fixed_depth,
    "no-move-at-timeout": _keeps_no_move,
    "not-the-finished-depths-move": _keeps_the_best_so_far,
}
