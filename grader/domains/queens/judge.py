"""The verdict on N-Queens: any valid board is right, and a count must be exact."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Doubt, Judge, Mistake
from grader.core.case import Case, Outcome, Run
from grader.core.results import Finding, Picture
from grader.core.scoring import AllBut, EveryCase, RareFaults, Verdict, mark_for
from grader.core.text import plural, shown
from grader.domains.queens import boards, snippets
from grader.domains.queens.boards import Square
from grader.domains.queens.convention import QueensConvention
from grader.domains.queens.settings import EXAMPLE

_LARGEST_DRAWN = 30


class Expected(NamedTuple):
    # None where there are too many to count.
    solutions: int | None
    # One solution, as each row's column.
    example: list[int] | None


# What is visible is (n, fixed), and for a local search also a seed.
QueensCase = Case[tuple[Any, ...], Expected]


class BoardAssessment(Assessment[QueensConvention, QueensCase]):
    """For a task whose answer is one board."""

    def __init__(self, judge: Judge[QueensConvention], case: QueensCase, run: Run) -> None:
        super().__init__(judge, case, run)
        self.n: int = case.visible[0]
        self.fixed: Sequence[Square] = case.visible[1]
        self.is_solvable = bool(case.expected.example)

    @cached_property
    def answer(self) -> Any:
        return boards.within(self.run.answer, self.n)[0]

    @cached_property
    def _board(self) -> list[Square] | None:
        return boards.read_board(self.answer, self.n)

    @property
    def queens(self) -> list[Square]:
        """The queens to draw and to compare. Empty where no board was returned."""
        return self._board or []

    @cached_property
    def fault(self) -> str:
        """The reason for which the answer is wrong, or ""."""
        is_left_empty = self.convention.has_own_call and self._board == []
        if boards.says_no_solution(self.answer) or is_left_empty:
            return "missed" if self.is_solvable else ""
        return boards.fault(self._board, self.n, self.fixed)

    def marks(self) -> Verdict:
        return Verdict(dict.fromkeys(self.task.points, mark_for(self.fault)))

    @property
    def _call(self) -> str:
        return self.convention.subject(self.case)

    @property
    def _verb(self) -> str:
        return "print" if self.convention.is_printed else "return"

    @property
    def _what_it_answered(self) -> str:
        if not self.convention.is_printed and (self.convention.has_own_call or self.task.adapter):
            return f"Its answer was read as `{shown(self.run.answer)}`."
        if not self.convention.is_printed:
            return f"It returned `{self.run.as_returned}`."
        if self.run.answer in (None, []):
            return "What it printed holds none that can be read."
        return f"What it printed was read as `{shown(self.run.answer)}`."

    def finding(self, criterion: str) -> Finding:
        call, verb, answered = self._call, self._verb, self._what_it_answered
        if self.fault == "missed":
            count = self.case.expected.solutions
            solutions = "solutions" if count is None else plural(count, "solution")
            is_or_are = "is" if count == 1 else "are"
            evidence = (answered, f"A solution is `{shown(self.case.expected.example)}`.")
            return Finding(
                f"{call} {verb}ed no board, but there {is_or_are} {solutions}.", evidence
            )
        if self.fault == "form" and self.is_solvable:
            return Finding(f"{call} did not {verb} a board.", (answered,))
        instead = "print no board" if verb == "print" else "return `None`"
        no_solution = f"{call} should {instead}, as there is no solution."
        is_filler = {column for _, column in self.queens} == {-1} and not self.is_solvable
        if self.fault == "form" or is_filler or boards.reads_two_ways(self.answer, self.n):
            return Finding(no_solution, (answered,))
        flaw, *why = boards.flaw(self.queens, self.n, self.fixed)
        if not self.is_solvable:
            why.append(no_solution)
        return Finding(f"{call} {verb}ed a board {flaw}.", (answered, *why))

    def picture(self) -> Picture | None:
        n, fixed = self.n, self.fixed
        if n > _LARGEST_DRAWN:
            return None
        theirs = [] if boards.reads_two_ways(self.answer, n) else self.queens
        queens, attack = boards.on_board(theirs, n), None
        caption = f"The board that you {self._verb}ed"
        if not queens:
            queens = list(enumerate(self.case.expected.example or [])) or list(fixed)
            caption = "One solution" if self.is_solvable else "This board has no solution"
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

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        if self.convention.is_printed:
            return snippets.for_a_printed_board(source, self.is_solvable, self.n, self.fixed)
        if self.convention.has_own_call and not self.is_solvable:
            return snippets.for_no_queens(source)
        _, place = boards.within(self.run.answer, self.n)
        return snippets.for_a_board(source, self.is_solvable, self.n, self.fixed, place)

    def behaviour(self) -> Behaviour:
        return {"board": (self.fault, tuple(self.queens))}


class CountAssessment(BoardAssessment):
    """For a task whose answer is the number of solutions."""

    @cached_property
    def answer(self) -> Any:
        return self.run.answer

    @property
    def queens(self) -> list[Square]:
        return []

    @cached_property
    def fault(self) -> str:
        if type(self.answer) not in (int, float, bool):
            return "form"
        return "" if self.answer == self.case.expected.solutions else "count"

    def finding(self, criterion: str) -> Finding:
        call, verb = self._call, self._verb
        if self.fault == "form":
            return Finding(f"{call} did not {verb} a number.", (self._what_it_answered,))
        solutions = plural(self.case.expected.solutions or 0, "solution")
        return Finding(f"{call} {verb}ed {shown(self.answer)}, but this board has {solutions}.")

    def snippet(self, criterion: str) -> Source:
        is_printed = self.convention.is_printed
        count = f"reading.printed_count(answer, {self.n})" if is_printed else "answer"
        check = f"{count} == {self.case.expected.solutions}"
        return self.convention.call_source(self.case)._replace(checks=[check])

    def behaviour(self) -> Behaviour:
        return {"count": (self.fault, self.answer if type(self.answer) is int else ())}


class AllBoardsAssessment(BoardAssessment):
    """For a task whose answer lists every solution. A list is right if its boards are valid,
    distinct, and as many as there are."""

    @cached_property
    def answer(self) -> Any:
        return boards.within(self.run.answer, self.n, many=True)[0]

    @cached_property
    def listed(self) -> list[tuple[Square, ...]] | None:
        """None if the answer is no list of boards."""
        is_none = boards.says_no_solution(self.answer)
        items = [] if is_none else boards.read_list(self.answer, self.n)
        if items is None:
            return None
        return [tuple(sorted(boards.read_board(item, self.n) or ())) for item in items]

    @cached_property
    def _first_bad(self) -> int | None:
        """The position of the first board that is no solution."""
        faults = (boards.fault(each, self.n, self.fixed) for each in self.listed or ())
        return next((position for position, fault in enumerate(faults) if fault), None)

    @property
    def queens(self) -> list[Square]:
        if self.listed is None or self._first_bad is None:
            return []
        return list(self.listed[self._first_bad])

    @cached_property
    def fault(self) -> str:
        if self.listed is None:
            return "form"
        if self._first_bad is not None:
            return boards.fault(self.queens, self.n, self.fixed)
        if len(set(self.listed)) < len(self.listed):
            return "repeat"
        return "" if len(self.listed) == self.case.expected.solutions else "missed"

    def finding(self, criterion: str) -> Finding:
        call, verb, answered = self._call, self._verb, self._what_it_answered
        if (listed := self.listed) is None:
            return Finding(f"{call} did not {verb} a list of boards.", (answered,))
        if (position := self._first_bad) is not None:
            flaw, *why = boards.flaw(self.queens, self.n, self.fixed)
            board = (boards.read_list(self.answer, self.n) or [])[position]
            if boards.reads_two_ways(board, self.n):
                flaw, why = "where there is no solution", []
            which = f"It is number {position + 1} of {len(listed)}, `{shown(board)}`."
            return Finding(f"{call} {verb}ed a board {flaw}.", (which, *why))
        gave = plural(len(listed), "board")
        if len(set(listed)) < len(listed):
            gave += f", {len(set(listed))} of them different"
        solutions = plural(self.case.expected.solutions or 0, "solution")
        return Finding(f"{call} {verb}ed {gave}, but this board has {solutions}.", (answered,))

    def snippet(self, criterion: str) -> Source:
        source, n, fixed = self.convention.call_source(self.case), self.n, self.fixed
        count = self.case.expected.solutions or 0
        if self.convention.is_printed:
            checks = snippets.are_all_solutions(f"reading.queens(answer, {n})", count, n, fixed)
            return source._replace(checks=checks)
        _, place = boards.within(self.run.answer, n, many=True)
        return snippets.for_every_board(source, count, n, fixed, place)

    def behaviour(self) -> Behaviour:
        """The order of the boards, and whether rows or columns come first, are the student's."""
        return {"boards": (self.fault, len(self.listed or ()))}


class LocalSearchAssessment(BoardAssessment):
    """A local search may give up now and then. Where a rate of success is asked for, it may do so
    by returning the board on which it got stuck. Otherwise it never returns a bad board."""

    @cached_property
    def fault(self) -> str:
        fault = super().fault
        return "missed" if fault == "attack" and self.task.settings.counts_successes else fault

    def marks(self) -> Verdict:
        is_excused = self.case.family == EXAMPLE and self.fault == "missed"
        return Verdict({}) if is_excused else super().marks()

    def marks_at_risk(self) -> Verdict:
        """Running out of time is one more way to give up."""
        return self.marks() if self.run.outcome is Outcome.TIMEOUT else super().marks_at_risk()

    def finding(self, criterion: str) -> Finding:
        if self.fault != "missed":
            return super().finding(criterion)
        settings = self.task.settings
        gave_up = boards.says_no_solution(self.answer)
        ending = "gave up" if gave_up else "ended with queens that attack"
        return Finding(
            f"{self._call} {ending}, though this board has a solution.",
            (f"Of the {settings.calls} of each size, {settings.successes} must be solved.",),
        )


class QueensJudge(Judge[QueensConvention]):
    default_scoring: EveryCase = RareFaults()

    def describe(self, case: QueensCase) -> dict[str, Any]:
        n, fixed, *seed = case.visible
        described = {"n": n, "fixed": [list(square) for square in fixed]}
        return described | ({"seed": seed[0]} if seed and not fixed else {})

    def doubt(self, assessments: Sequence[BoardAssessment]) -> Doubt | None:
        runs = [each.run for each in assessments]
        is_unread = self.convention.is_printed and not any(run.answer for run in runs)
        if is_unread and any(run.returned and run.output for run in runs):
            return Doubt("no answer could be read in what the code printed")
        return None

    def is_constant(self, assessments: Sequence[BoardAssessment]) -> bool:
        answers = {repr(each.answer) for each in assessments}
        return len(answers) == 1 and len({(each.n, each.fixed) for each in assessments}) > 1


class LocalSearchJudge(QueensJudge):
    default_scoring = EveryCase()

    def __init__(self, convention: QueensConvention, mistakes: Sequence[Mistake]) -> None:
        super().__init__(convention, LocalSearchAssessment, mistakes)
        settings = convention.settings
        self.scoring = {"board": AllBut(settings.calls - settings.successes, "missed")}

    def is_constant(self, assessments: Sequence[BoardAssessment]) -> bool:
        return False
