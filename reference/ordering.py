"""Move ordering. Alpha-beta prunes most when it meets the best move first."""

from __future__ import annotations

from typing import Any

from reference.game import MAX, MIN, Game, Move, State


class BestFirst:
    """The same game, which lists each player's best-looking moves first."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def actions(self, state: State) -> list[Move]:
        game, player = self._game, self._game.to_move(state)
        moves = list(game.actions(state))
        if player in (MAX, MIN):
            moves.sort(key=lambda m: game.evaluate(game.result(state, m)), reverse=player == MAX)
        return moves

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)
