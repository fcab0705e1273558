"""The verdict on winning chances: of two solved positions, the one that X wins should rate higher.

The same side is to move in both, so knowing whose turn it is earns nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.connect_four.judge import (
    Bar,
    ShareJudge,
    board,
    contest_mark,
    read_values,
    share,
    unanswered,
)
from grader.kinds.judge import Mark, Replay, Verdict
from grader.results import Finding, Picture
from grader.suite import Case, Run
from grader.text import shown

BAR = Bar(nothing=0.55, full=0.65)
PROOF_TURNS = 3


class Won(NamedTuple):
    """A position with a forced win. `column` begins it, where the winner is to move."""

    moves: str
    column: int | None


class Expected(NamedTuple):
    for_x: Won
    for_o: Won


def _rated(case: Case, run: Run) -> tuple[float, float] | None:
    """The values of the position that X wins and of the one that O wins."""
    values, positions = read_values(case, run), case.visible["positions"]
    if values is None:
        return None
    for_x, for_o = (values[positions.index(won.moves)] for won in case.expected)
    return for_x, for_o


def _mark(case: Case, run: Run) -> Mark:
    rated = _rated(case, run)
    return contest_mark((rated[0] > rated[1]) - (rated[0] < rated[1])) if rated else unanswered(run)


def _proof(won: Won, winner: str, loser: str) -> str:
    how = f"whatever {loser} plays" if won.column is None else f"starting in column {won.column}"
    return f"{winner} can force a win within {PROOF_TURNS} turns, {how}."


class ChancesJudge(ShareJudge):
    bars = {"chances": BAR}  # noqa: RUF012

    def verdict(self, case: Case, run: Run) -> Verdict:
        return Verdict({"chances": _mark(case, run)})

    def describe(self, case: Case) -> dict[str, Any]:
        return {"x_wins": case.expected.for_x.moves, "o_wins": case.expected.for_o.moves}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        name, rated = f"`{self.task.function}`", _rated(case, run)
        if rated is None:
            problem = f"{name} did not return a number for each of these positions."
            return Finding(problem, (f"It returned, in turn, `{shown(run.answer)}`.",))
        for_x, for_o = (shown(value) for value in rated)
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

    def snippet(self, replay: Replay) -> str:
        lines = self.preamble()
        for case in (*replay.earlier, replay.case):
            for moves in case.visible["positions"][:2]:
                name = "x_wins" if moves == case.expected.for_x.moves else "o_wins"
                lines.append(f'{name} = {self.task.function}(game, game.after("{moves}"))')
        return "\n".join([*lines, "print(x_wins, o_wins)", "assert x_wins > o_wins"])

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        answers = [read_values(case, run) or [] for case, run in zip(cases, runs, strict=True)]
        if not all(answers):
            return None
        if len({value for values in answers for value in values}) == 1:
            return "constant-evaluation"
        by_mover: tuple[list[Mark], list[Mark]] = [], []
        for case, run in zip(cases, runs, strict=True):
            by_mover[len(case.expected.for_x.moves) % 2].append(_mark(case, run))
        at_x_turn, at_o_turn = map(share, by_mover)
        if at_o_turn < 1 - BAR.full and at_x_turn < 1 - BAR.full:
            return "sign-flipped"
        if at_o_turn < 1 - BAR.full and at_x_turn > BAR.full:
            return "movers-point-of-view"
        # Each case asks about its first position again.
        return "random-evaluation" if any(values[0] != values[2] for values in answers) else None
