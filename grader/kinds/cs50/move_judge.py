"""The verdict on `minimax(board)`: any move that keeps the solved game's value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.kinds.cs50.driver import SQUARES, as_lists
from grader.kinds.cs50.lessons import LESSONS
from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.kinds.tictactoe import positions
from grader.kinds.tictactoe.positions import OUTCOMES, Solved
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run
from grader.text import shown

_NO_MOVE = -1


class Excuse(NamedTuple):
    """A known fault in the rules. The student has it if they give `telltale` in reply to the
    case's question of the same index, and a right search then chooses among `squares`."""

    telltale: Any
    squares: tuple[int, ...]


class Expected(NamedTuple):
    solved: Solved
    excuses: tuple[Excuse, ...]


class Report(NamedTuple):
    """`square` is None for something that is neither a move nor None."""

    returned: Any = None
    square: int | None = None
    still_searching: bool = False
    replies: Sequence[Any] = ()


def read_report(run: Run) -> Report:
    match run.answer:
        case [None, bool(searching), list(replies)]:
            return Report(None, _NO_MOVE, searching, replies)
        case [returned, bool(searching), list(replies)]:
            move = tuple(returned) if type(returned) is list else None
            whole = move in SQUARES and all(type(index) is int for index in returned)
            return Report(
                returned, 3 * returned[0] + returned[1] if whole else None, searching, replies
            )
    return Report(run.answer)


def _among(report: Report, solved: Solved, squares: Sequence[int]) -> bool:
    if report.still_searching and solved.board == "." * 9:
        return True
    return report.square in (squares or [_NO_MOVE])


class MoveJudge(Judge):
    driver = ("grader.kinds.cs50.driver",)
    lessons = LESSONS

    def verdict(self, case: Case, run: Run) -> Verdict:
        solved, report = case.expected.solved, read_report(run)
        criterion = "move" if solved.sequels else "finished"
        if run.outcome is not Outcome.RETURNED:
            mark = Mark(False, run.error_type or run.outcome.value)
        elif _among(report, solved, solved.best):
            mark = PASS
        elif self._excuses(case, run):
            mark = Mark(False, "inherited", conclusive=False)
        else:
            mark = Mark(False, "wrong" if report.square in solved.sequels else "form")
        return Verdict({criterion: mark})

    def _excuses(self, case: Case, run: Run) -> set[int]:
        """The faults that the student's rules have, and under which this answer is right."""
        report = read_report(run)
        replies = zip(case.expected.excuses, report.replies, strict=False)
        return {
            index
            for index, (excuse, reply) in enumerate(replies)
            if reply == excuse.telltale and _among(report, case.expected.solved, excuse.squares)
        }

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        """A search that is right on every board, by one faulty set of rules, is a right search."""
        verdicts = super().verdicts(cases, runs)
        if self.task.options["follow_through"] and set.intersection(
            *map(self._excuses, cases, runs)
        ):
            return [Verdict(dict.fromkeys(verdict.marks, PASS)) for verdict in verdicts]
        return verdicts

    def describe(self, case: Case) -> dict[str, Any]:
        return {"board": as_lists(case.expected.solved.board)}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        solved, report = case.expected.solved, read_report(run)
        call, board = f"`{self.task.function}(board)`", f"The board was `{as_lists(solved.board)}`."
        if report.square is None or report.square not in solved.sequels:
            why = "the game is over, so it should return `None`"
            if solved.sequels:
                why = "it should return an empty square as `(i, j)`"
            return Finding(f"{call} returned `{shown(report.returned)}`, but {why}.", (board,))
        outcome = OUTCOMES[solved.sequels[report.square].value]
        return Finding(
            f"{call} chose `{SQUARES[report.square]}` for {solved.mover}, leading to {outcome}.",
            (board, *positions.wrong_move_evidence(solved, report.square, SQUARES)),
        )

    def picture(self, case: Case, run: Run) -> Picture:
        solved, square = case.expected.solved, read_report(run).square
        if square is not None and square in solved.sequels:
            return positions.line_picture(solved, square, own_move=True)
        caption = f"{solved.mover} to move" if solved.sequels else "The game is over"
        start = positions.frame(solved.board, caption)
        return positions.boards_picture(f"The call to {self.task.function}", start)

    def snippet(self, replay: Replay) -> str:
        function, solved = self.task.function, replay.case.expected.solved
        lines = [f"from {self.task.file.removesuffix('.py')} import {function}", ""]
        for case in (*replay.earlier, replay.case):
            lines.append(f"move = {function}({as_lists(case.expected.solved.board)})")
        best = [SQUARES[square] for square in solved.best]
        test = f"move and tuple(move) in {best}" if best else "move is None"
        return "\n".join([*lines, "print(move)", f"assert {test}"])

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        return dict.fromkeys(("move", "finished"), (run.error_type, read_report(run).square))
