"""The verdict on a tree search: a proven value, a proven move, and no wasted leaf."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from math import isfinite, pi
from types import MappingProxyType
from typing import Any

from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Outcome, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, PartCredit, RareFaults, Verdict, mark_for
from grader.domains.trees import evidence, proof
from grader.domains.trees.checks import Checks
from grader.domains.trees.convention import Answer, TreeConvention
from grader.domains.trees.lessons import LESSONS
from grader.domains.trees.ordering import after_sorting, players_that_order
from grader.domains.trees.picture import draw
from grader.domains.trees.proof import Knowledge
from grader.domains.trees.recognisers import recognise, ruled_out
from grader.domains.trees.search import Search
from grader.domains.trees.shape import Tree, to_notation

_LONGEST_MOVE_KEPT = 100
_UNPROVEN = Mark(False, "unproven", conclusive=False)


class TreeJudge(Judge[TreeConvention]):
    scoring = MappingProxyType({"pruning": PartCredit()})
    default_scoring = RareFaults()
    aspects = ("value", "move", "pruning", "count")
    # The players whose moves the code orders by their estimates.
    style: frozenset[str] = frozenset()

    def __init__(self, convention: TreeConvention) -> None:
        super().__init__(convention)
        hinted = {
            name: replace(LESSONS[name], hint=hint) for name, hint in convention.hints.items()
        }
        self.lessons = {**LESSONS, **hinted, **convention.lessons}

    def fitted(self, cases: Sequence[Case], runs: Sequence[Run]) -> TreeJudge:
        if not self.convention.allows_ordering:
            return self
        searches = ((case.expected.tree, run.trace) for case, run in zip(cases, runs, strict=True))
        judge = copy(self)
        judge.style = players_that_order(searches)
        return judge

    def answer(self, case: Case, run: Run) -> Answer:
        answer: Answer = super().answer(case, run)
        return answer._replace(opened=run.opened) if self.convention.judges_walking else answer

    def marks(self, case: Case, answer: Answer, trace: Trace) -> Verdict:
        reads = self.convention.reads(case.expected.tree, trace)
        run = Run(Outcome.RETURNED, trace=trace)
        search = Search(self.convention, case.expected, answer, reads, run, self.style)
        if self.style or len(str(answer.move)) > _LONGEST_MOVE_KEPT:
            return _verdict(search)
        # Many models read and answer alike.
        return case.remembered("marks", (reads, answer), lambda: _verdict(search))

    def stakes(self, case: Case, run: Run) -> Verdict:
        return self.marks(case, Answer("other"), run.trace)

    def describe(self, case: Case) -> dict[str, Any]:
        tree: Tree = case.expected.tree
        details = {"depth": tree.depth, "agents": tree.agents, "shared": tree.shared}
        details["flat_scores"] = case.expected.flat_scores
        return {"tree": to_notation(tree.root)} | {k: v for k, v in details.items() if v}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        reason = self.verdict(case, run).marks[criterion].reason
        return evidence.finding(self._search(case, run), criterion, reason)

    def picture(self, case: Case, run: Run) -> Picture:
        return draw(self._search(case, run), self.verdict(case, run).marks)

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        return Checks(self._search(case, run)).of(criterion)

    def behaviour(self, case: Case, answer: Answer, trace: Trace) -> Behaviour:
        tree: Tree = case.expected.tree
        reads = self.convention.reads(tree, trace)
        # As bits: the leaves that it read, and the pruned nodes that it walked into.
        read = sum(1 << node for node in proof.leaf_reads(tree, reads))
        read += sum(1 << (tree.size + node) for node in proof.walked(tree, reads, answer.opened))
        # Among averages that tie, rounding picks the move, and that says nothing about the code.
        move = "best" if tree.tolerance and answer.move in proof.best_moves(tree) else answer.move
        value = _without_noise(answer.value, tree.tolerance)
        return {"value": value, "move": move, "pruning": read, "count": answer.pruned}

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        searches = [each for each in map(self._search, cases, runs) if each.tree.moves[0]]
        return recognise(searches) if searches else None

    def ruled_out(self, case: Case, run: Run) -> Collection[str]:
        return ruled_out(self._search(case, run))

    def _search(self, case: Case, run: Run) -> Search:
        answer = self.answer(case, run) if run.returned else Answer("other")
        reads = self.convention.reads(case.expected.tree, run.trace)
        return Search(self.convention, case.expected, answer, reads, run, self.style)


def _verdict(search: Search) -> Verdict:
    tree, answer, criteria = search.tree, search.answer, search.convention.task.points
    known = Knowledge(tree, search.reads)
    value, move = _value(search, known), _move(search, known)
    # Where half of the pair is missing, the other half shows that the search was real.
    half = move if answer.value is None or "value" not in criteria else value
    proven = half.passed and (known.proves_value or "value" not in criteria)
    if answer.form == "swapped":
        value = move = Mark(False, "form")
    marks = {name: mark for name, mark in (("value", value), ("move", move)) if name in criteria}
    if "count" in criteria and tree.pruned(search.expected.weakest_reads):
        marks["count"] = _count(search) if proven else Mark(False, "unearned", conclusive=False)
    return _with_pruning(search, marks, proven) if "pruning" in criteria else Verdict(marks)


def _value(search: Search, known: Knowledge) -> Mark:
    if search.answer.value != search.expected.value:
        return Mark(False, "form" if search.answer.value is None else "wrong")
    return PASS if known.proves_value else _UNPROVEN


def _move(search: Search, known: Knowledge) -> Mark:
    tree, answer, tie_break = search.tree, search.answer, search.convention.settings.tie_break
    if not tree.moves[0]:
        return mark_for("" if answer.form == "whole" and answer.move is None else "form")
    if (child := search.chosen) is None:
        return Mark(False, "form")
    if tie_break == "any" and known.proves_best(child):
        return PASS
    if answer.move not in proof.best_moves(tree, tie_break):
        return Mark(False, "tie-break" if search.chose_a_best_move else "wrong")
    return PASS if known.proves_best(child) else _UNPROVEN


def _count(search: Search) -> Mark:
    reported = search.answer.pruned
    return mark_for(
        "" if reported in search.right_counts else "form" if reported is None else "wrong"
    )


def _with_pruning(search: Search, marks: dict[str, Mark], proven: bool) -> Verdict:
    """Waste is excused if the weakest permitted search would have read those leaves too. That
    must hold on every case of the task: case by case, it would let real mistakes through."""
    convention, expected = search.convention, search.expected
    tree, reads = search.tree, search.reads
    pruned, possible = tree.pruned(reads) if proven else 0, tree.pruned(expected.weakest_reads)
    metrics = {"pruned_nodes": (pruned, tree.pruned(expected.reads))}
    # Where only a move is asked for, a forced one needs no search.
    forced = "value" not in convention.task.points and len(tree.moves[0]) == 1
    if forced or not _shows_pruning(search):
        return Verdict(marks, metrics)
    if not proven:
        unearned = {"pruning": Mark(False, "unearned", False, 0, possible)} if possible else {}
        return Verdict(marks | unearned, metrics)
    within, walk = _within_weakest(search, reads), search.first_walk
    if search.ordering:
        # What it can prune depends on its own order, and lies above the last ply.
        possible = pruned + len(list(search.wastes))
        searched = after_sorting(tree, search.run.trace, search.ordering)
        within |= Knowledge(tree, searched).proves_value and _within_weakest(search, searched)
    inexcusable = search.first_liberty or walk
    # A forbidden cut or walk is wrong even on a tree where nothing has to be pruned.
    if possible or inexcusable:
        waste = next(search.wastes, None)
        breach = (inexcusable or waste) if within else (waste or inexcusable)
        passed = breach is None or (within and not inexcusable)
        saved = 0 if walk else pruned
        marks["pruning"] = Mark(passed, breach.reason if breach else "", True, saved, possible)
    return Verdict(marks, metrics, allows_excuses=within)


def _within_weakest(search: Search, reads: Sequence[int]) -> bool:
    tree, policy = search.tree, search.convention.settings.pruning
    if tree.leaves.intersection(reads) <= search.expected.weakest_reads:
        return True
    policies = {policy, replace(policy, root_window="shared")} if policy.order == "any" else set()
    return any(proof.within_clamped_replay(tree, reads, each) for each in policies)


def _without_noise(value: float | None, tolerance: float) -> float | None:
    """The same for sums that differ only in their order. Adding π keeps round numbers away from
    the edges at which rounding would part them."""
    if value is None or not tolerance or not isfinite(value / tolerance):
        return value
    return round((value + pi) / tolerance / 10)


def _shows_pruning(search: Search) -> bool:
    """Whether pruning can fairly be judged here. Iterative deepening and ordering both meet a game
    that ends early before alpha-beta would, and what they learn then makes later reads look wasted.
    So such trees are left out, unless the search is seen to do neither: it asked for no estimate,
    in a task where nothing else would make it ask for one."""
    tree = search.tree
    if not tree.ends_early:
        return True
    needs_no_estimate = tree.depth is None or tree.agents > 0
    return needs_no_estimate and not search.ordering and tree.leaves.issuperset(search.reads)
