"""The verdict on N-Queens: any valid board is right, and a count must be exact."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.judge import Judge, Mark, Replay, Verdict
from grader.kinds.queens import boards, signs
from grader.kinds.queens.boards import Square
from grader.kinds.queens.lessons import LESSONS
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run
from grader.text import listing, plural, shown

_PRINTED_ANSWER = re.compile(r"\bQ+\b|[♛♕\d]")


class Expected(NamedTuple):
    solutions: int
    # One solution, as each row's column.
    example: list[int] | None


class QueensJudge(Judge):
    driver = ("grader.kinds.queens.driver",)
    lessons = LESSONS

    @property
    def _counting(self) -> bool:
        return "count" in self.task.points

    def verdict(self, case: Case, run: Run) -> Verdict:
        reason = self._fault(case, run)
        return Verdict(dict.fromkeys(self.task.points, Mark(not reason, reason)))

    def _fault(self, case: Case, run: Run) -> str:
        if run.outcome is not Outcome.RETURNED:
            return run.error_type or run.outcome.value
        if self._counting:
            if type(run.answer) not in (int, float, bool):
                return "form"
            return "" if run.answer == case.expected.solutions else "count"
        if boards.says_no_solution(run.answer):
            return "missed" if case.expected.solutions else ""
        n, fixed = case.visible
        return boards.fault(boards.read_board(run.answer, n), n, fixed)

    def _queens(self, case: Case, run: Run) -> list[Square]:
        if self._counting or run.outcome is not Outcome.RETURNED:
            return []
        return boards.read_board(run.answer, case.visible[0]) or []

    def describe(self, case: Case) -> dict[str, Any]:
        n, fixed = case.visible
        return {"n": n, "fixed": [list(square) for square in fixed]}

    def _call(self, case: Case) -> str:
        n, fixed = case.visible
        return f"{self.task.function}({n}, {fixed})" if fixed else f"{self.task.function}({n})"

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        n, fixed = case.visible
        call, queens = f"`{self._call(case)}`", self._queens(case, run)
        returned = f"It returned `{shown(run.answer)}`."
        solutions = plural(case.expected.solutions, "solution")
        match self._fault(case, run):
            case "form":
                wanted = "a number" if self._counting else "a board"
                return Finding(f"{call} did not return {wanted}.", (returned,))
            case "count":
                return Finding(
                    f"{call} returned {shown(run.answer)}, but this board has {solutions}."
                )
            case "missed":
                evidence = (returned, f"One of them is `{case.expected.example}`.")
                return Finding(f"{call} found nothing, but this board has {solutions}.", evidence)
            case "size":
                return Finding(
                    f"{call} did not put {plural(n, 'queen')} on the board.", (returned,)
                )
            case "attack":
                pair = boards.attacking_pair(queens)
                assert pair is not None
                problem = f"{call} returned a board on which two queens attack each other."
                return Finding(problem, (returned, _attack_sentence(*pair)))
        lost = listing([str(square) for square in fixed if square not in queens], "or")
        evidence = (returned, f"That board has no queen on {lost}.")
        return Finding(f"{call} did not keep the fixed queens.", evidence)

    def picture(self, case: Case, run: Run) -> Picture | None:
        n, fixed = case.visible
        queens = [(r, c) for r, c in self._queens(case, run) if 0 <= r < n and 0 <= c < n]
        caption = "The board that you returned"
        if not queens:
            queens = list(enumerate(case.expected.example or [])) or list(fixed)
            caption = "One solution" if case.expected.example else "This board has no solution"
        data = {
            "n": n,
            "caption": caption,
            "queens": [list(square) for square in dict.fromkeys(queens)],
            "fixed": [list(square) for square in fixed],
            "attack": [list(square) for square in boards.attacking_pair(queens) or ()],
        }
        return Picture("queens", data)

    def snippet(self, replay: Replay) -> str:
        case = replay.case
        module = self.task.file.removesuffix(".py").replace("/", ".")
        lines = [f"from {module} import {self.task.function}", ""]
        lines += [*map(self._call, replay.earlier), f"answer = {self._call(case)}", "print(answer)"]
        if self._counting:
            lines.append(f"assert answer == {case.expected.solutions}")
        elif not case.expected.solutions:
            lines.append("assert answer is None")
        else:
            n, fixed = case.visible
            lines.append("# These checks read the board as a list of each row's column, from 0.")
            lines.append(f"assert isinstance(answer, list) and sorted(answer) == list(range({n}))")
            for sign in "+-":
                diagonals = f"{{row {sign} column for row, column in enumerate(answer)}}"
                lines.append(f"assert len({diagonals}) == {n}")
            lines += [f"assert answer[{row}] == {column}" for row, column in fixed]
        return "\n".join(lines)

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        queens = tuple(self._queens(case, run))
        seen = run.answer if self._counting and type(run.answer) is int else queens
        return dict.fromkeys(self.task.points, (self._fault(case, run), seen))

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        if any(run.outcome is not Outcome.RETURNED for run in runs):
            return None
        pairs = list(zip(cases, runs, strict=True))
        solvable = [run for case, run in pairs if case.expected.solutions]
        if all(
            type(run.answer) in (bool, type(None)) and _PRINTED_ANSWER.search(run.output)
            for run in solvable
        ):
            return "prints-only"
        if self._counting:
            return None
        if all(boards.says_no_solution(run.answer) for run in solvable):
            return "queen-attacks-itself"
        return signs.recognise(
            [signs.Attempt._make((*case.visible, self._queens(case, run))) for case, run in pairs]
        )


def _attack_sentence(first: Square, second: Square) -> str:
    line = "row" if first[0] == second[0] else "column" if first[1] == second[1] else "diagonal"
    return f"The queens on {first} and {second}, as (row, column), share a {line}."
