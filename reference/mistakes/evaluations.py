"""Mistakes in a Connect Four evaluation function."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from reference.evaluations import SENSIBLE, Evaluation, State, weighted_lines, with_utility

_right = SENSIBLE["weighted lines"]


def _sign_flipped(game: Any, state: State) -> float:
    return -_right(game, state)


def _movers_view(game: Any, state: State) -> float:
    return _right(game, state) * (1 if game.to_move(state) == "MAX" else -1)


def _random(seed: str) -> Evaluation:
    chance = Random(seed).random
    return with_utility(lambda game, state: chance())


# Each makes its evaluation afresh from a seed, so that a random one repeats.
WRONG: dict[str, Callable[[str], Evaluation]] = {
    "ignores-finished-games": lambda seed: weighted_lines,
    "sign-flipped": lambda seed: _sign_flipped,
    "movers-point-of-view": lambda seed: _movers_view,
    "constant-evaluation": lambda seed: with_utility(lambda game, state: 0),
    "random-evaluation": _random,
}
