"""A game made from a nested list, for trying out your search. You need not hand this file in.

    game = Game([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    print(your_search(game, game.start), game.read)

A number is a finished game, and a list is a choice. MAX moves first and turns alternate.
A choice can also be a dict: {"children": [1, 2], "estimate": 5, "player": "MIN"}.
A dict with "chance" is a roll of the dice, with each child's probability. It takes nobody's turn.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
With `shared=True`, equal choices on one level are a single state, named after the first.
"""

from __future__ import annotations

from grader.domains.trees.worlds.tree_game import State, TreeGame


class NotAChanceNode(ValueError):
    pass


class Game(TreeGame):
    @property
    def start(self) -> State:
        return self._states[0]

    def utility(self, state: State) -> float:
        return self._payoff(state)

    def probability(self, state: State, move: str) -> float:
        if move not in self.actions(state):
            raise self._illegal(state, move)
        if (player := self.to_move(state)) != "CHANCE":
            raise NotAChanceNode(f"{player} chooses in {state}, so nothing is rolled")
        return self._odds[state._node][self.actions(state).index(move)]

    def deals(self) -> list[tuple[float, State]]:
        """For a tree whose every move leads to the same roll: that roll, taken as the deal."""
        outcomes = {move: [*self._moves[roll].values()] for move, roll in self._moves[0].items()}
        first, odds, value_of = len(self._states), self._odds[1], self._value_of
        for deal in range(len(odds)):
            self._players.append("MAX")
            self._moves.append({move: nodes[deal] for move, nodes in outcomes.items()})
            self._labels.append(f"A in deal {deal + 1}")
            self._states.append(State(self, first + deal))
        # A deal's own state is no part of the tree, and its estimate says nothing.
        self._value_of = lambda node: value_of(node) if node < first else 0
        return list(zip(odds, self._states[first:], strict=True))
