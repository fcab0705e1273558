"""The verdict on a tree search: a proven value, a proven move, and no wasted leaf."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from math import isfinite, pi
from types import MappingProxyType
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour, Judge
from grader.core.case import Run
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, EveryCase, Mark, PartCredit, RareFaults, Verdict, mark_for
from grader.domains.trees import evidence, proof, snippets, window_signs
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.picture import draw
from grader.domains.trees.proof import Knowledge
from grader.domains.trees.search import Search, TreeCase
from grader.domains.trees.shape import to_notation
from grader.domains.trees.stops import stops_of

_LONGEST_MOVE_CACHED = 100
_UNPROVEN = Mark(False, "unproven", conclusive=False)
# For pruning and counts, which earn points only together with a proven answer.
UNEARNED = Mark(False, "unearned", conclusive=False)


class TreeAssessment(Search):
    aspects: Sequence[str] = ("value", "move", "pruning", "count")

    def marks(self) -> Verdict:
        if self.sorting_players or len(str(self.answer.move)) > _LONGEST_MOVE_CACHED:
            return self._marks()
        # Many models, and many classmates, read and answer alike.
        return self.case.remembered("marks", (self.reads, self.answer, self.opened), self._marks)

    def marks_at_risk(self) -> Verdict:
        return self.marks()

    def finding(self, criterion: str) -> Finding:
        return evidence.finding(self, criterion)

    def picture(self) -> Picture | None:
        return draw(self)

    def stops(self) -> Sequence[Stop]:
        return stops_of(self) if self.convention.sees_reads else super().stops()

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        return source._replace(checks=snippets.checks(self, criterion))

    def behaviour(self) -> Behaviour:
        tree, reads, answer = self.tree, self.reads, self.answer
        # As bits: the leaves that were read, and the pruned nodes that were walked into.
        read = sum(1 << node for node in proof.leaf_reads(tree, reads))
        read += sum(1 << (tree.size + node) for node in proof.walked(tree, reads, self.opened))
        # Among averages that tie, rounding picks the move, and that says nothing about the code.
        move = "best" if tree.tolerance and answer.move in proof.best_moves(tree) else answer.move
        value = _without_noise(answer.value, tree.tolerance)
        return {"value": value, "move": move, "pruning": read, "count": answer.pruned}

    def refined(self, names: Sequence[str], others: Callable[[], Sequence[Any]]) -> Sequence[str]:
        return window_signs.refined(self, names, others)

    def _marks(self) -> Verdict:
        criteria = self.task.points
        value, move = self._value_mark(), self._move_mark()
        is_proven = self._is_proven(value, move)
        if self.answer.form == "swapped":
            value = move = Mark(False, "form")
        both = {"value": value, "move": move}
        marks = {name: mark for name, mark in both.items() if name in criteria}
        if "count" in criteria and self.tree.pruned(self.expected.weakest_reads):
            marks["count"] = self._count_mark() if is_proven else UNEARNED
        return self._with_pruning(marks, is_proven) if "pruning" in criteria else Verdict(marks)

    def _is_proven(self, value: Mark, move: Mark) -> bool:
        if "value" not in self.task.points:
            return move.passed
        if self.answer.value is None:
            # Where the value is missing from the pair, the move shows that the search was real.
            return move.passed and self.known.proves_value
        return value.passed

    def _value_mark(self) -> Mark:
        if not self.has_right_value:
            return Mark(False, "form" if self.answer.value is None else "wrong")
        return PASS if self.known.proves_value else _UNPROVEN

    def _move_mark(self) -> Mark:
        tree, answer, tie_break = self.tree, self.answer, self.settings.tie_break
        if not tree.moves[0]:
            return mark_for("" if answer.form == "whole" and answer.move is None else "form")
        if (child := self.chosen) is None:
            return Mark(False, "form")
        if tie_break == "any" and self.known.proves_best(child):
            return PASS
        if answer.move not in proof.best_moves(tree, tie_break):
            return Mark(False, "tie-break" if self.chose_a_best_move else "wrong")
        return PASS if self.known.proves_best(child) else _UNPROVEN

    def _count_mark(self) -> Mark:
        if self.answer.pruned is None:
            return Mark(False, "form")
        return PASS if self.answer.pruned in self.right_counts else Mark(False, "wrong")

    @property
    def _is_forced(self) -> bool:
        """Where only a move is asked for, a forced one needs no search."""
        return "value" not in self.task.points and len(self.tree.moves[0]) == 1

    def _with_pruning(self, marks: dict[str, Mark], is_proven: bool) -> Verdict:
        """Waste is excused if the weakest permitted search would have read those leaves too. That
        must hold on every case of the task: case by case, it would let real mistakes through."""
        tree, expected = self.tree, self.expected
        pruned = tree.pruned(self.reads) if is_proven else 0
        possible = tree.pruned(expected.weakest_reads)
        metrics = {"pruned_nodes": (pruned, tree.pruned(expected.reads))}
        if self._is_forced or not self._can_judge_pruning():
            return Verdict(marks, metrics)
        if not is_proven:
            if possible:
                marks["pruning"] = UNEARNED._replace(possible=possible)
            return Verdict(marks, metrics)
        within = self._is_within_weakest(self.reads)
        if self.sorting_players:
            # What such a search can prune depends on its own order, and lies above the last ply.
            possible = pruned + len(list(self.wastes()))
            searched = proof.after_sorting(tree, self.states_read, self.sorting_players)
            within |= Knowledge(tree, searched).proves_value and self._is_within_weakest(searched)
        forbidden = self.first_forbidden_step
        # A forbidden cut or walk is wrong even on a tree where nothing has to be pruned.
        if possible or forbidden:
            breach = forbidden if forbidden and within else self.first_breach
            passed = breach is None or (within and not forbidden)
            saved = 0 if self.first_walk else pruned
            marks["pruning"] = Mark(passed, breach.reason if breach else "", True, saved, possible)
        return Verdict(marks, metrics, allows_excuses=within)

    def _is_within_weakest(self, reads: Sequence[int]) -> bool:
        """Whether the weakest permitted search would read all of these leaves."""
        tree, policy = self.tree, self.settings.pruning
        if tree.leaves.intersection(reads) <= self.expected.weakest_reads:
            return True
        if policy.order == "given":
            return False
        policies = {policy, replace(policy, root_window="shared")}
        return any(proof.within_clamped_replay(tree, reads, each) for each in policies)

    def _can_judge_pruning(self) -> bool:
        """Iterative deepening and move ordering both meet a game that ends early before alpha-beta
        would, and what they learn then makes later reads look wasted. So such trees are left out,
        unless the search is seen to do neither: it asked for no estimate, in a task where nothing
        else would make it ask for one."""
        tree = self.tree
        if not tree.ends_early:
            return True
        needs_no_estimate = tree.depth is None or tree.agents > 0
        return needs_no_estimate and not self.sorting_players and tree.leaves.issuperset(self.reads)


def _without_noise(value: float | None, tolerance: float) -> float | None:
    """A number that is equal for sums which differ only in their order. Adding π keeps round
    numbers away from the boundaries at which rounding would separate them."""
    if value is None or not tolerance or not isfinite(value / tolerance):
        return value
    return round((value + pi) / tolerance / 10)


class TreeJudge(Judge[TreeConvention]):
    scoring: Mapping[str, EveryCase] = MappingProxyType({"pruning": PartCredit()})
    default_scoring: EveryCase = RareFaults()
    # The players whose moves the code sorts by their estimates.
    style: frozenset[str] = frozenset()

    def fitted(self, cases: Sequence[TreeCase], runs: Sequence[Run]) -> TreeJudge:
        if not self.convention.allows_ordering:
            return self
        searches = ((case.expected.tree, run.trace) for case, run in zip(cases, runs, strict=True))
        judge = copy(self)
        judge.style = proof.players_that_sort(searches)
        return judge

    def describe(self, case: TreeCase) -> dict[str, Any]:
        tree = case.expected.tree
        details = {
            "tree": to_notation(tree.root),
            "depth": tree.depth,
            "agents": tree.agents,
            "shared": tree.shared,
            "flat_scores": case.expected.flat_scores,
        }
        return {key: value for key, value in details.items() if value or key == "tree"}
