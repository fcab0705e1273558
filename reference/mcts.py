"""Monte Carlo tree search, with the UCT rule for selection.

Each playout selects a leaf of the tree so far, expands it by one child, simulates a game from there
by random moves, and backs the result up. Only who wins counts: a utility above 0 is a win for MAX,
and one below 0 a win for MIN.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from math import log, sqrt

from reference.game import MAX, Game, Move, State

EXPLORATION = sqrt(2)
# A simulation that is still going on after this many plies counts as a draw.
LONGEST_SIMULATION = 200


class Node:
    """`score` is MAX's total over the playouts through here: 1 for a win, and a half for a draw."""

    def __init__(self, game: Game, state: State, move: Move = None) -> None:
        self.state, self.move = state, move
        self.untried = [] if game.is_terminal(state) else list(game.actions(state))
        self.children: list[Node] = []
        self.playouts, self.score = 0, 0.0

    def mean_for(self, player: str) -> float:
        mean = self.score / self.playouts
        return mean if player == MAX else 1 - mean


def mcts(game: Game, state: State, moves: Sequence[Move], playouts: int) -> Move:
    """The one of `moves` that was played out most often."""
    root = Node(game, state)
    root.untried = list(moves)
    for _ in range(playouts):
        path = select(game, root)
        if path[-1].untried:
            path.append(expand(game, path[-1]))
        score = simulate(game, path[-1].state)
        for node in path:
            node.playouts += 1
            node.score += score
    player = game.to_move(state)
    return max(root.children, key=lambda child: (child.playouts, child.mean_for(player))).move


def select(game: Game, root: Node) -> list[Node]:
    """The path to a node that has an untried move, or where the game is over."""
    path = [root]
    while not path[-1].untried and path[-1].children:
        path.append(best_by_ucb1(game, path[-1]))
    return path


def best_by_ucb1(game: Game, parent: Node) -> Node:
    player = game.to_move(parent.state)

    def upper_bound(child: Node) -> float:
        return child.mean_for(player) + EXPLORATION * sqrt(log(parent.playouts) / child.playouts)

    return max(parent.children, key=upper_bound)


def expand(game: Game, node: Node) -> Node:
    move = node.untried.pop(random.randrange(len(node.untried)))
    node.children.append(Node(game, game.result(node.state, move), move))
    return node.children[-1]


def simulate(game: Game, state: State) -> float:
    for _ in range(LONGEST_SIMULATION):
        if game.is_terminal(state):
            utility = game.utility(state)
            return 1 if utility > 0 else 0 if utility < 0 else 0.5
        state = game.result(state, random.choice(list(game.actions(state))))
    return 0.5
