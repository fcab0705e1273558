"""The verdict on a list of every solution. Valid, distinct and as many as there are is proof."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding
from grader.core.text import plural, shown
from grader.domains.queens import boards, snippets
from grader.domains.queens.boards import Square
from grader.domains.queens.judge import QueensJudge


class AllBoardsJudge(QueensJudge):
    def _boards(self, case: Case, answer: Any) -> list[tuple[Square, ...]] | None:
        n = case.visible[0]
        items = [] if boards.says_no_solution(answer) else boards.read_list(answer, n)
        if items is None:
            return None
        return [tuple(sorted(boards.read_board(item, n) or ())) for item in items]

    def _first_bad(self, case: Case, answer: Any) -> tuple[int, str] | None:
        faults = (boards.fault(each, *case.visible) for each in self._boards(case, answer) or ())
        return next(((at, fault) for at, fault in enumerate(faults) if fault), None)

    def _fault(self, case: Case, answer: Any) -> str:
        if (found := self._boards(case, answer)) is None:
            return "form"
        if bad := self._first_bad(case, answer):
            return bad[1]
        if len(set(found)) < len(found):
            return "repeat"
        return "" if len(found) == case.expected.solutions else "missed"

    def _queens(self, case: Case, answer: Any) -> list[Square]:
        bad = self._first_bad(case, answer)
        return list((self._boards(case, answer) or [])[bad[0]]) if bad else []

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        answer, (call, verb, answered) = self.answer(case, run), self._words(case, run)
        found = self._boards(case, answer)
        if found is None:
            return Finding(f"{call} did not {verb} a list of boards.", (answered,))
        if bad := self._first_bad(case, answer):
            flaw, *why = boards.flaw(found[bad[0]], *case.visible)
            board = (boards.read_list(answer, case.visible[0]) or [])[bad[0]]
            if boards.reads_two_ways(board, case.visible[0]):
                flaw, why = "where there is no solution", []
            which = f"It is number {bad[0] + 1} of {len(found)}, `{shown(board)}`."
            return Finding(f"{call} {verb}ed a board {flaw}.", (which, *why))
        gave = plural(len(found), "board")
        if len(set(found)) < len(found):
            gave += f", {len(set(found))} of them different"
        solutions = plural(case.expected.solutions, "solution")
        return Finding(f"{call} {verb}ed {gave}, but this board has {solutions}.", (answered,))

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        source, (n, fixed) = self.convention.call_source(case), case.visible
        count = case.expected.solutions
        if self.convention.is_printed:
            checks = snippets.are_all_solutions(f"printed.queens(answer, {n})", count, n, fixed)
            return source._replace(checks=checks)
        place = boards.within(run.answer, n, many=True)[1]
        return snippets.for_every_board(source, count, n, fixed, place)

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        """The order of the boards, and whether rows or columns come first, are the student's."""
        return {"boards": (self._fault(case, answer), len(self._boards(case, answer) or ()))}

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        lists = [
            found
            for case, run in zip(cases, runs, strict=True)
            if len(found := self._boards(case, self.answer(case, run)) or ()) > 1
        ]
        if lists and all(len(set(found)) == 1 for found in lists):
            return "boards-not-copied"
        return super().old_recognise(cases, runs)
