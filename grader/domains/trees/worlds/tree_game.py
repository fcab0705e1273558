"""What every game on a tree shares. It knows the tree's shape, and has to ask for each value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from grader.domains.trees.worlds.notation import NodeTable, from_notation

Values = Callable[[int], float]
Note = Callable[[int], None]

_serials = count(1)
# Were a state ever freed, a cache keyed by `id` could mistake a later one for it.
_every_game: list[TreeGame] = []


class IllegalMove(ValueError):
    pass


class GameNotOver(ValueError):
    pass


class NotAState(TypeError):
    pass


class Unchanging:
    __slots__ = ()

    def __copy__(self) -> Unchanging:
        return self

    def __deepcopy__(self, memo: object) -> Unchanging:
        return self


class State(Unchanging):
    __slots__ = ("_game", "_node")

    def __init__(self, game: TreeGame, node: int) -> None:
        self._game = game
        self._node = node

    def __hash__(self) -> int:
        return self._game._serial << 20 | self._node

    def __lt__(self, other: State) -> bool:
        return hash(self) < hash(other)

    def __repr__(self) -> str:
        return f"<state {self._game._labels[self._node]} of game {self._game._serial}>"


class TreeGame(Unchanging):
    """`read` names the states whose value was asked for, in order, and `opened` those from which
    a move was made. Both stay empty in the grader."""

    def __init__(self, tree: Any, shared: bool = False) -> None:
        table = NodeTable(from_notation(tree), shared=shared)

        def value_of(node: int) -> float:
            if table.labels[node] not in self.read:
                self.read.append(table.labels[node])
            return table.values[node]

        def note_opened(node: int) -> None:
            self.opened.add(self._labels[node])

        self._set_up(table.without_values(), value_of, note_opened)

    @classmethod
    def _served(cls, shape: Mapping[str, Any], value_of: Values, note_opened: Note) -> Any:
        """The game as the grader makes it, with values that stay in another process."""
        game = cls.__new__(cls)
        game._set_up(shape, value_of, note_opened)
        return game

    def _set_up(self, shape: Mapping[str, Any], value_of: Values, note_opened: Note) -> None:
        self._players: list[str] = shape["players"]
        self._moves: list[dict[str, int]] = shape["moves"]
        self._labels: list[str] = shape["labels"]
        self._odds: Mapping[int, tuple[float, ...]] = shape["odds"]
        self._value_of, self._note_opened, self._serial = value_of, note_opened, next(_serials)
        self._states = [State(self, node) for node in range(len(self._moves))]
        self.read: list[str] = []
        self.opened: set[str] = set()
        _every_game.append(self)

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
        self._note_opened(node := self._node(state))
        try:
            return self._states[self._moves[node][move]]
        except (KeyError, TypeError):
            raise self._illegal(state, move) from None

    def _illegal(self, state: State, move: str) -> IllegalMove:
        moves = self.actions(state)
        return IllegalMove(f"{repr(move)[:60]} is not a move in {state}; its moves are {moves}")

    def is_terminal(self, state: State) -> bool:
        return not self._moves[self._node(state)]

    def evaluate(self, state: State) -> float:
        """MAX's payoff if the game is over, and otherwise an estimate of it."""
        return self._value_of(self._node(state))

    def _payoff(self, state: State) -> float:
        node = self._node(state)
        if self._moves[node]:
            raise GameNotOver(f"{state} has no utility, as the game is not over there")
        return self._value_of(node)
