"""A game made from a nested list, for trying out your agents. You need not hand this file in.

    state = TreeState([[3, 12, 8], [2, 4, 6], [14, 5, 2]], agents=2)
    print(MinimaxAgent(depth=1).getAction(state), state.read)

A list is a choice, and the agents choose in turn from agent 0. A number is a finished game and
its score: won from 0 up, and lost below. A choice with a score is {"estimate": 5, "children": []}.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
"""

from __future__ import annotations

from typing import Any

from grader.domains.trees.worlds.notation import NodeTable, from_notation
from grader.domains.trees.worlds.tree_game import TreeGame, Unchanging

# Whether a game is over can be asked through any agent's moves, so an agent whose turn it is
# not must seem to have some. Playing this one is the error.
_NOT_YOUR_TURN = "(a move of an agent whose turn it is not)"
# Kept, like every game, so that no later state gets the `id` of an earlier one.
_every_root: list[TreeState] = []


class OutOfTurn(ValueError):
    pass


class RoundNotOver(OutOfTurn):
    pass


class TreeState(Unchanging):
    """`read` names the states whose score was asked for, in order, and `opened` those from which
    a move was made."""

    def __init__(self, tree: Any, agents: int = 2) -> None:
        values = NodeTable(from_notation(tree)).values
        won = {node for node, value in enumerate(values) if value >= 0}
        self._begin(TreeGame(tree), agents, won, flat_scores=False)

    def _begin(self, game: TreeGame, agents: int, won: set[int], *, flat_scores: bool) -> None:
        """With `flat_scores`, `getScore` is 0 until the game is over."""
        self._game, self._agents, self._won, self._flat_scores = game, agents, won, flat_scores
        self._state, self._agent = game._states[0], 0
        self.read, self.opened = game.read, game.opened
        self._made = {self._state: self}
        _every_root.append(self)

    def __hash__(self) -> int:
        return hash(self._state)

    def __lt__(self, other: TreeState) -> bool:
        return self._state < other._state

    def __repr__(self) -> str:
        return repr(self._state)

    def getNumAgents(self) -> int:
        return self._agents

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        actions = self._game.actions(self._state)
        return actions if agentIndex == self._agent or not actions else [_NOT_YOUR_TURN]

    def generateSuccessor(self, agentIndex: int, action: str) -> TreeState:
        due = self._agent
        if agentIndex != due:
            error = RoundNotOver if agentIndex == 0 and due > 1 else OutOfTurn
            raise error(
                f"agent {agentIndex} was moved in {self}, where it is agent {due}'s turn; "
                f"this game has agents 0 to {self.getNumAgents() - 1}"
            )
        if action == _NOT_YOUR_TURN:
            raise OutOfTurn(f"agent {due} was given another agent's legal action in {self}")
        child = self._game.result(self._state, action)
        if child not in self._made:
            successor = self._made[child] = object.__new__(TreeState)
            vars(successor).update(vars(self), _state=child, _agent=(due + 1) % self._agents)
        return self._made[child]

    # Other terms' names for the same method.
    getNextState = generateChild = generateSuccessor

    def getLegalPacmanActions(self) -> list[str]:
        return self.getLegalActions(0)

    def generatePacmanSuccessor(self, action: str) -> TreeState:
        return self.generateSuccessor(0, action)

    def deepCopy(self) -> TreeState:
        return self

    def isWin(self) -> bool:
        return self._game.is_terminal(self._state) and self._state._node in self._won

    def isLose(self) -> bool:
        return self._game.is_terminal(self._state) and not self.isWin()

    def getScore(self) -> float:
        flat = self._flat_scores and not self._game.is_terminal(self._state)
        return 0.0 if flat else self._evaluation()

    def _evaluation(self) -> float:
        return float(self._game.evaluate(self._state))
