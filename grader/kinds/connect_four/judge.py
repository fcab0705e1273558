"""What the judges of an evaluation function share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.connect_four.game import LINES, Game
from grader.kinds.connect_four.lessons import LESSONS
from grader.kinds.judge import PASS, Judge, Mark, Verdict
from grader.suite import Case, Outcome, Run

GAME = Game()
# The reasons for a failed mark that a good evaluation has now and then.
SETBACKS = ("behind", "level")


class Bar(NamedTuple):
    """A share of `full` earns every point. Less earns up to half, and `nothing` or less none."""

    nothing: float
    full: float


def read_values(case: Case, run: Run) -> list[float] | None:
    """None unless the run gave a number for each position."""
    values = run.answer
    if type(values) is not list or len(values) != len(case.visible["positions"]):
        return None
    return values if all(type(v) in (int, float, bool) and v == v for v in values) else None


def unanswered(run: Run) -> Mark:
    returned = run.outcome is Outcome.RETURNED
    return Mark(False, "form" if returned else run.error_type or run.outcome.value)


def contest_mark(lead: float) -> Mark:
    """For a case that is won, level or lost, and is worth 1, a half or 0."""
    if lead > 0:
        return Mark(True, achieved=1)
    return Mark(False, "behind") if lead < 0 else Mark(False, "level", False, 0.5)


def board(moves: Sequence[int | str], caption: str) -> dict[str, Any]:
    """For the painter: the discs in the order of play, and any four in a row."""
    heights = [0] * 7
    discs = []
    for column in map(int, moves):
        discs.append([5 - heights[column], column])
        heights[column] += 1
    state = GAME.after(moves)
    fours = [line for line in LINES if {state[r][c] for r, c in line} in ({"X"}, {"O"})]
    four = [list(square) for square in fours[0]] if fours else []
    return {"caption": caption, "discs": discs, "four": four}


class EvaluationJudge(Judge):
    driver = tuple(f"grader.kinds.connect_four.{name}" for name in ("driver", "game", "match"))
    lessons = LESSONS

    def preamble(self, *imports: str) -> list[str]:
        own = f"from {self.task.file.removesuffix('.py')} import {self.task.function}"
        return ["from game import Game", *imports, own, "", "game = Game()"]


class ShareJudge(EvaluationJudge):
    """No evaluation gets every case right, so a family is judged by the share that it does."""

    bars: dict[str, Bar]

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        verdicts = super().verdicts(cases, runs)
        cleared = set()
        for criterion in self.task.points:
            marks = [each.marks[criterion] for each in verdicts if criterion in each.marks]
            sound = all(mark.passed or mark.reason in SETBACKS for mark in marks)
            if marks and sound and share(marks) >= self.bars[criterion].full:
                cleared.add(criterion)
        return [
            Verdict({name: PASS if name in cleared else mark for name, mark in each.marks.items()})
            for each in verdicts
        ]

    def family_credit(self, criterion: str, marks: Sequence[Mark]) -> float:
        if all(mark.passed for mark in marks):
            return 1
        if any(mark.reason == "forged" for mark in marks):
            return 0
        nothing, full = self.bars[criterion]
        return min(1, max(0, (share(marks) - nothing) / (full - nothing))) / 2


def share(marks: Sequence[Mark]) -> float:
    return sum(mark.achieved for mark in marks) / len(marks)
