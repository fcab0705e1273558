"""The verdict on a tree search: a proven value, a proven move, and no wasted leaf."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite, pi
from typing import Any, NamedTuple

from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.kinds.tree import evidence, proof
from grader.kinds.tree.answers import Answer
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.convention_lessons import lessons_for
from grader.kinds.tree.convention_signs import recognise
from grader.kinds.tree.picture import draw, draw_searches, solved
from grader.kinds.tree.proof import Knowledge
from grader.kinds.tree.shape import Expected, Tree, to_notation
from grader.kinds.tree.snippets import snippet
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run, Task

_TRACES_PER_CASE = 48
_DRIVER = ("grader.kinds.tree.driver",)
_BERKELEY_DRIVER = (
    *(f"grader.kinds.tree.berkeley.{module}" for module in ("driver", "game", "util")),
    *_DRIVER,
)


class _Judged(NamedTuple):
    strict: Verdict
    # The same, with waste forgiven if the weakest permitted search would have read it too.
    lenient: Verdict
    within_weakest: bool


class TreeJudge(Judge):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.convention = Convention(task.options)
        self.driver = _BERKELEY_DRIVER if task.options["interface"] == "berkeley" else _DRIVER
        self.lessons = lessons_for(task.options)

    def verdict(self, case: Case, run: Run) -> Verdict:
        return self._judged(case, run).lenient

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        """Forgiveness is for a whole task: case by case, it would let real mistakes through."""
        judged = [self._judged(case, run) for case, run in zip(cases, runs, strict=True)]
        forgiven = all(each.within_weakest for each in judged)
        return [each.lenient if forgiven else each.strict for each in judged]

    def family_credit(self, criterion: str, marks: Sequence[Mark]) -> float:
        if (credit := super().family_credit(criterion, marks)) or criterion != "pruning":
            return credit
        saved = sum(min(mark.achieved, mark.possible) for mark in marks)
        return saved / sum(mark.possible for mark in marks) / 2

    def describe(self, case: Case) -> dict[str, Any]:
        tree: Tree = case.expected.tree
        details = {"depth": tree.depth, "agents": tree.agents, "shared": tree.shared}
        return {"tree": to_notation(tree.root)} | {k: v for k, v in details.items() if v}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        reason = self._judged(case, run).strict.marks[criterion].reason
        return evidence.finding(self.task, case.expected, self._seen(case, run), criterion, reason)

    def picture(self, case: Case, run: Run) -> Picture:
        expected, convention = case.expected, self.convention
        if convention.plain_list:
            searches = [solved("Reference search", expected)]
            return draw_searches(expected.tree, searches, prunes="count" in self.task.points)
        if len(convention.parts) == 1:
            return draw(self.task, expected, self._seen(case, run))
        return draw(self.task, expected, convention.as_pair(expected, run))

    def snippet(self, replay: Replay) -> str:
        return snippet(self.task, replay)

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        if run.outcome is not Outcome.RETURNED:
            aspects = ("value", "move", "pruning", "count")
            return dict.fromkeys(aspects, run.error_type or run.outcome.value)
        tree, answer = case.expected.tree, self.convention.answer(case.expected, run)
        read = sum(1 << leaf for leaf in proof.leaf_reads(tree, self.convention.reads(tree, run)))
        value = _without_noise(answer.value, tree.tolerance)
        move = _tie_as_one(tree, answer.move) if tree.tolerance else answer.move
        return {"value": value, "move": move, "pruning": read, "count": answer.pruned}

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        return recognise(self.task, [case.expected for case in cases], runs)

    def _seen(self, case: Case, run: Run) -> Run:
        reads = self.convention.reads(case.expected.tree, run)
        return run if reads is run.reads else run._replace(reads=reads)

    def _judged(self, case: Case, run: Run) -> _Judged:
        answer = self.convention.answer(case.expected, run)
        key = (run.error_type or run.outcome, run.reads, answer)
        judged: _Judged | None = case.memo.get(key)
        if judged is None:
            judged = self._judge(case.expected, self._seen(case, run), answer)
            if len(case.memo) < _TRACES_PER_CASE and len(str(answer.move)) < 100:
                case.memo[key] = judged
        return judged

    def _judge(self, expected: Expected, run: Run, answer: Answer) -> _Judged:
        tree, criteria = expected.tree, self.task.points
        known = Knowledge(tree, run.reads)
        value, move = _value(expected, known, answer), self._move(tree, known, answer)
        # Where half of the pair is missing, the other half shows that the search was real.
        half = move if answer.value is None or "value" not in criteria else value
        proven = half.passed and (known.proves_value or "value" not in criteria)
        if run.outcome is not Outcome.RETURNED:
            value = move = Mark(False, run.error_type or run.outcome.value)
        elif answer.form == "swapped":
            value = move = Mark(False, "form")
        marks = {
            name: mark for name, mark in (("value", value), ("move", move)) if name in criteria
        }
        if "count" in criteria and tree.pruned(expected.weakest_reads):
            marks["count"] = self._count(expected, run, answer, proven)
        if "pruning" not in criteria:
            return _Judged(Verdict(marks), Verdict(marks), True)
        return self._with_pruning(expected, run, marks, proven)

    def _with_pruning(
        self, expected: Expected, run: Run, marks: dict[str, Mark], proven: bool
    ) -> _Judged:
        tree = expected.tree
        pruned = tree.pruned(run.reads) if proven else 0
        counts = pruned, tree.pruned(expected.reads)
        possible = tree.pruned(expected.weakest_reads)
        # Where only a move is asked for, a forced one needs no search.
        forced = "value" not in self.task.points and len(tree.moves[0]) == 1
        if forced or not _shows_pruning(tree, run):
            return _Judged(Verdict(marks, counts), Verdict(marks, counts), True)
        within = not proven or self._within_weakest(expected, run)
        if not possible:
            return _Judged(Verdict(marks, counts), Verdict(marks, counts), within)

        def verdict(reason: str) -> Verdict:
            mark = Mark(not reason, reason, proven, pruned, possible)
            return Verdict(marks | {"pruning": mark}, counts)

        if not proven:
            return _Judged(verdict("unearned"), verdict("unearned"), True)
        policy = self.task.options["pruning"]
        liberty = proof.first_liberty(tree, run.reads, policy)
        breach = proof.first_waste(tree, run.reads, policy) or liberty
        lenient = liberty if within else breach
        return _Judged(
            verdict(breach.reason if breach else ""),
            verdict(lenient.reason if lenient else ""),
            within,
        )

    def _within_weakest(self, expected: Expected, run: Run) -> bool:
        tree, policy = expected.tree, self.task.options["pruning"]
        if tree.leaves.intersection(run.reads) <= expected.weakest_reads:
            return True
        return policy["order"] == "any" and any(
            proof.within_clamped_replay(tree, run.reads, {**policy, "root_window": window})
            for window in {"shared", policy["root_window"]}
        )

    def _move(self, tree: Tree, known: Knowledge, answer: Answer) -> Mark:
        if not tree.moves[0]:
            return PASS if answer.form == "pair" and answer.move is None else Mark(False, "form")
        child = tree.moves[0].get(answer.move) if isinstance(answer.move, str) else None
        if child is None:
            return Mark(False, "form")
        tie_break = self.task.options["tie_break"]
        if tie_break == "any" and known.proves_best(child):
            return PASS
        best = proof.best_children(tree)
        if child not in best:
            return Mark(False, "wrong")
        if tie_break != "any" and child != best[0 if tie_break == "first" else -1]:
            return Mark(False, "tie-break")
        return PASS if known.proves_best(child) else Mark(False, "unproven", conclusive=False)

    def _count(self, expected: Expected, run: Run, answer: Answer, proven: bool) -> Mark:
        if not proven:
            return Mark(False, "unearned", conclusive=False)
        if answer.pruned is None:
            return Mark(False, "form")
        right = answer.pruned in evidence.right_counts(self.task, expected, run)
        return PASS if right else Mark(False, "wrong")


def _value(expected: Expected, known: Knowledge, answer: Answer) -> Mark:
    if answer.value is None:
        return Mark(False, "form")
    if answer.value != expected.value:
        return Mark(False, "wrong")
    return PASS if known.proves_value else Mark(False, "unproven", conclusive=False)


def _without_noise(value: float | None, tolerance: float) -> float | None:
    """The same for sums that differ only in their order. Adding π keeps round numbers away from
    the edges at which rounding would part them."""
    if value is None or not tolerance or not isfinite(value / tolerance):
        return value
    return round((value + pi) / tolerance / 10)


def _tie_as_one(tree: Tree, move: str | int | None) -> str | int | None:
    """Among averages that tie, rounding picks the move, and that says nothing about the code."""
    is_best = isinstance(move, str) and tree.moves[0].get(move) in proof.best_children(tree)
    return "best" if is_best else move


def _shows_pruning(tree: Tree, run: Run) -> bool:
    """Iterative deepening meets a game that ends early before alpha-beta would, and what it
    learns then makes later reads look wasted. Without a depth limit, or with one in rounds,
    its estimates give it away."""
    if not tree.ends_early:
        return True
    return (tree.depth is None or tree.agents > 0) and tree.leaves.issuperset(run.reads)
