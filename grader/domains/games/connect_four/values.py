"""The verdict on single values: the utility of a finished game, less for any other, and soon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import Verdict, mark_for
from grader.core.text import number, shown
from grader.domains.games.connect_four.judge import NO_NUMBERS, EvaluationJudge, board
from grader.domains.games.worlds.connect_four import WIN

# How many positions a snippet times.
_TIMED = 10
_STANDINGS = {
    WIN: "X has won",
    -WIN: "O has won",
    0: "The game is drawn",
    None: "Nobody has won yet",
}


class Expected(NamedTuple):
    criterion: str
    utility: int | None = None


class ValuesJudge(EvaluationJudge):
    def marks(self, case: Case, answer: list[float] | None, trace: Trace) -> Verdict:
        criterion, utility = case.expected
        if answer is None:
            return Verdict({criterion: NO_NUMBERS})
        right = {"utility": answer[0] == utility, "bounds": abs(answer[0]) < WIN, "speed": True}
        return Verdict({criterion: mark_for("" if right[criterion] else "wrong")})

    def describe(self, case: Case) -> dict[str, Any]:
        first, *others = case.visible["positions"]
        return {"moves": first} | ({"further_positions": len(others)} if others else {})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        name, utility = f"`{self.task.function}`", case.expected.utility
        if criterion == "speed":
            problem = f"{name} did not return a number for every position."
            return Finding(problem, (f"It returned, in turn, `{shown(run.answer)}`.",))
        value = shown(run.answer[0] if type(run.answer) is list and run.answer else run.answer)
        if utility is None:
            bounds = f"An estimate is a number strictly between {-WIN} and {WIN}."
            return Finding(f"{name} returned `{value}` for a game that is not over.", (bounds,))
        problem = f"{name} returned `{value}` for a finished game whose utility is {utility}."
        return Finding(problem, (f"{_STANDINGS[utility]}, so there is nothing to estimate.",))

    def picture(self, case: Case, run: Run) -> Picture:
        first, *others = case.visible["positions"]
        caption = "The position that was evaluated"
        if others:
            caption = f"The first of {len(others) + 1} positions, which share one time limit"
        boards = [board(first, _STANDINGS[case.expected.utility])]
        return Picture("connect_four", {"caption": caption, "boards": boards, "replay": False})

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        positions, utility = case.visible["positions"], case.expected.utility
        source = self.convention.call_source(Case("", {"positions": positions[:_TIMED]}))
        if criterion != "speed":
            test = f"{-WIN} < answer[0] < {WIN}" if utility is None else f"answer[0] == {utility}"
            return source._replace(checks=[test])
        seconds = number(_TIMED * self.task.limits.cpu_seconds / len(positions))
        return source._replace(
            imports=["from time import process_time", *source.imports],
            setup=["start = process_time()"],
            checks=[f"process_time() - start < {seconds}", "list(map(float, answer))"],
        )

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        won = [
            (case.expected.utility, values[0])
            for case, run in zip(cases, runs, strict=True)
            if case.expected.utility and (values := self.answer(case, run))
        ]
        # A function that knows a win, but on another scale, gives each side's wins one value.
        if len(set(won)) > 2 and all(abs(value) < WIN / 2 for _, value in won):
            return "ignores-finished-games"
        return None
