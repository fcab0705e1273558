"""Builds the student's agent and asks it for a move, with `util`, `game` and `pacman` to import."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.kinds.tree.berkeley import game, util
from grader.kinds.tree.driver import Game, State, Unchanging

# Whether a game is over can be asked through any agent's moves, so an agent whose turn it is
# not must seem to have some. Playing this one is the error.
_NOT_YOUR_TURN = "(a move of an agent whose turn it is not)"
# As with a game's states, a cache keyed by `id` must stay sound.
_every_state: dict[State, GameState] = {}


class OutOfTurn(ValueError):
    pass


class RoundNotOver(OutOfTurn):
    pass


class GameState(Unchanging):
    def __init__(self, state: State, visible: Mapping[str, Any], agent: int) -> None:
        self._state, self._game, self._visible, self._agent = state, state._game, visible, agent

    def __hash__(self) -> int:
        return hash(self._state)

    def __lt__(self, other: GameState) -> bool:
        return self._state < other._state

    def __repr__(self) -> str:
        return repr(self._state)

    def getNumAgents(self) -> int:
        return int(self._visible["agents"])

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        actions = self._game.actions(self._state)
        return actions if agentIndex == self._agent or not actions else [_NOT_YOUR_TURN]

    def generateSuccessor(self, agentIndex: int, action: str) -> GameState:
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
        if child not in _every_state:
            _every_state[child] = GameState(child, self._visible, (due + 1) % self.getNumAgents())
        return _every_state[child]

    # Other terms' names for the same method.
    getNextState = generateChild = generateSuccessor

    def getLegalPacmanActions(self) -> list[str]:
        return self.getLegalActions(0)

    def generatePacmanSuccessor(self, action: str) -> GameState:
        return self.generateSuccessor(0, action)

    def deepCopy(self) -> GameState:
        return self

    def isWin(self) -> bool:
        return self._state._node in self._visible["won"]

    def isLose(self) -> bool:
        return self._game.is_terminal(self._state) and not self.isWin()

    def getScore(self) -> float:
        return float(self._game.evaluate(self._state))


class _Support:
    """Comes before the student's folder, whose copies may need the rest of a Pacman project."""

    contents: Mapping[str, Mapping[str, Any]] = {
        "util": vars(util),
        "game": vars(game),
        "pacman": {"GameState": GameState, "Directions": game.Directions, "Actions": game.Actions},
    }

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.contents else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        contents = self.contents[module.__name__]
        vars(module).update({name: item for name, item in contents.items() if name[0] != "_"})


_SUPPORT = _Support()


def install(task: Mapping[str, Any]) -> None:
    if _SUPPORT not in sys.meta_path:
        sys.meta_path.insert(0, _SUPPORT)


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    root = Game(visible, read)._states[0]
    state = _every_state[root] = GameState(root, visible, 0)
    agent = getattr(module, task["function"])(depth=visible["depth"] // visible["agents"])
    return agent.getAction(state)
