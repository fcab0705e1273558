"""Games with luck in them: dice that are yet to be rolled, and cards that cannot be seen."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import fsum, inf
from typing import Any, Protocol

from reference.game import MAX, Answer, Game, Move, State, TreeGame
from reference.minimax import minimax

CHANCE = "CHANCE"

# Each way that things can turn out, as (probability, value).
Outcomes = Sequence[tuple[float, float]]
Search = Callable[[Game, State, float], Any]


class ChanceGame(Game, Protocol):
    def probability(self, state: State, move: Move) -> float: ...


class WeightedTreeGame(TreeGame):
    """`weights[node]` is the probability of reaching that node from a chance node above it."""

    def __init__(
        self,
        players: Sequence[str],
        moves: Sequence[Mapping[str, int]],
        values: Sequence[float],
        weights: Sequence[float | None],
    ) -> None:
        super().__init__(players, moves, values)
        self._weights = weights

    def probability(self, state: int, move: str) -> float:
        weight = self._weights[self.result(state, move)]
        if weight is None:
            raise ValueError(f"{state} is not a chance node")
        return weight


def expectation(outcomes: Outcomes) -> float:
    return fsum(probability * value for probability, value in outcomes)


def expectiminimax(game: ChanceGame, state: State, depth: float = inf) -> Answer:
    """Minimax, where a chance node is worth the average of its outcomes and has no best move."""
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    options = [
        (expectiminimax(game, game.result(state, move), depth - 1)[0], move)
        for move in game.actions(state)
    ]
    if game.to_move(state) == CHANCE:
        return expectation([(game.probability(state, m), value) for value, m in options]), None
    choose = max if game.to_move(state) == MAX else min
    return choose(options, key=lambda option: option[0])


def best_move_over_deals(game: Game, deals: Sequence[tuple[float, State]]) -> Answer:
    """MAX's move with the best average minimax value, not knowing which deal is the true one.

    This assumes that everyone sees the cards after one move, so it never pays for information.
    """

    def worth(move: Move) -> float:
        return expectation([(p, minimax(game, game.result(state, move))[0]) for p, state in deals])

    options = [(worth(move), move) for move in game.actions(deals[0][1])]
    return max(options, key=lambda option: option[0])


class UpToChance:
    """Presents a game of chance to a search for two players. A chance node looks like a leaf, whose
    value comes from running `search` afresh on each outcome. So no bound crosses it."""

    def __init__(
        self,
        game: ChanceGame,
        root: State,
        depth: float,
        search: Search,
        combine: Callable[[Outcomes], float] = expectation,
    ) -> None:
        self._game, self._search, self._combine = game, search, combine
        self._depth_left = {root: depth}

    def to_move(self, state: State) -> str:
        return self._game.to_move(state)

    def actions(self, state: State) -> Sequence[Move]:
        return self._game.actions(state)

    def result(self, state: State, move: Move) -> State:
        child = self._game.result(state, move)
        self._depth_left[child] = self._depth_left[state] - 1
        return child

    def is_terminal(self, state: State) -> bool:
        return self._rolls(state) or self._game.is_terminal(state)

    def utility(self, state: State) -> float:
        return self.evaluate(state) if self._rolls(state) else self._game.utility(state)

    def evaluate(self, state: State) -> float:
        if not self._rolls(state):
            return self._game.evaluate(state)
        depth = self._depth_left[state] - 1
        outcomes = []
        for move in self.actions(state):
            value = self._search(self, self.result(state, move), depth)[0]
            outcomes.append((self._game.probability(state, move), value))
        return self._combine(outcomes)

    def _rolls(self, state: State) -> bool:
        return self.to_move(state) == CHANCE and self._depth_left[state] != 0
