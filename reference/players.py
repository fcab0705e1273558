"""Players that look at most one ply ahead. They are handed the legal moves in a random order, and
of equally good ones take the first."""

from __future__ import annotations

from collections.abc import Sequence

from reference.game import MAX, Game, Move, State

WIN = 1e15


def worth(game: Game, state: State, ply: int = 1) -> float:
    """For MAX. A win is worth more than any estimate, and more the sooner it comes."""
    if not game.is_terminal(state):
        return max(-WIN / 2, min(WIN / 2, game.evaluate(state)))
    utility = game.utility(state)
    return WIN - ply if utility > 0 else ply - WIN if utility < 0 else 0


def at_random(game: Game, state: State, moves: Sequence[Move]) -> Move:
    return moves[0]


def greedy(game: Game, state: State, moves: Sequence[Move]) -> Move:
    best = max if game.to_move(state) == MAX else min
    return best(moves, key=lambda move: worth(game, game.result(state, move)))
