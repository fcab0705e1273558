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

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any, NamedTuple

MAX = "MAX"
MIN = "MIN"
CHANCE = "CHANCE"


def opponent(player: str) -> str:
    return MIN if player == MAX else MAX


class Node(NamedTuple):
    """`value` is the utility of a node with no children, and the estimate of any other.
    `odds` are the probabilities of a chance node's children."""

    player: str
    value: float
    children: tuple[Node, ...] = ()
    odds: tuple[float, ...] = ()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def height(self) -> int:
        return 1 + max(child.height() for child in self.children) if self.children else 0


def even_odds(count: int) -> tuple[float, ...]:
    return (1 / count,) * count if count else ()


def from_notation(written: Any, player: str = MAX) -> Node:
    """A number is a finished game and a list is a choice, with turns alternating. A dict has
    "children", and may set "player", "estimate", or "chance": the children's probabilities.
    Chance takes nobody's turn."""
    if not isinstance(written, list | dict):
        return Node(player, written)
    keys: dict[str, Any] = written if isinstance(written, dict) else {"children": written}
    mover = CHANCE if "chance" in keys else keys.get("player", player)
    following = player if mover == CHANCE else opponent(mover)
    children = tuple(from_notation(child, following) for child in keys["children"])
    odds = tuple(keys.get("chance", even_odds(len(children)))) if mover == CHANCE else ()
    return Node(mover, keys.get("estimate", 0), children, odds)


@cache
def label(node: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (label(node // 26 - 1) if node >= 26 else "") + chr(ord("A") + node % 26)


class NodeTable:
    """Nodes are numbered level by level from the root, 0. With `shared`, equal unfinished
    subtrees at one ply are one state."""

    def __init__(self, root: Node, *, shared: bool = False) -> None:
        self.root, self.shared = root, shared
        self.nodes = nodes = [root]
        self.parents, self.plies = [-1], [0]
        self.children: list[range] = []
        for number, node in enumerate(nodes):
            first = len(nodes)
            if node.children:
                nodes += node.children
                self.parents += [number] * len(node.children)
                self.plies += [self.plies[number] + 1] * len(node.children)
            self.children.append(range(first, len(nodes)))
        self.players = [node.player for node in nodes]
        self.values = [node.value for node in nodes]
        self.labels = labels = list(map(label, range(len(nodes))))
        self.moves = [
            {f"{name}-{labels[child]}": child for child in children} if children else {}
            for name, children in zip(labels, self.children, strict=True)
        ]

    @cached_property
    def states(self) -> Sequence[int]:
        """For each node, the first node that is the same state."""
        states = list(range(len(self.nodes)))
        first: dict[tuple[int, Node], int] = {}
        for number, node in enumerate(self.nodes if self.shared else ()):
            if node.children:
                states[number] = same = first.setdefault((self.plies[number], node), number)
                for child, twin in zip(self.children[number], self.children[same], strict=True):
                    states[child] = twin
        return states

    def without_values(self) -> dict[str, Any]:
        """All that a game knows of its tree."""
        moves = self.moves
        if self.shared:
            moves = [{move: self.states[child] for move, child in each.items()} for each in moves]
        odds = {number: node.odds for number, node in enumerate(self.nodes) if node.odds}
        return {"players": self.players, "moves": moves, "labels": self.labels, "odds": odds}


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
