"""The verdict on winning chances: of two solved positions, the one that X wins should rate higher.

The same side is to move in both, so knowing whose turn it is earns nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import Mark, Verdict, share
from grader.core.text import shown
from grader.domains.games.connect_four.judge import (
    NO_NUMBERS,
    EvaluationJudge,
    bar,
    board,
    contest,
    contest_mark,
)

BAR = bar(nothing=0.55, full=0.65)
PROOF_TURNS = 3


class Won(NamedTuple):
    """A position with a forced win. `column` begins it, where the winner is to move."""

    moves: str
    column: int | None


class Expected(NamedTuple):
    for_x: Won
    for_o: Won


def _places(case: Case) -> list[int]:
    """Where the position that X wins stands among the case's, and the one that O wins."""
    return [case.visible["positions"].index(won.moves) for won in case.expected]


def _proof(won: Won, winner: str, loser: str) -> str:
    how = f"whatever {loser} plays" if won.column is None else f"starting in column {won.column}"
    return f"{winner} can force a win within {PROOF_TURNS} turns, {how}."


class RankingJudge(EvaluationJudge):
    scoring = MappingProxyType({"chances": BAR})

    def marks(self, case: Case, answer: list[float] | None, trace: Trace) -> Verdict:
        if answer is None:
            return contest("chances", NO_NUMBERS)
        for_x, for_o = (answer[place] for place in _places(case))
        return contest("chances", contest_mark((for_x > for_o) - (for_x < for_o)))

    def describe(self, case: Case) -> dict[str, Any]:
        return {"x_wins": case.expected.for_x.moves, "o_wins": case.expected.for_o.moves}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        name, rated = f"`{self.task.function}`", self.answer(case, run)
        if rated is None:
            problem = f"{name} did not return a number for each of these positions."
            return Finding(problem, (f"It returned, in turn, `{shown(run.answer)}`.",))
        for_x, for_o = (shown(rated[place]) for place in _places(case))
        return Finding(
            f"{name} ranks too few solved positions rightly. Here it gave {for_x} to one that X "
            f"wins, and {for_o} to one that O wins.",
            (
                f"In the first, {_proof(case.expected.for_x, 'X', 'O')}",
                f"In the second, {_proof(case.expected.for_o, 'O', 'X')}",
                f"No estimate is always right. Full marks need {BAR.full:.0%} of such pairs, and "
                "guessing gets 50%.",
            ),
        )

    def picture(self, case: Case, run: Run) -> Picture:
        mover = "XO"[len(case.expected.for_x.moves) % 2]
        boards = [
            board(won.moves, f"{winner} can force a win")
            for won, winner in zip(case.expected, "XO", strict=True)
        ]
        caption = f"Two solved positions, each with {mover} to move"
        return Picture("connect_four", {"caption": caption, "boards": boards, "replay": False})

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        return ["answer[{}] > answer[{}]  # X's win, and O's".format(*_places(case))]

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        answers = [self.answer(case, run) or [] for case, run in zip(cases, runs, strict=True)]
        if not all(answers):
            return None
        if len({value for values in answers for value in values}) == 1:
            return "constant-evaluation"
        by_mover: tuple[list[Mark], list[Mark]] = [], []
        for case, run in zip(cases, runs, strict=True):
            by_mover[len(case.expected.for_x.moves) % 2].append(
                self.verdict(case, run).marks["chances"]
            )
        at_x_turn, at_o_turn = map(share, by_mover)
        if at_o_turn < 1 - BAR.full and at_x_turn < 1 - BAR.full:
            return "sign-flipped"
        if at_o_turn < 1 - BAR.full and at_x_turn > BAR.full:
            return "movers-point-of-view"
        # Each case asks about its first position again.
        return "random-evaluation" if any(values[0] != values[2] for values in answers) else None
