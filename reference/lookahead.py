"""A player that searches by alpha-beta to a fixed depth."""

from __future__ import annotations

from collections.abc import Sequence

from reference.alphabeta import alphabeta
from reference.game import Game, Move, State
from reference.players import worth

Node = tuple[State, int]


class CountingPlies:
    """The game, with each state beside its ply, and with the first moves in a given order."""

    def __init__(self, game: Game, first_moves: Sequence[Move]) -> None:
        self._game, self._first_moves = game, first_moves

    def to_move(self, node: Node, /) -> str:
        return self._game.to_move(node[0])

    def actions(self, node: Node, /) -> Sequence[Move]:
        state, ply = node
        return self._game.actions(state) if ply else self._first_moves

    def result(self, node: Node, move: Move, /) -> Node:
        state, ply = node
        return self._game.result(state, move), ply + 1

    def is_terminal(self, node: Node, /) -> bool:
        return self._game.is_terminal(node[0])

    def utility(self, node: Node, /) -> float:
        return worth(self._game, *node)

    evaluate = utility


def look_ahead(game: Game, state: State, moves: Sequence[Move], depth: int) -> Move:
    """The first of `moves` that is best."""
    return alphabeta(CountingPlies(game, moves), (state, 0), depth)[1]
