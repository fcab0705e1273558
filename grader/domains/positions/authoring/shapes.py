"""Finding real positions whose trees are small, and varied enough to show every mistake.

Positions are public, and the same for every seed. Only their values are hidden.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Flag, auto
from functools import cached_property
from itertools import pairwise, zip_longest
from math import inf, prod
from typing import NamedTuple
from zlib import crc32

from grader.core.cache import Cache
from grader.core.dice import Dice
from grader.domains.positions.convention import legible_move
from grader.domains.positions.tree import Shape, Utilities
from grader.domains.rules.authoring.positions import Explorer, Position
from grader.domains.trees.worlds.notation import MAX, MIN
from grader.sandbox.child.plain import plain

SMALL, MOST_NODES = 60, 700
DEPTHS, LARGE_DEPTHS = (1, 2, 3, 4), (3, 4, 5, 6)
# The child replays the moves that lead to a position, so these should be few.
_LONGEST_LINE = 300
_HUGE = 1e300
_OPENINGS = 2
# For each depth, looking stops once there are so many trees, or so many nodes have been made.
_MOST_SHAPES, _NODES_MADE = 70, 2500
_MOST_LARGE_SHAPES, _NODES_MADE_FOR_LARGE, _LARGE = 25, 5000, 100
_MOST_ENDINGS, _NODES_MADE_FOR_ENDINGS = 400, 25_000


class Trait(Flag):
    NONE = 0
    MIN_ROOT = auto()
    FINISHED = auto()  # some game ends within the tree
    REPEATED = auto()  # a player moves twice running
    FORCED = auto()  # a player has only one move, as at a pass
    FORCED_ROOT = auto()
    TRANSPOSED = auto()  # a state stands at two nodes
    INNER_TRANSPOSED = auto()  # it does so above the last ply, at one ply
    RECURRING = auto()  # it does so at two plies
    DECIDED = auto()  # the finished games decide the root's value, whatever the estimates
    OVER = auto()  # the game is over at the root


class Found(NamedTuple):
    shape: Shape
    traits: Trait


class Catalogue:
    """The game is loaded and explored only for what is not in the cache."""

    def __init__(self, explorer: Callable[[], Explorer], cache: Cache) -> None:
        self._explorer, self._cache = explorer, cache

    @cached_property
    def utilities(self) -> Utilities:
        def measure() -> Utilities:
            values = {game[-1].utility for game in self._explorer().public_games}
            return Utilities(min(values), max(values), len(values))

        return self._cache.get_or_make("utilities", measure)

    @cached_property
    def small(self) -> list[Found]:
        return self._cached("small", DEPTHS, 0, _MOST_SHAPES, _NODES_MADE)

    @cached_property
    def large(self) -> list[Found]:
        return self._cached(
            "large", LARGE_DEPTHS, _LARGE, _MOST_LARGE_SHAPES, _NODES_MADE_FOR_LARGE
        )

    @cached_property
    def endings(self) -> list[Found]:
        """Trees that go to the end of the game."""
        return self._cached("endings", [None], 0, _MOST_ENDINGS, _NODES_MADE_FOR_ENDINGS)

    def _cached(
        self, label: str, depths: Sequence[int | None], least: int, most_shapes: int, nodes: int
    ) -> list[Found]:
        def survey() -> list[Found]:
            games = self._explorer().public_games
            return [f for depth in depths for f in _survey(games, depth, least, most_shapes, nodes)]

        return self._cache.get_or_make(label, survey)


def _survey(
    games: Sequence[Sequence[Position]], depth: int | None, least: int, most_shapes: int, nodes: int
) -> Iterator[Found]:
    """Trees of at least `least` nodes."""
    count = 0
    for position in _candidates(games, depth, least):
        if nodes <= 0 or count == most_shapes:
            return
        found = found_at(position, depth)
        nodes -= found.shape.size if found else MOST_NODES // 4
        if found and found.shape.size >= least:
            count += 1
            yield found


def _candidates(
    games: Sequence[Sequence[Position]], depth: int | None, least: int
) -> Iterator[Position]:
    """What followed a position in its own game hints at the size and traits of its tree. Positions
    are taken from each group of hints in turn, so that rare ones come early."""
    groups: dict[tuple[object, ...], list[tuple[int, Position]]] = {}
    met = set()
    for game in games:
        for ply, position in enumerate(game[:_LONGEST_LINE]):
            ahead = game[ply : ply + depth + 1] if depth else game[ply:]
            size = prod(len(each.moves) for each in ahead[:-1])
            if (position.key, position.mover) in met or not least <= size * 3 // 2 <= MOST_NODES:
                continue
            met.add((position.key, position.mover))
            repeats = any(a.mover == b.mover for a, b in pairwise(ahead[:-1]))
            is_forced = any(len(each.moves) == 1 for each in ahead[:-1])
            ends = min(len(ahead), 7) if depth is None else ahead[-1].is_over
            hints: tuple[object, ...] = (
                position.mover,
                ends,
                repeats,
                bool(depth) and is_forced,
                min(len(position.moves), 2),
            )
            groups.setdefault(hints, []).append((size, position))
    queues = []
    for hints, group in groups.items():
        shuffled = Dice(f"{hints} {depth}").shuffled(group)
        smallest = [each for _, each in sorted(shuffled, key=lambda pair: pair[0])]
        varied = [
            each for _, each in sorted(shuffled, key=lambda pair: max(pair[0], least or SMALL // 2))
        ]
        queue = list(
            dict.fromkeys(each for pair in zip(smallest, varied, strict=True) for each in pair)
        )
        # Ordinary positions show most mistakes, so they get more turns.
        turns = 3 if hints[1:] == (False, False, False, 2) else 1
        queues += [queue[turn::turns] for turn in range(turns)]
    # In some games, only the first few positions are far from any end.
    openings = [each for group in groups.values() for _, each in group if each.ply < 2][:_OPENINGS]
    in_turn = (position for each in zip_longest(*queues) for position in each if position)
    return iter(dict.fromkeys([*openings, *in_turn]))


def found_at(root: Position, depth: int | None) -> Found | None:
    """None if the tree is too large, or cannot be judged fairly."""
    nodes, parents, plies = [root], [-1], [0]
    for node, position in enumerate(nodes):
        if plies[node] != depth:
            if len(nodes) + len(position.moves) > MOST_NODES:
                return None
            nodes += position.children
            parents += [node] * len(position.moves)
            plies += [plies[node] + 1] * len(position.moves)
    first: dict[Hashable, int] = {}
    states = [first.setdefault(position.key, node) for node, position in enumerate(nodes)]
    utilities = {node: each.utility for node, each in enumerate(nodes) if each.is_over}
    if any(utilities.get(node) != utilities.get(state) for node, state in enumerate(states)):
        return None  # The key leaves out something on which the game's end depends.
    shape = _shape(nodes, depth, parents, states, utilities)
    values = {_value(shape, estimate) for estimate in (-_HUGE, _HUGE)}
    if len(nodes) > 1 and values == {-inf if root.mover == MAX else inf}:
        return None  # Where every move is an infinite loss, the textbook's search chooses none.
    decided = Trait.DECIDED if len(values) == 1 else Trait.NONE
    return Found(shape, _traits(shape, plies) | decided)


def summary_of(root: Position, value_of: Callable[[Position], float]) -> Shape:
    """For a game that has been solved."""
    nodes = [root, *root.children]
    values = {node: value_of(child) for node, child in enumerate(root.children, 1)}
    shape = _shape(nodes, None, [-1] + [0] * len(root.moves), range(len(nodes)), values)
    return shape._replace(is_summary=True)


def _shape(
    nodes: Sequence[Position],
    depth: int | None,
    parents: Sequence[int],
    states: Sequence[int],
    utilities: dict[int, float],
) -> Shape:
    moves = {name: move for position in nodes for name, move in position.moves.items()}
    names = ["", *(position.move for position in nodes[1:])]
    return Shape(
        nodes[0].line,
        depth,
        nodes[0].board,
        parents,
        names,
        [position.mover for position in nodes],
        list(states),
        utilities,
        {name: plain(legible_move(moves[name])) for name in dict.fromkeys(names[1:])},
        sorted({crc32(position.key_text.encode(errors="replace")) for position in nodes}),
    )


def _value(shape: Shape, estimate: float) -> float:
    """The root's, if every estimate is this one."""
    below: list[list[float]] = [[] for _ in shape.parents]
    for node in reversed(range(shape.size)):
        best = max if shape.players[node] == MAX else min
        value = best(below[node], default=shape.utilities.get(node, estimate))
        if node:
            below[shape.parents[node]].append(value)
    return value


def _traits(shape: Shape, plies: Sequence[int]) -> Trait:
    moves = [0] * shape.size
    for parent in shape.parents[1:]:
        moves[parent] += 1
    inner = [node for node in range(1, shape.size) if moves[node]]
    again = [(node, state) for node, state in enumerate(shape.states) if node != state]
    has = {
        Trait.MIN_ROOT: shape.players[0] == MIN,
        Trait.FINISHED: bool(shape.utilities),
        Trait.REPEATED: any(shape.players[n] == shape.players[shape.parents[n]] for n in inner),
        Trait.FORCED: 1 in moves,
        Trait.FORCED_ROOT: moves[0] == 1,
        Trait.TRANSPOSED: bool(again),
        Trait.INNER_TRANSPOSED: any(moves[n] and plies[n] == plies[s] for n, s in again),
        Trait.RECURRING: any(plies[n] != plies[s] and n not in shape.utilities for n, s in again),
        Trait.OVER: not moves[0],
    }
    return Trait(sum(trait.value for trait, is_present in has.items() if is_present))
