"""Repeats a case of the grader's, for the snippets in your feedback. You need not hand this in.

A `Position` has the course's real game and a real state. Only the evaluation is the grader's.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from ast import literal_eval
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, suppress
from copy import copy, deepcopy
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, cached_property, lru_cache
from importlib import import_module
from inspect import signature, unwrap
from numbers import Number
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple


class Game(ABC):
    """Two players, no chance and nothing hidden. States and moves may be any objects. No method
    may change its arguments, and each must give the same answer every time."""

    start: Any

    @abstractmethod
    def to_move(self, state: Any) -> str:
        """Either "MAX" or "MIN". A side may move twice running."""

    @abstractmethod
    def actions(self, state: Any) -> Iterable[Any]:
        """At least one move, unless the game is over. A pass can be a move, such as None."""

    @abstractmethod
    def result(self, state: Any, move: Any) -> Any: ...

    @abstractmethod
    def is_terminal(self, state: Any) -> bool: ...

    @abstractmethod
    def utility(self, state: Any) -> float:
        """MAX's payoff in a finished game."""

    def evaluate(self, state: Any) -> float:
        """An estimate for MAX. In a search task, the grader serves its own in place of this."""
        return self.utility(state) if self.is_terminal(state) else 0

    def key(self, state: Any) -> Any:
        """States with equal keys are the same position."""
        return state

    def draw(self, state: Any) -> Sequence[Sequence[object]] | None:
        """Rows of cells, from the top. An empty cell is None, "", " " or "."."""
        return None


_SIMPLE = frozenset((int, float, bool, str, bytes, type(None)))


def comparable(value: Any, within: tuple[int, ...] = ()) -> Hashable:
    """A hashable snapshot, which is equal for equal data. A list equals a tuple of the same items.
    An object is compared by its own `==` if it can be hashed by that too, else by its
    attributes."""
    kind = type(value)
    if kind in _SIMPLE:
        return value  # type: ignore[no-any-return]
    if kind in (list, tuple) and _SIMPLE.issuperset(map(type, value)):
        return tuple(value)
    if id(value) in within:
        return "a part of itself", within.index(id(value))
    within = (*within, id(value))
    if isinstance(value, list | tuple | deque | bytearray):
        return tuple([comparable(item, within) for item in value])
    if isinstance(value, Set):
        return frozenset(comparable(item, within) for item in value)
    if isinstance(value, Mapping):
        return frozenset(comparable(pair, within) for pair in value.items())
    if isinstance(value, Number | Enum | type | ModuleType):
        return value
    if isinstance(value, FunctionType | MethodType):
        return value.__qualname__
    if hasattr(value, "tolist"):
        return comparable(value.tolist(), within)
    if any("__eq__" in vars(owner) for owner in kind.__mro__[:-1]):
        with suppress(TypeError):
            hash(value)
            return deepcopy(value)  # type: ignore[no-any-return]
    return kind.__name__, comparable(_attributes(value), within)


def _attributes(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}
    slots = (name for owner in type(value).__mro__ for name in vars(owner).get("__slots__", ()))
    found = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return found | getattr(value, "__dict__", {})


def text_of(value: Any, depth: int = 6) -> str:
    """As `repr`, but the same in every process: it has no address, and sorts a set's members."""
    if isinstance(value, Set) and value:
        return "{" + ", ".join(sorted(text_of(item, depth - 1) for item in value)) + "}"
    text = repr(value)
    if " at 0x" not in text and "{" not in text:
        return text
    if depth <= 0:
        return "..."
    if isinstance(value, Mapping):
        pairs = (f"{text_of(k, depth - 1)}: {text_of(v, depth - 1)}" for k, v in value.items())
        return "{" + ", ".join(sorted(pairs)) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(text_of(item, depth - 1) for item in value)
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, str | bytes):
        return text
    parts = (f"{name}={text_of(item, depth - 1)}" for name, item in _attributes(value).items())
    return f"{type(value).__name__}({', '.join(parts)})"


@lru_cache(maxsize=4096)
def _literal(name: str) -> tuple[Any, ...]:
    """The value that this text spells, in a tuple. Empty if there is none that cannot change."""
    with suppress(ValueError, SyntaxError, TypeError):
        value = literal_eval(name)
        hash(value)
        return (value,)
    return ()


def move_named(game: Game, state: Any, name: str, by_lookup: bool = True) -> Any:
    """Listing a position's moves is slow, so a game of plain moves can do without `by_lookup`."""
    if not by_lookup and _literal(name):
        return _literal(name)[0]
    for move in game.actions(state):
        if text_of(move) == name:
            return move
    raise LookupError(f"the move {name} is no longer legal, so the game does not repeat")


def is_literal(value: Any) -> bool:
    """Whether Python reads `repr(value)` back as the same value, of the same types."""
    if type(value) is dict:
        return all(map(is_literal, value.items()))
    if type(value) in (list, tuple, set):
        return all(map(is_literal, value))
    return type(value) in _SIMPLE and repr(value) not in ("inf", "-inf", "nan")


def state_after(game: Game, moves: Iterable[str], by_lookup: bool = True) -> Any:
    """The state that these moves reach from the start."""
    state = deepcopy(game.start)
    for name in moves:
        state = game.result(state, move_named(game, state, name, by_lookup))
    return state


def public_modules() -> dict[str, Any]:
    """All of the grader that a game's file may import, for where the grader itself is absent."""
    custom = SimpleNamespace(Game=Game)
    return {"grader": SimpleNamespace(custom=custom), "grader.custom": custom}


def offer_game_class() -> None:
    """Lets the game's file import `grader.custom`."""
    sys.modules.update(public_modules())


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


# The last hundredth of the time lasts for this many evaluations.
LAST_READS = 40
_LAST_SHARE = 0.01
# So that a loop which only watches the clock still ends.
_FREE_LOOKS_AT_THE_CLOCK = 100
_MOST_MOVES_BELOW_THE_LIMIT = 200


class GameNotOver(ValueError):
    pass


class BelowTheLimit(RuntimeError):
    pass


class OutOfTime(RuntimeError):
    pass


class Clock(NamedTuple):
    """Time is counted in evaluations. All but the last of it takes `reads` of them."""

    seconds: float
    reads: int

    def left_after(self, reads: int) -> float:
        if reads <= self.reads:
            return self.seconds * (1 - (1 - _LAST_SHARE) * reads / self.reads)
        return self.seconds * _LAST_SHARE * (1 - (reads - self.reads) / LAST_READS)


class Position:
    """
    moves       lead from the start of the game to `state`
    tree        has the subtree after each move, and a number for a leaf. "estimate" is an inner
                position's value, which is otherwise 0
    evaluation  the functions to replace, each as "module:name"
    for_mover   whether they give a value from the side of whoever is to move
    to_the_end  whether the search has no depth limit. Making a move from a position then reads it
    sorts_moves  whether `game.actions` lists them by their text, as the rules shuffle them
    read        names the positions that were read, in order and with repeats
    opened      names those from which `game.result` made a move
    """

    def __init__(
        self,
        rules: Game,
        moves: Sequence[str],
        tree: Any,
        evaluation: Sequence[str] = (),
        for_mover: bool = False,
        to_the_end: bool = False,
        clock: tuple[float, int] | None = None,
        sorts_moves: bool = False,
        by_lookup: bool = True,
    ) -> None:
        self._rules, self._for_mover, self._to_the_end = rules, for_mover, to_the_end
        self._clock = Clock(*clock) if clock else None
        self._states, self._trees = [state_after(rules, moves, by_lookup)], [tree]
        for state, below in zip(self._states, self._trees, strict=True):
            for name in below if isinstance(below, Mapping) else ():
                if name != "estimate":
                    self._states.append(
                        rules.result(state, move_named(rules, state, name, by_lookup))
                    )
                    self._trees.append(below[name])
        self._nodes: dict[Any, int] = {}
        for node, state in enumerate(self._states):
            self._nodes.setdefault(comparable(rules.key(state)), node)
        self.read: list[str] = []
        self.opened: set[str] = set()
        self._looks = self._moves_below = 0
        self._is_in_the_rules = False
        self.state = deepcopy(self._states[0])
        self.game = self._served_game()
        as_evaluation = getattr(self.game, "as_evaluation", None)
        self._signature = signature(as_evaluation) if callable(as_evaluation) else None
        if sorts_moves:
            self.game.actions = lambda state: sorted(rules.actions(state), key=text_of)
        self._undo = ExitStack()
        for name in evaluation:
            self._replace(name)

    def _served_game(self) -> Any:
        """A copy, so that the rules' own calls of `utility` and `evaluate` are not reads."""
        game, rules = copy(self._rules), self._rules
        own = {name: getattr(rules, name) for name in ("to_move", "actions", "is_terminal", "key")}
        vars(game).update(own, start=self.state)
        vars(game).update(result=self._result, utility=self._utility, evaluate=self._evaluate)
        return game

    def close(self) -> None:
        """Puts back the functions that were replaced."""
        self._undo.close()

    def eval_fn(self, *arguments: Any, **named: Any) -> Any:
        """The evaluation, as the handout has students call it."""
        if self._fits_as_evaluation(arguments, named):
            return self.game.as_evaluation(*arguments, **named)
        state = [*arguments, *named.values()][-1]
        value = self._evaluate(state)
        return -value if self._for_mover and self._rules.to_move(state) == "MIN" else value

    def _fits_as_evaluation(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> bool:
        """The game may have that method for one task, while another's evaluation takes a state."""
        if self._signature is None:
            return False
        try:
            self._signature.bind(*arguments, **named)
        except TypeError:
            return False
        return True

    def time_left(self) -> float:
        assert self._clock is not None
        self._looks += 1
        if self._looks > _FREE_LOOKS_AT_THE_CLOCK:
            self._count("")
            self._read_elsewhere(None)
        return self._clock.left_after(len(self.read))

    def name_of(self, move: Any) -> Any:
        """A legal move as the grader writes it. Anything else stays as it is."""
        legal = (
            () if self._rules.is_terminal(self._states[0]) else self._rules.actions(self._states[0])
        )
        return next((text_of(each) for each in legal if comparable(each) == comparable(move)), move)

    def _node_of(self, state: Any) -> int | None:
        return self._nodes.get(comparable(self._rules.key(state)))

    def _result(self, state: Any, move: Any) -> Any:
        node = self._node_of(state)
        if node is None:
            self._moves_below += 1
            if self._moves_below > _MOST_MOVES_BELOW_THE_LIMIT and not (
                self._clock or self._to_the_end
            ):
                raise BelowTheLimit("the search keeps making moves below the depth limit")
        elif self._to_the_end:
            self._read(node)
        else:
            self._open(node)
        return self._rules.result(state, move)

    def _utility(self, state: Any) -> Any:
        if not self._by_the_rules(self._rules.is_terminal, state):
            raise GameNotOver("this state has no utility, as the game is not over there")
        return self._evaluate(state)

    def _evaluate(self, state: Any) -> Any:
        if self._to_the_end and not self._rules.is_terminal(state):
            return 0
        self._looks = 0
        if (node := self._node_of(state)) is not None:
            return self._read(node)
        self._count("")
        if self._by_the_rules(self._rules.is_terminal, state):
            self._read_elsewhere(state, is_over=True)
            return self._by_the_rules(self._rules.utility, state)
        return self._read_elsewhere(state)

    def _read(self, node: int) -> Any:
        self._count(label(node))
        return self._value_of(node)

    def _count(self, name: str) -> None:
        self.read.append(name)
        if self._clock and len(self.read) > 3 * (self._clock.reads + LAST_READS):
            raise OutOfTime("the search is still going on, long after `time_left()` reached 0")

    def _open(self, node: int) -> None:
        self.opened.add(label(node))

    def _value_of(self, node: int) -> Any:
        tree = self._trees[node]
        return tree.get("estimate", 0) if isinstance(tree, Mapping) else tree

    def _read_elsewhere(self, state: Any, is_over: bool = False) -> Any:
        """The estimate of a position that is not in the tree."""
        return 0

    def _by_the_rules(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """The rules may themselves call a function that was replaced, and then get the real one."""
        before, self._is_in_the_rules = self._is_in_the_rules, True
        try:
            return work(*arguments)
        finally:
            self._is_in_the_rules = before

    def _replace(self, name: str) -> None:
        """Changes the function itself, so that it does not matter how it was imported."""
        module, _, path = name.partition(":")
        *owners, last = path.split(".")
        owner: Any = import_module(module)
        for each in owners:
            owner = getattr(owner, each, None)
        if (named := getattr(owner, last, None)) is None:
            return
        real, function = named, unwrap(named)

        def served(*arguments: Any, **keywords: Any) -> Any:
            return (real if self._is_in_the_rules else self.eval_fn)(*arguments, **keywords)

        if isinstance(function, FunctionType) and not function.__closure__:
            real = FunctionType(
                function.__code__, function.__globals__, None, function.__defaults__
            )
            real.__kwdefaults__ = function.__kwdefaults__
            self._set(function, "__code__", _forward.__code__)
            self._set(function, "__kwdefaults__", {"_to": served})
            getattr(named, "cache_clear", lambda: None)()
        else:
            self._set(owner, last, served)

    def _set(self, owner: Any, name: str, value: Any) -> None:
        self._undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def _forward(*arguments: Any, _to: Any, **named: Any) -> Any:
    return _to(*arguments, **named)
