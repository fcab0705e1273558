"""The game that a student's search is handed. It knows the tree's shape, but none of its values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from math import inf
from types import ModuleType
from typing import Any

_serials = count(1)
# Were a state ever freed, a cache keyed by `id` could mistake a later one for it.
_every_state: list[list[State]] = []


class IllegalMove(ValueError):
    pass


class GameNotOver(ValueError):
    pass


class NotAState(TypeError):
    pass


class NotAChanceNode(ValueError):
    pass


class NotAPlayer(ValueError):
    pass


class Unchanging:
    __slots__ = ()

    def __copy__(self) -> Unchanging:
        return self

    def __deepcopy__(self, memo: object) -> Unchanging:
        return self


class State(Unchanging):
    __slots__ = ("_game", "_node")

    def __init__(self, game: Game, node: int) -> None:
        self._game = game
        self._node = node

    def __hash__(self) -> int:
        return self._game._serial << 20 | self._node

    def __lt__(self, other: State) -> bool:
        return hash(self) < hash(other)

    def __repr__(self) -> str:
        return f"<state {self._game._labels[self._node]} of game {self._game._serial}>"


class Game(Unchanging):
    def __init__(self, visible: Mapping[str, Any], read: Callable[[int], float]) -> None:
        self._players: Sequence[str] = visible["players"]
        self._moves: Sequence[Mapping[str, int]] = visible["moves"]
        self._labels: Sequence[str] = visible["labels"]
        self._odds: Mapping[int, Mapping[str, float]] = visible.get("odds", {})
        self._read = read
        self._serial = next(_serials)
        self._states = [State(self, node) for node in range(len(self._moves))]
        _every_state.append(self._states)

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<game {self._serial}>"

    def _node(self, state: State) -> int:
        if type(state) is not State or state._game is not self:
            raise NotAState(f"{repr(state)[:60]} is not a state of this game")
        return state._node

    def to_move(self, state: State) -> str:
        return self._players[self._node(state)]

    def actions(self, state: State) -> list[str]:
        return list(self._moves[self._node(state)])

    def result(self, state: State, move: str) -> State:
        moves = self._moves[self._node(state)]
        try:
            return self._states[moves[move]]
        except (KeyError, TypeError):
            message = f"{repr(move)[:60]} is not a move in {state}; its moves are {list(moves)}"
            raise IllegalMove(message) from None

    def is_terminal(self, state: State) -> bool:
        return not self._moves[self._node(state)]

    def utility(self, state: State) -> float:
        node = self._node(state)
        if self._moves[node]:
            raise GameNotOver(f"{state} has no utility, as the game is not over there")
        return self._read(node)

    def evaluate(self, state: State) -> float:
        return self._read(self._node(state))

    def probability(self, state: State, move: str) -> float:
        self.result(state, move)
        node = self._node(state)
        if self._players[node] != "CHANCE":
            raise NotAChanceNode(f"{self._players[node]} chooses in {state}, so nothing is rolled")
        return self._odds[node][move]


class AimaGame(Game):
    """Payoffs are asked for by player. Where the search is given no `eval_fn`, `utility` also
    estimates unfinished games, as it is then all that there is."""

    _utility_estimates = False

    @property
    def initial(self) -> State:
        return self._states[0]

    def terminal_test(self, state: State) -> bool:
        return self.is_terminal(state)

    def display(self, state: State) -> None:
        print(state)

    def utility(self, state: State, player: str) -> float:  # type: ignore[override]
        if player not in ("MAX", "MIN"):
            raise NotAPlayer(f"{repr(player)[:60]} is not a player; `to_move` gives one")
        value = self.evaluate(state) if self._utility_estimates else super().utility(state)
        return value if player == "MAX" else -value


def _game(options: Mapping[str, Any], visible: Any, read: Callable[[int], float]) -> Game:
    if options["interface"] != "aima":
        return Game(visible, read)
    game = AimaGame(visible, read)
    game._utility_estimates = options["depth_limited"] and "eval_fn" not in options["arguments"]
    return game


def _argument(name: str | int, game: Game, visible: Any) -> Any:
    root = game._states[0]
    match name:
        case "game":
            return game
        case "state":
            return root
        case "depth":
            return visible["depth"]
        case "deals":
            return [(odds, game._states[node]) for odds, node in visible["deals"]]
        case "cutoff_test":
            return lambda state, depth: depth >= visible["depth"] or game.is_terminal(state)
        case "eval_fn":
            negated = isinstance(game, AimaGame) and game.to_move(root) == "MIN"
            return lambda state: -game.evaluate(state) if negated else game.evaluate(state)
    return _plain_argument(name, visible)


def _plain_argument(name: str | int, visible: Any) -> Any:
    if not isinstance(name, str):
        return name
    if name == "tree":
        return visible["tree"]
    return {"alpha": -inf, "beta": inf, "maximizing": visible["players"][0] == "MAX"}[name]


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    options = task["options"]
    if options["interface"] == "list":
        arguments = [_plain_argument(name, visible) for name in options["arguments"]]
    else:
        game = _game(options, visible, read)
        arguments = [_argument(name, game, visible) for name in options["arguments"]]
    return getattr(module, task["function"])(*arguments)
