"""A game made from a nested list, for trying out your search. You need not hand this file in.

    game = Game([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    print(minmax_decision(game.initial, game), game.read)

A number is a finished game, and a list is a choice. MAX moves first and turns alternate.
A choice can also be a dict: {"children": [1, 2], "estimate": 5, "player": "MIN"}.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
With `shared=True`, equal choices on one level are a single state, named after the first.
"""

from __future__ import annotations

from typing import Any

from grader.domains.trees.worlds.tree_game import State, TreeGame


class NotAPlayer(ValueError):
    pass


class Game(TreeGame):
    """With `utility_estimates`, `utility` also answers for a game that is not over."""

    def __init__(self, tree: Any, shared: bool = False, utility_estimates: bool = False) -> None:
        super().__init__(tree, shared)
        self._utility_estimates = utility_estimates

    @property
    def initial(self) -> State:
        return self._states[0]

    def terminal_test(self, state: State) -> bool:
        return self.is_terminal(state)

    def display(self, state: State) -> None:
        print(state)

    def utility(self, state: State, player: str) -> float:
        if player not in ("MAX", "MIN"):
            raise NotAPlayer(f"{repr(player)[:60]} is not a player; `to_move` gives one")
        value = self.evaluate(state) if self._utility_estimates else self._payoff(state)
        return value if player == "MAX" else -value
