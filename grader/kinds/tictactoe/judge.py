"""The verdict on a tic-tac-toe search: the solved game's value, a best move, and signs of pruning.

The game runs in the child, so what was visited is the child's word. With three values and many
ties, right searches differ too much for a count to judge them. They are asked only to show each
kind of cut somewhere, on boards where even the weakest right search makes it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.kinds.tictactoe import positions
from grader.kinds.tictactoe.game import MOVES, spaced
from grader.kinds.tictactoe.positions import OUTCOMES, Solved
from grader.kinds.tree.lessons import LESSONS
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run
from grader.text import listing, plural, shown

X_CUTS, O_CUTS, ROOT_CUTS = "cuts at X's turn", "cuts at O's turn", "cuts just below the root"


class Pruning(NamedTuple):
    """A cut at any of these `plies` below the root shows the `kind` of cut that is wanted."""

    kind: str
    plies: tuple[int, ...]
    positions: int
    reference_visits: int


class Expected(NamedTuple):
    solved: Solved
    pruning: Pruning | None = None


class Report(NamedTuple):
    returned: Any = None
    value: float | None = None
    square: int | None = None
    visits: int = 0
    cuts: Collection[int] = ()


def read_report(run: Run) -> Report:
    match run.answer:
        case [returned, int(visits), list(plies)] if all(type(ply) is int for ply in plies):
            pair = type(returned) is list and len(returned) == 2
            value, move = returned if pair else (returned, returned)
            return Report(
                returned,
                value if type(value) in (int, float) and value == value else None,
                MOVES.index(move) if move in MOVES else None,
                visits,
                plies,
            )
    return Report(run.answer)


class TicTacToeJudge(Judge):
    driver = ("grader.kinds.tictactoe.driver", "grader.kinds.tictactoe.game")
    lessons = LESSONS

    def verdict(self, case: Case, run: Run) -> Verdict:
        solved, pruning = case.expected
        report = read_report(run)
        halves = _halves(solved, run, report)
        marks = {name: mark for name, mark in halves.items() if name in self.task.points}
        if pruning is None:
            return Verdict(marks)
        # Where half of the pair is missing, the other half shows that the search was real.
        earned = halves["move" if report.value is None else "value"].passed
        if not earned:
            marks["pruning"] = Mark(False, "unearned", conclusive=False)
        elif any(ply in report.cuts for ply in pruning.plies):
            marks["pruning"] = PASS
        else:
            marks["pruning"] = Mark(False, "uncut")
        skipped = pruning.positions - report.visits if earned else 0
        counts = (
            min(max(skipped, 0), pruning.positions),
            pruning.positions - pruning.reference_visits,
        )
        return Verdict(marks, counts)

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        """A right search may meet its moves in an order that allows no cut on a given board."""
        verdicts = super().verdicts(cases, runs)
        shown_kinds = self._kinds_shown(cases, verdicts)
        return [
            verdict._replace(marks={**verdict.marks, "pruning": PASS})
            if verdict.marks.get("pruning", PASS).reason == "uncut"
            and case.expected.pruning.kind in shown_kinds
            else verdict
            for case, verdict in zip(cases, verdicts, strict=True)
        ]

    def _kinds_shown(self, cases: Sequence[Case], verdicts: Sequence[Verdict]) -> set[str]:
        return {
            case.expected.pruning.kind
            for case, verdict in zip(cases, verdicts, strict=True)
            if verdict.marks.get("pruning") == PASS
        }

    def describe(self, case: Case) -> dict[str, Any]:
        solved, pruning = case.expected
        described = {"board": spaced(solved.board), "to_move": solved.mover}
        return described | ({"looking_for": pruning.kind} if pruning else {})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        solved, report = case.expected.solved, read_report(run)
        name = f"`{self.task.function}`"
        where = f"`{spaced(solved.board)}` with {solved.mover} to move"
        returned = f"It returned `{shown(report.returned)}`."
        reason = self.verdict(case, run).marks[criterion].reason
        if reason == "uncut":
            return _uncut(name, where, case.expected.pruning, report)
        if reason == "unearned":
            return Finding(
                f"Pruning needs a right answer, and {name} had none on {where}.", (returned,)
            )
        if criterion == "value" and reason == "form":
            return Finding(f"{name} did not return `(value, move)` on {where}.", (returned,))
        if criterion == "value":
            problem = (
                f"{name} valued {where} at {shown(report.value)}, but it is worth {solved.value}."
            )
            return Finding(problem, (positions.line_sentence(solved, solved.best_sequel, MOVES),))
        if report.square is None or reason == "form":
            legal = listing([f"`{MOVES[square]}`" for square in solved.sequels])
            problem = f"{name} did not return a legal move on {where}."
            return Finding(problem, (returned, f"The moves are {legal}."))
        outcome = OUTCOMES[solved.sequels[report.square].value]
        return Finding(
            f"{name} chose `{MOVES[report.square]}` on {where}, which leads to {outcome}.",
            positions.wrong_move_evidence(solved, report.square, MOVES),
        )

    def picture(self, case: Case, run: Run) -> Picture:
        solved, report = case.expected.solved, read_report(run)
        if "value" in self.task.points and report.value not in (None, solved.value):
            return positions.line_picture(solved, solved.best_sequel, own_move=False)
        square = report.square
        if square is not None and square in solved.sequels and square not in solved.best:
            return positions.line_picture(solved, square, own_move=True)
        start = positions.frame(solved.board, f"{solved.mover} to move")
        return positions.boards_picture("The board that was searched", start)

    def snippet(self, replay: Replay) -> str:
        solved, pruning = replay.case.expected
        function = self.task.function
        lines = ["from game import Game", f"from {self.task.file[:-3]} import {function}", ""]
        for case in (*replay.earlier, replay.case):
            lines.append(f'game = Game("{spaced(case.visible)}")')
            lines.append(f"answer = {function}(game, game.start)")
        lines.append("print(answer)")
        reason = self.verdict(replay.case, replay.run).marks[replay.criterion].reason
        if reason == "uncut":
            lines.append(f'assert game.cuts() & {set(pruning.plies)}, "no {pruning.kind}"')
        elif replay.criterion == "move":
            lines.append(f"assert answer[1] in {[MOVES[square] for square in solved.best]}")
        else:
            lines.append(f"assert answer[0] == {solved.value}")
        return "\n".join(lines)

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        if run.outcome is not Outcome.RETURNED:
            return dict.fromkeys(("value", "move", "pruning"), run.error_type or run.outcome.value)
        report = read_report(run)
        return {"value": report.value, "move": report.square, "pruning": report.visits}

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        answered = [
            (case.expected.solved, read_report(run)) for case, run in zip(cases, runs, strict=True)
        ]
        for name, fits in _SHAPES.items():
            if all(fits(solved, report.returned) for solved, report in answered):
                return name
        if not all(r.value == solved.value and r.square in solved.best for solved, r in answered):
            return None
        wanted = {case.expected.pruning.kind for case in cases if case.expected.pruning}
        missing = wanted - self._kinds_shown(cases, super().verdicts(cases, runs))
        if missing >= {X_CUTS, O_CUTS}:
            return "never-prunes"
        if missing == {ROOT_CUTS}:
            return "root-bound-not-passed"
        return "one-sided-pruning" if missing else None


def _halves(solved: Solved, run: Run, report: Report) -> dict[str, Mark]:
    if run.outcome is not Outcome.RETURNED:
        return dict.fromkeys(("value", "move"), Mark(False, run.error_type or run.outcome.value))
    value = "form" if report.value is None else "" if report.value == solved.value else "wrong"
    move = "" if report.square in solved.best else "wrong"
    if report.square not in solved.sequels:
        move = "form"
    return {"value": Mark(not value, value), "move": Mark(not move, move)}


def _uncut(name: str, where: str, pruning: Pruning, report: Report) -> Finding:
    place = {
        X_CUTS: "wherever X was to move",
        O_CUTS: "wherever O was to move",
        ROOT_CUTS: "in every position one move below the root",
    }[pruning.kind]
    return Finding(
        f"On {where}, {name} followed every move {place}.",
        (
            f"It visited {report.visits} of the {plural(pruning.positions, 'position')}. "
            f"The textbook's alpha-beta visits {pruning.reference_visits}.",
            "Alpha-beta makes such a cut on this board from either end of the list of moves, "
            "whether or not it cuts on ties.",
        ),
    )


def _best_moves(solved: Solved) -> list[str]:
    return [MOVES[square] for square in solved.best]


def _best_indices(solved: Solved) -> list[int]:
    return [list(solved.sequels).index(square) for square in solved.best]


# Right answers in the wrong shape.
_SHAPES: dict[str, Callable[[Solved, Any], bool]] = {
    "value-only": lambda solved, answer: answer == solved.value,
    "move-only": lambda solved, answer: answer in _best_moves(solved),
    "pair-swapped": lambda solved, answer: (
        answer in [[m, solved.value] for m in _best_moves(solved)]
    ),
    "index-for-move": lambda solved, answer: (
        answer in [[solved.value, i] for i in _best_indices(solved)]
    ),
}
