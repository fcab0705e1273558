"""The verdict on a tree search: a proven value, a proven move, and no wasted leaf."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.kinds.tree import evidence, proof
from grader.kinds.tree.answers import Answer, read_answer
from grader.kinds.tree.lessons import LESSONS
from grader.kinds.tree.picture import draw
from grader.kinds.tree.proof import Knowledge
from grader.kinds.tree.shape import Expected, Tree, to_notation
from grader.kinds.tree.signs import recognise
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run

_TRACES_PER_CASE = 48
_NO_ANSWER = Answer("other")


class _Judged(NamedTuple):
    strict: Verdict
    # The same, with waste forgiven if the weakest permitted search would have read it too.
    lenient: Verdict
    within_weakest: bool


class TreeJudge(Judge):
    driver = ("grader.kinds.tree.driver",)
    lessons = LESSONS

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
        return {"tree": to_notation(tree.root)} | ({"depth": tree.depth} if tree.depth else {})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        reason = self._judged(case, run).strict.marks[criterion].reason
        return evidence.finding(self.task, case.expected, run, criterion, reason)

    def picture(self, case: Case, run: Run) -> Picture:
        return draw(self.task, case.expected, run)

    def snippet(self, replay: Replay) -> str:
        return evidence.snippet(self.task, replay)

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        if run.outcome is not Outcome.RETURNED:
            return dict.fromkeys(("value", "move", "pruning"), run.error_type or run.outcome.value)
        answer = read_answer(run.answer)
        read = sum(1 << leaf for leaf in proof.leaf_reads(case.expected.tree, run.reads))
        return {"value": answer.value, "move": answer.move, "pruning": read}

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        return recognise([case.expected for case in cases], runs)

    def _judged(self, case: Case, run: Run) -> _Judged:
        returned = run.outcome is Outcome.RETURNED
        answer = read_answer(run.answer) if returned else _NO_ANSWER
        key = (run.error_type or run.outcome, run.reads, answer)
        judged: _Judged | None = case.memo.get(key)
        if judged is None:
            judged = self._judge(case.expected, run, answer)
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
        if "pruning" not in criteria:
            return _Judged(Verdict(marks), Verdict(marks), True)

        pruned = tree.pruned(run.reads) if proven else 0
        counts = pruned, tree.pruned(expected.reads)
        possible = tree.pruned(expected.weakest_reads)
        if not _shows_pruning(tree, run):
            return _Judged(Verdict(marks, counts), Verdict(marks, counts), True)
        within = not proven or self._within_weakest(expected, run)
        if not possible:
            return _Judged(Verdict(marks, counts), Verdict(marks, counts), within)

        def with_pruning(reason: str) -> Verdict:
            mark = Mark(not reason, reason, proven, pruned, possible)
            return Verdict(marks | {"pruning": mark}, counts)

        if not proven:
            return _Judged(with_pruning("unearned"), with_pruning("unearned"), True)
        policy = self.task.options["pruning"]
        liberty = proof.first_liberty(tree, run.reads, policy)
        breach = proof.first_waste(tree, run.reads, policy) or liberty
        lenient = liberty if within else breach
        return _Judged(
            with_pruning(breach.reason if breach else ""),
            with_pruning(lenient.reason if lenient else ""),
            within,
        )

    def _within_weakest(self, expected: Expected, run: Run) -> bool:
        tree, policy = expected.tree, self.task.options["pruning"]
        return tree.leaves.intersection(run.reads) <= expected.weakest_reads or (
            policy["order"] == "any" and proof.within_clamped_replay(tree, run.reads, policy)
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
        values = proof.backed_up_values(tree)
        best = [other for other in tree.branches[0] if values[other] == values[0]]
        if child not in best:
            return Mark(False, "wrong")
        if tie_break != "any" and child != best[0 if tie_break == "first" else -1]:
            return Mark(False, "tie-break")
        return PASS if known.proves_best(child) else Mark(False, "unproven", conclusive=False)


def _value(expected: Expected, known: Knowledge, answer: Answer) -> Mark:
    if answer.value is None:
        return Mark(False, "form")
    if answer.value != expected.value:
        return Mark(False, "wrong")
    return PASS if known.proves_value else Mark(False, "unproven", conclusive=False)


def _shows_pruning(tree: Tree, run: Run) -> bool:
    """Iterative deepening meets a game that ends early before alpha-beta would, and what it
    learns then makes later reads look wasted. Without a depth limit, estimates give it away."""
    if not tree.ends_early:
        return True
    return tree.depth is None and tree.leaves.issuperset(run.reads)
