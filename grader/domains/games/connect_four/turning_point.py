"""Where a game was lost. This looks only two turns ahead, so that the kit holds no solver."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from grader.core.text import listing
from grader.domains.games.connect_four.judge import GAME
from grader.domains.games.worlds.connect_four import State
from grader.domains.games.worlds.match import RANDOM_OPENING_MOVES


class TurningPoint(NamedTuple):
    """`move` counts from 1."""

    move: int
    sentence: str


def turning_point(moves: Sequence[int]) -> TurningPoint | None:
    """Of a game that its last mover won: the loser's move after which the winner always had a
    win within two turns."""
    winner, loser, found = "OX"[len(moves) % 2], "XO"[len(moves) % 2], None
    for ply in range(len(moves) - 2, RANDOM_OPENING_MOVES - 1, -2):
        state = GAME.after(moves[:ply])
        wins = {move: _win(GAME.result(state, move), 2) for move in GAME.actions(state)}
        if (column := wins[moves[ply]]) is None:
            break
        threat = (
            f"after {loser} played column {moves[ply]}, {winner} could force a win within two "
            f"turns, starting in column {column}."
        )
        if safe := [str(move) for move, win in wins.items() if win is None]:
            instead = f"Column {listing(safe, 'or')} would have prevented that."
            return TurningPoint(ply + 1, f"It was lost at move {ply + 1}: {threat} {instead}")
        found = TurningPoint(
            ply + 1, f"It was lost by move {ply + 1}: {threat} No other column was safe."
        )
    return found


def _win(state: State, turns: int) -> int | None:
    """A column with which the side to move forces a win within this many turns."""
    results = {move: GAME.result(state, move) for move in GAME.actions(state)}
    at_once = (move for move, after in results.items() if GAME.winner(after))
    forcing = (
        move
        for move, after in results.items()
        if turns > 1 and (replies := GAME.actions(after))
        if all(_win(GAME.result(after, reply), turns - 1) is not None for reply in replies)
    )
    return next(chain(at_once, forcing), None)
