"""How games are played. The grader plays by its own copy, so you need not hand this in.

moves = play(game, searcher(evaluate), "MAX", "greedy", seed=1)
print(*game.after(moves), sep="\\n")
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from random import Random
from typing import Any

State = tuple[str, ...]
Evaluation = Callable[[Any, State], float]
# Chooses among the legal moves, which come shuffled. Of equal moves, it takes the first.
Player = Callable[[Any, State, list[int]], int]

RANDOM_OPENING_MOVES = 2
COLUMN_WEIGHTS = (0, 0, 1, 1, 1, 0, 0)


def searcher(evaluate: Evaluation) -> Player:
    """Looks two plies ahead. It sees for itself that a game is over, and evaluates the rest."""

    def choose(game: Any, state: State, moves: list[int]) -> int:
        sign = 1 if game.to_move(state) == "MAX" else -1

        def worth(end: State) -> float:
            if not game.is_terminal(end):
                return sign * evaluate(game, end)
            return sign * game.utility(end) * inf if game.winner(end) else 0

        best, best_move = -inf, moves[0]
        for move in moves:
            child = game.result(state, move)
            replies = game.actions(child)
            worst = inf if replies else worth(child)
            for reply in sorted(replies, key=lambda column: abs(column - 3)):
                worst = min(worst, worth(game.result(child, reply)))
                if worst <= best:
                    break
            if worst > best:
                best, best_move = worst, move
        return best_move

    return choose


def random_player(game: Any, state: State, moves: list[int]) -> int:
    return moves[0]


def greedy_player(game: Any, state: State, moves: list[int]) -> int:
    """Wins at once if it can, and otherwise plays at random."""
    return next((move for move in moves if game.winner(game.result(state, move))), moves[0])


def column_weights(game: Any, state: State) -> float:
    """A weighted sum of seven features: X's lead in discs in each column."""
    cells = "".join(state)
    return sum(
        weight * (cells[column::7].count("X") - cells[column::7].count("O"))
        for column, weight in enumerate(COLUMN_WEIGHTS)
    )


OPPONENTS: dict[str, Player] = {
    "random": random_player,
    "greedy": greedy_player,
    "linear": searcher(column_weights),
}


def play(game: Any, player: Player, side: str, opponent: str, seed: int) -> list[int]:
    """The moves of one game, in which `player` is "MAX" or "MIN"."""
    chance = Random(seed).random
    state = game.start
    played: list[int] = []
    while not game.is_terminal(state):
        moves = sorted(game.actions(state), key=lambda _: chance())
        mover = player if game.to_move(state) == side else OPPONENTS[opponent]
        played.append(moves[0] if len(played) < RANDOM_OPENING_MOVES else mover(game, state, moves))
        state = game.result(state, played[-1])
    return played
