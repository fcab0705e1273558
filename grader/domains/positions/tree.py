"""The tree below a real position, with the values that the grader chose for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.domains.rules.script import Board
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import Node

# A read of a position that is not in the tree is recorded as one of these, plus the tree's size.
# The first three are unfinished positions, one, two and three moves below the limit.
MOST_PLIES_BELOW = 3
FINISHED_BELOW, ELSEWHERE = 3, 4


class Shape(NamedTuple):
    """What the rules say of a position, down to `depth` or to the end. Each sequence has an item
    for each node, level by level.

    line       the moves that lead to the position
    moves      the move that leads to each node
    states     the first node with the same key
    utilities  of the finished games
    written    each move as plain data, by name
    subjects   see `Case.subjects`
    is_summary  the tree is too large to hold, so the root's moves lead straight to their values
    """

    line: tuple[str, ...]
    depth: int | None
    board: Board
    parents: Sequence[int]
    moves: Sequence[str]
    players: Sequence[str]
    states: Sequence[int]
    utilities: Mapping[int, float]
    written: Mapping[str, Any]
    subjects: Sequence[int]
    is_summary: bool = False

    @property
    def size(self) -> int:
        return len(self.parents)


class Utilities(NamedTuple):
    """What the games that were played out ended in. Every estimate lies between the first two."""

    least: float
    most: float
    outcomes: int


class Aim(NamedTuple):
    """What a case tests, beyond the search itself.

    unordered, ordered  for `ordering`: alpha-beta's `routes.last_choices` without it, and with it
    ordered_reads       the leaves that it then reads
    reads, least_depth  for `deepening`: see `Clock`, and the depth that must be finished
    cut                 for `pruning` with no depth limit: the kind of cut that is looked for
    """

    criterion: str = ""
    unordered: int = 0
    ordered: int = 0
    ordered_reads: Sequence[int] = ()
    reads: int = 0
    least_depth: int = 0
    cut: str = ""


NO_AIM = Aim()


class PositionTree(Tree):
    """A state can stand at several nodes, and a read names only the state. The rules are public, so
    a search may also learn a finished game's value without any read.

    seen  the leaves whose reads show what a search prunes: unfinished ones that stand nowhere else
          as inner nodes
    """

    def __init__(
        self, shape: Shape, estimates: Sequence[float], utilities: Utilities, aim: Aim = NO_AIM
    ) -> None:
        children: list[list[Node]] = [[] for _ in shape.parents]
        for node in reversed(range(shape.size)):
            value = shape.utilities.get(node, estimates[shape.states[node]])
            built = Node(shape.players[node], value, tuple(reversed(children[node])))
            if node:
                children[shape.parents[node]].append(built)
        super().__init__(built, shape.depth)
        self.shape, self.utilities, self.aim = shape, utilities, aim
        self.states = shape.states
        self.moves = [{shape.moves[child]: child for child in each} for each in self.children]
        self.public = frozenset(shape.utilities)
        inner = {state for node, state in enumerate(self.states) if node not in self.leaves}
        self.seen = frozenset(n for n in self.leaves - self.public if self.states[n] not in inner)

    @property
    def bounds(self) -> tuple[float, float]:
        return self.utilities.least, self.utilities.most

    @cached_property
    def is_exact(self) -> bool:
        """Whether the reads show all that a search learnt, and at which node."""
        return self.seen == self.leaves and len(self.copies) == self.size

    def unfolded(self, reads: Iterable[int]) -> tuple[int, ...]:
        return super().unfolded(dict.fromkeys(reads))

    def reached(self, reads: Iterable[int]) -> set[int]:
        """Nothing shows whether a leaf that is not `seen` was pruned, so it counts as reached."""
        return super().reached([*reads, *(self.leaves - self.seen if self.depth else ())])

    def leaf_reads(self, trace: Iterable[int]) -> Counter[int]:
        """How often each state was read, among those that are `seen`."""
        return Counter(state for state in trace if state in self.seen)

    def nested(self, node: int = 0, *, with_values: bool = True) -> Any:
        """As `world.Position` takes it."""
        value = self.values[node] if with_values else 0
        if not self.children[node]:
            return value
        below = {
            move: self.nested(child, with_values=with_values)
            for move, child in self.moves[node].items()
        }
        return {"estimate": value, **below} if value else below
