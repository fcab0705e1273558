"""What the judges of an evaluation function share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.contract.old_judge import Judge
from grader.core.case import Case, Run
from grader.core.scoring import Mark, Share, Verdict
from grader.domains.games.connect_four.lessons import LESSONS
from grader.domains.games.conventions.evaluation import EvaluationConvention
from grader.domains.games.worlds.connect_four import LINES, Game

GAME = Game()
NO_NUMBERS = Mark(False, "form", possible=1)


def bar(nothing: float, full: float) -> Share:
    """No evaluation gets every case right, so a family is judged by the share that it does."""
    return Share(nothing, full, setbacks=("behind", "level"), forfeits=("forged",))


def contest(criterion: str, mark: Mark) -> Verdict:
    """With the count from which a student is told their share."""
    return Verdict({criterion: mark}, {f"{criterion}_half_points": (int(2 * mark.achieved), 2)})


def contest_mark(lead: float) -> Mark:
    """For a case that is won, level or lost, and is worth 1, a half or 0."""
    reason = "behind" if lead < 0 else "" if lead else "level"
    return Mark(lead > 0, reason, lead != 0, (lead > 0) + (lead == 0) / 2, 1)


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


class EvaluationJudge(Judge[EvaluationConvention]):
    lessons = LESSONS

    def stakes(self, case: Case, run: Run) -> Verdict:
        return self.marks(case, None, ())
