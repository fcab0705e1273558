"""The verdict on single values: the utility of a finished game, less for any other, and soon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.connect_four.game import WIN
from grader.kinds.connect_four.judge import EvaluationJudge, board, read_values, unanswered
from grader.kinds.judge import Mark, Replay, Verdict
from grader.results import Finding, Picture
from grader.suite import Case, Run
from grader.text import number, shown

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
    def verdict(self, case: Case, run: Run) -> Verdict:
        criterion, utility = case.expected
        values = read_values(case, run)
        if values is None:
            return Verdict({criterion: unanswered(run)})
        right = {"utility": values[0] == utility, "bounds": abs(values[0]) < WIN, "speed": True}
        return Verdict({criterion: Mark(right[criterion], "" if right[criterion] else "wrong")})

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

    def snippet(self, replay: Replay) -> str:
        function, positions = self.task.function, replay.case.visible["positions"]
        if replay.criterion == "speed":
            seconds = number(self.task.limits.cpu_seconds / len(positions))
            lines = [
                *self.preamble("from time import process_time"),
                f"states = [game.after(moves) for moves in {positions[:10]}]",
                "start = process_time()",
                f"print([float({function}(game, state)) for state in states])",
                f"assert (process_time() - start) / len(states) < {seconds}",
            ]
            return "\n".join(lines)
        lines = self.preamble()
        for case in (*replay.earlier, replay.case):
            lines.append(f'value = {function}(game, game.after("{case.visible["positions"][0]}"))')
        utility = replay.case.expected.utility
        test = f"{-WIN} < value < {WIN}" if utility is None else f"value == {utility}"
        return "\n".join([*lines, "print(value)", f"assert {test}"])

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        won = [
            (case.expected.utility, values[0])
            for case, run in zip(cases, runs, strict=True)
            if case.expected.utility and (values := read_values(case, run))
        ]
        # A function that knows a win, but on another scale, gives each side's wins one value.
        if len(set(won)) > 2 and all(abs(value) < WIN / 2 for _, value in won):
            return "ignores-finished-games"
        return None
