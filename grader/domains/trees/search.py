"""What one run on one tree returned, read and proved. Marks and feedback both start from this."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from grader.contract.judge import Assessment, Judge
from grader.core.case import Case, Run
from grader.core.recording import Value
from grader.domains.trees import proof
from grader.domains.trees.conventions.base import Answer, TreeConvention
from grader.domains.trees.proof import Breach, Knowledge
from grader.domains.trees.shape import Expected

TreeCase = Case[dict[str, Any], Expected]

# The `repr` of a state or a node that students' code is handed.
A_STATE = re.compile(r"<(?P<noun>state|node) (?P<label>[^<>]*)>")
# What students call α and β.
_BOUNDS = ("(?i).*alph?a.*|alfa|al?|α|lo|low|lower", "(?i).*beta.*|be?|β|hi|high|upper")


def bounds_among(variables: Mapping[str, Value]) -> dict[str, float]:
    """What seem to be the code's α and β, by their names. Empty unless it has both."""
    numbers = {name: each.number for name, each in variables.items() if each.number is not None}
    names = [next((n for n in numbers if re.fullmatch(each, n)), "") for each in _BOUNDS]
    return {name: numbers[name] for name in names} if all(names) else {}


class Search(Assessment[TreeConvention, TreeCase]):
    """The analysis of a run. `judge.TreeAssessment` adds the marks and the feedback."""

    def __init__(self, judge: Judge[TreeConvention], case: TreeCase, run: Run) -> None:
        super().__init__(judge, case, run)
        self.expected, self.tree = case.expected, case.expected.tree
        self.settings = self.convention.settings
        # The players whose moves the code sorts by their estimates. See `TreeJudge.fitted`.
        self.sorting_players = cast("frozenset[str]", judge.style)

    @cached_property
    def answer(self) -> Answer:
        if not self.run.returned:
            return Answer("other")
        return self.convention.decode(self.run.answer, self.expected)

    @cached_property
    def states_read(self) -> Sequence[int]:
        """With repeats."""
        return self.run.trace

    @cached_property
    def reads(self) -> tuple[int, ...]:
        """The nodes whose values the search knew, in the order in which it learnt them."""
        return self.convention.reads(self.tree, self.run.trace)

    @cached_property
    def known(self) -> Knowledge:
        return Knowledge(self.tree, self.reads)

    @property
    def opened(self) -> frozenset[int]:
        """The nodes from which the search made a move. Empty unless that is judged."""
        is_judged = self.run.returned and self.convention.judges_walking
        return self.run.opened if is_judged else frozenset()

    @property
    def chosen(self) -> int | None:
        """The child of the root that the returned move leads to, if it is a move of the root."""
        move = self.answer.move
        return self.tree.moves[0].get(move) if isinstance(move, str) else None

    @cached_property
    def chose_a_best_move(self) -> bool:
        return self.chosen in proof.best_children(self.tree)

    @property
    def has_right_value(self) -> bool:
        return self.answer.value == self.expected.value

    @property
    def unknown_leaves(self) -> list[int]:
        known = self.known
        return [leaf for leaf in self.tree.leaves_in_order() if known.low[leaf] < known.high[leaf]]

    @cached_property
    def needed_but_unread(self) -> list[int]:
        """The unread leaves that might still change the root's value."""
        if self.known.proves_value:
            return []
        windows = {leaf: self.known.narrowest_window(leaf) for leaf in self.unknown_leaves}
        return [leaf for leaf, window in windows.items() if window.alpha < window.beta]

    def wastes(self) -> Iterator[Breach]:
        return proof.wastes(self.tree, self.reads, self.settings.pruning, self.sorting_players)

    @cached_property
    def first_forbidden_step(self) -> Breach | None:
        """A leaf skipped or read out of turn, or else a walk into a pruned subtree."""
        skip = proof.first_forbidden_skip(self.tree, self.reads, self.settings.pruning)
        return skip or self.first_walk

    @cached_property
    def first_walk(self) -> Breach | None:
        return proof.first_walk(self.tree, self.reads, self.opened)

    @cached_property
    def first_breach(self) -> Breach | None:
        return next(self.wastes(), None) or self.first_forbidden_step

    @property
    def right_counts(self) -> range:
        """The numbers that the search may report as pruned."""
        measured = self.tree.pruned(self.reads, self.settings.counts)
        return self.expected.counts or range(measured, measured + 1)
