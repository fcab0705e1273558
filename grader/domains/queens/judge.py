"""The verdict on N-Queens: any valid board is right, and a count must be exact."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Outcome, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import AllBut, EveryCase, RareFaults, Verdict, mark_for
from grader.core.text import plural, shown
from grader.domains.queens import boards, recognisers, snippets
from grader.domains.queens.boards import Square
from grader.domains.queens.convention import QueensConvention
from grader.domains.queens.lessons import LESSONS
from grader.domains.queens.settings import EXAMPLE

_LARGEST_DRAWN = 30
_PRINTED_ANSWER = re.compile(r"\bQ+\b|[♛♕\d]")


class Expected(NamedTuple):
    # None where there are too many to count.
    solutions: int | None
    # One solution, as each row's column.
    example: list[int] | None


class QueensJudge(Judge[QueensConvention]):
    """Of one board, or of a count."""

    lessons = LESSONS
    default_scoring: EveryCase = RareFaults()

    @property
    def _counting(self) -> bool:
        return "count" in self.task.points

    def _words(self, case: Case, run: Run) -> tuple[str, str, str]:
        """The call, the verb for how it answers, and a sentence on what it answered."""
        call = f"`{self.convention.call_text(self.task.function, case)}`"
        if not self.convention.is_printed:
            return call, "return", f"It returned `{run.as_returned}`."
        is_read = run.answer not in (None, [])
        read = f"was read as `{shown(run.answer)}`" if is_read else "holds none that can be read"
        return call, "print", f"What it printed {read}."

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        return Verdict(dict.fromkeys(self.task.points, mark_for(self._fault(case, answer))))

    def _fault(self, case: Case, answer: Any) -> str:
        if self._counting:
            if type(answer) not in (int, float, bool):
                return "form"
            return "" if answer == case.expected.solutions else "count"
        if boards.says_no_solution(answer):
            return "missed" if case.expected.example else ""
        return boards.fault(boards.read_board(answer, case.visible[0]), *case.visible[:2])

    def _queens(self, case: Case, answer: Any) -> list[Square]:
        return [] if self._counting else boards.read_board(answer, case.visible[0]) or []

    def describe(self, case: Case) -> dict[str, Any]:
        n, fixed, *seed = case.visible
        described = {"n": n, "fixed": [list(square) for square in fixed]}
        return described | ({"seed": seed[0]} if seed and not fixed else {})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        n, fixed, *_ = case.visible
        answer, (call, verb, answered) = self.answer(case, run), self._words(case, run)
        count, fault = case.expected.solutions, self._fault(case, answer)
        solutions = "solutions" if count is None else plural(count, "solution")
        if fault == "count":
            return Finding(f"{call} {verb}ed {shown(answer)}, but this board has {solutions}.")
        if fault == "missed":
            is_or_are = "is" if count == 1 else "are"
            evidence = (answered, f"A solution is `{shown(case.expected.example)}`.")
            return Finding(
                f"{call} {verb}ed no board, but there {is_or_are} {solutions}.", evidence
            )
        if self._counting or (fault == "form" and case.expected.example):
            wanted = "a number" if self._counting else "a board"
            return Finding(f"{call} did not {verb} {wanted}.", (answered,))
        queens = self._queens(case, answer)
        instead = "print no board" if verb == "print" else "return `None`"
        no_solution = f"{call} should {instead}, as there is no solution."
        is_filler = {column for _, column in queens} == {-1} and not case.expected.example
        if fault == "form" or is_filler or boards.reads_two_ways(answer, n):
            return Finding(no_solution, (answered,))
        flaw, *why = boards.flaw(queens, n, fixed)
        why += [no_solution] * (not case.expected.example)
        return Finding(f"{call} {verb}ed a board {flaw}.", (answered, *why))

    def picture(self, case: Case, run: Run) -> Picture | None:
        n, fixed, *_ = case.visible
        if n > _LARGEST_DRAWN:
            return None
        answer = self.answer(case, run)
        theirs = [] if boards.reads_two_ways(answer, n) else self._queens(case, answer)
        queens, attack = boards.on_board(theirs, n), None
        caption = f"The board that you {self._words(case, run)[1]}ed"
        if not queens:
            queens = list(enumerate(case.expected.example or [])) or list(fixed)
            caption = "One solution" if case.expected.example else "This board has no solution"
        elif queens != theirs:
            caption = "Those of your queens that are on the board"
        elif boards.fault(queens, n, fixed) == "attack":
            attack = boards.attacking_pair(queens)
        data = {
            "n": n,
            "caption": caption,
            "queens": [list(square) for square in dict.fromkeys(queens)],
            "fixed": [list(square) for square in fixed],
            "attack": [list(square) for square in attack or ()],
        }
        return Picture("queens", data)

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        source, (n, fixed, *_) = self.convention.call_source(case), case.visible
        is_printed, solvable = self.convention.is_printed, bool(case.expected.example)
        if self._counting:
            count = f"printed.printed_count(answer, {n})" if is_printed else "answer"
            return source._replace(checks=[f"{count} == {case.expected.solutions}"])
        if is_printed:
            return snippets.for_a_printed_board(source, solvable, n, fixed)
        return snippets.for_a_board(source, solvable, n, fixed, boards.within(run.answer, n)[1])

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        seen = answer if self._counting and type(answer) is int else (*self._queens(case, answer),)
        return dict.fromkeys(self.task.points, (self._fault(case, answer), seen))

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        if not all(run.returned for run in runs):
            return None
        solvable = [(c, run) for c, run in zip(cases, runs, strict=True) if c.expected.example]
        if (
            solvable
            and not self.convention.is_printed
            and all(
                type(run.answer) in (bool, type(None)) and _PRINTED_ANSWER.search(run.output)
                for _, run in solvable
            )
        ):
            return "prints-only"
        if "board" not in self.task.points:
            return None
        if solvable and all(boards.says_no_solution(self.answer(*pair)) for pair in solvable):
            # A search that mishandles fixed queens may find nothing where some are fixed.
            tried_all = not self.task.settings.fixed or any(not c.visible[1] for c, _ in solvable)
            return self._finds_nothing if tried_all else None
        return recognisers.recognise(
            [
                recognisers.Attempt(
                    c.visible[0],
                    c.visible[1],
                    self._queens(c, answer := self.answer(c, run)),
                    self._fault(c, answer),
                    bool(c.expected.example),
                )
                for c, run in zip(cases, runs, strict=True)
            ]
        )

    @property
    def _finds_nothing(self) -> str | None:
        """What was printed may be a board all the same, in a form that cannot be read."""
        return None if self.convention.is_printed else "queen-attacks-itself"

    def old_doubt(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        unread = self.convention.is_printed and not any(run.answer for run in runs)
        speaks = any(run.returned and run.output for run in runs)
        return "no answer could be read in what the code printed" if unread and speaks else ""

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Any]) -> bool:
        return len(set(map(repr, answers))) == 1 < len({case.visible[:2] for case in cases})


class LocalSearchJudge(QueensJudge):
    """A local search may give up now and then. Where a rate of success is asked for, it may do so
    by returning the board on which it got stuck. Otherwise it never returns a bad board."""

    default_scoring = EveryCase()

    def __init__(self, convention: QueensConvention) -> None:
        super().__init__(convention)
        settings = convention.settings
        self.scoring = {"board": AllBut(settings.calls - settings.successes, "missed")}

    def _fault(self, case: Case, answer: Any) -> str:
        fault = super()._fault(case, answer)
        return "missed" if fault == "attack" and self.task.settings.counts_successes else fault

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        excusable = case.family == EXAMPLE and self._fault(case, answer) == "missed"
        return Verdict({}) if excusable else super().marks(case, answer, trace)

    def stakes(self, case: Case, run: Run) -> Verdict:
        stuck = run.outcome is Outcome.TIMEOUT
        return self.marks(case, None, ()) if stuck else super().stakes(case, run)

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Any]) -> bool:
        return False

    @property
    def _finds_nothing(self) -> str | None:
        """A local search has many other reasons to give up."""
        return None

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        answer = self.answer(case, run)
        if self._fault(case, answer) != "missed":
            return super().finding(case, run, criterion)
        settings = self.task.settings
        ending = "gave up" if boards.says_no_solution(answer) else "ended with queens that attack"
        return Finding(
            f"{self._words(case, run)[0]} {ending}, though this board has a solution.",
            (f"Of the {settings.calls} of each size, {settings.successes} must be solved.",),
        )
