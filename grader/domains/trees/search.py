"""One student's search of one tree, as the judge and everything that explains it see it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grader.core.case import Run
from grader.domains.trees import proof
from grader.domains.trees.convention import Answer, TreeConvention
from grader.domains.trees.proof import Breach
from grader.domains.trees.shape import Expected, Tree


class Search(NamedTuple):
    """`reads` are the nodes whose values it knew, and `run` is how it really ended. `ordering` has
    the players whose moves the code sorts by their estimates."""

    convention: TreeConvention
    expected: Expected
    answer: Answer
    reads: tuple[int, ...]
    run: Run
    ordering: frozenset[str] = frozenset()

    @property
    def tree(self) -> Tree:
        return self.expected.tree

    @property
    def chosen(self) -> int | None:
        """The child of the root that its move leads to, if that move is one of the root's."""
        move = self.answer.move
        return self.tree.moves[0].get(move) if isinstance(move, str) else None

    @property
    def chose_a_best_move(self) -> bool:
        return self.chosen in proof.best_children(self.tree)

    @property
    def wastes(self) -> Iterator[Breach]:
        return proof.wastes(self.tree, self.reads, self.convention.settings.pruning, self.ordering)

    @property
    def first_liberty(self) -> Breach | None:
        return proof.first_liberty(self.tree, self.reads, self.convention.settings.pruning)

    @property
    def first_walk(self) -> Breach | None:
        return proof.first_walk(self.tree, self.reads, self.answer.opened)

    @property
    def first_breach(self) -> Breach | None:
        return next(self.wastes, None) or self.first_liberty or self.first_walk

    @property
    def right_counts(self) -> range:
        """What it may report as pruned."""
        measured = self.tree.pruned(self.reads, self.convention.settings.counts)
        return self.expected.counts or range(measured, measured + 1)
