"""The verdict on a tic-tac-toe search: the solved game's value, a best move, and signs of pruning.

The game runs in the child, so what was visited is the child's word. With three values and many
ties, right searches differ too much for a count to judge them. They are asked only to show each
kind of cut somewhere, on boards where even the weakest right search makes it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import AtLeastOne, EveryCase, Mark, PartCredit, Verdict, mark_for
from grader.core.text import listing, plural, shown
from grader.domains.games.tictactoe import move_recognisers, positions
from grader.domains.games.tictactoe.convention import (
    EMPTY_BOARD,
    NO_MOVE,
    Answer,
    SearchConvention,
)
from grader.domains.games.tictactoe.lessons import LESSONS
from grader.domains.games.tictactoe.move_recognisers import Clues, Seen
from grader.domains.games.tictactoe.positions import OUTCOMES, Solved
from grader.domains.trees.lessons import LESSONS as TREE_LESSONS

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
    clues: Clues = Clues()


class SearchJudge(Judge[SearchConvention[Any]]):
    lessons = TREE_LESSONS
    # A right search may meet its moves in an order that allows no cut on a given board.
    scoring: Mapping[str, EveryCase] = MappingProxyType({"pruning": AtLeastOne("uncut")})
    aspects = ("value", "move", "finished", "pruning")

    def marks(self, case: Case, answer: Answer, trace: Trace) -> Verdict:
        solved, pruning, _ = case.expected
        if not solved.sequels:
            return Verdict({"finished": mark_for("" if answer.square == NO_MOVE else "form")})
        value = "" if answer.value == solved.value else "form" if answer.value is None else "wrong"
        move = "wrong" if answer.square in solved.sequels else "form"
        if answer.square in solved.best or (answer.still_searching and solved.board == EMPTY_BOARD):
            move = ""
        can_err = len(solved.best) < len(solved.sequels)
        halves = {"value": mark_for(value), "move": Mark(not move, move, True, not move, can_err)}
        marks = {name: mark for name, mark in halves.items() if name in self.task.points}
        if pruning is None:
            return Verdict(marks)
        skipped = 0
        # Where half of the pair is missing, the other half shows that the search was real.
        if move if answer.value is None else value:
            marks["pruning"] = Mark(False, "unearned", conclusive=False)
        else:
            marks["pruning"] = mark_for(
                "uncut" if set(pruning.plies).isdisjoint(answer.cuts) else ""
            )
            skipped = min(max(pruning.positions - answer.visits, 0), pruning.positions)
        return Verdict(
            marks, {"pruned_nodes": (skipped, pruning.positions - pruning.reference_visits)}
        )

    def stakes(self, case: Case, run: Run) -> Verdict:
        return self.marks(case, Answer(), ())

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Answer]) -> bool:
        return len({repr(each.returned) for each in answers if not each.still_searching}) == 1

    def describe(self, case: Case) -> dict[str, Any]:
        solved, pruning, _ = case.expected
        described = {"board": self.convention.written(solved.board), "to_move": solved.mover}
        return described | ({"looking_for": pruning.kind} if pruning else {})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        solved, answer, moves = case.expected.solved, self.answer(case, run), self.convention.moves
        name, board = f"`{self.task.function}`", f"`{self.convention.written(solved.board)}`"
        where = f"{board} with {solved.mover} to move"
        returned = (
            f"It returned `{run.as_returned if run.answer_text else shown(answer.returned)}`."
        )
        match criterion, self.verdict(case, run).marks[criterion].reason:
            case "finished", _:
                problem = f"{name} should return `None` on {board}, as the game is over."
                return Finding(problem, (returned,))
            case _, "uncut":
                return _uncut(name, where, case.expected.pruning, answer)
            case _, "unearned":
                problem = f"Pruning needs a right answer, and {name} had none on {where}."
                return Finding(problem, (returned,))
            case "value", "form":
                return Finding(f"{name} did not return `(value, move)` on {where}.", (returned,))
            case "value", _:
                return Finding(
                    f"{name} valued {where} at {shown(answer.value)}, but it is worth "
                    f"{solved.value}.",
                    (positions.line_sentence(solved, solved.best_sequel, moves),),
                )
            case _, "form":
                legal = listing([f"`{moves[square]}`" for square in solved.sequels])
                problem = f"{name} did not return a legal move on {where}."
                return Finding(problem, (returned, f"The moves are {legal}."))
        outcome = OUTCOMES[solved.sequels[answer.square].value]
        return Finding(
            f"{name} chose `{moves[answer.square]}` on {where}, which leads to {outcome}.",
            positions.wrong_move_evidence(solved, answer.square, moves),
        )

    def picture(self, case: Case, run: Run) -> Picture:
        solved, answer = case.expected.solved, self.answer(case, run)
        if "value" in self.task.points and answer.value not in (None, solved.value):
            return positions.line_picture(solved, solved.best_sequel, own_move=False)
        if answer.square in solved.sequels and answer.square not in solved.best:
            return positions.line_picture(solved, answer.square, own_move=True)
        caption = f"{solved.mover} to move" if solved.sequels else "The game is over"
        start = positions.frame(solved.board, caption)
        return positions.boards_picture("The board that was searched", start)

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        solved, pruning, _ = case.expected
        if self.verdict(case, run).marks[criterion].reason == "uncut":
            return [f'game.cuts() & {set(pruning.plies)}, "no {pruning.kind}"']
        if "value" in self.task.points and type(self.answer(case, run).returned) is not list:
            return ['isinstance(answer, (tuple, list)), "the answer must be (value, move)"']
        if criterion == "move":
            best = [self.convention.moves[square] for square in solved.best]
            return [f"({self.convention.move_in_a_snippet}) in {best}"]
        return ["answer is None" if criterion == "finished" else f"answer[0] == {solved.value}"]

    def behaviour(self, case: Case, answer: Answer, trace: Trace) -> Behaviour:
        # A fault on finished boards must not hide one in the search, nor the reverse.
        squares = (answer.square, None) if case.expected.solved.sequels else (None, answer.square)
        seen = answer.value, *squares, answer.visits
        return dict(zip(self.aspects, seen, strict=True))

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        answered = [
            (c.expected.solved, self.answer(c, r)) for c, r in zip(cases, runs, strict=True)
        ]
        for name in ("value-only", "move-only", "pair-swapped", "index-for-move"):
            if all(each.returned in self._misshapen(solved)[name] for solved, each in answered):
                return name
        if not all(a.value == solved.value and a.square in solved.best for solved, a in answered):
            return None
        marks = [self.verdict(case, run).marks for case, run in zip(cases, runs, strict=True)]
        cuts = [
            (c.family, m["pruning"]) for c, m in zip(cases, marks, strict=True) if "pruning" in m
        ]
        missing = {kind for kind, _ in cuts} - {kind for kind, mark in cuts if mark.passed}
        if not {kind for kind, _ in cuts} >= {X_CUTS, O_CUTS}:
            return None
        if missing >= {X_CUTS, O_CUTS}:
            return "never-prunes"
        if missing == {ROOT_CUTS}:
            return "root-bound-not-passed"
        return "one-sided-pruning" if missing else None

    def _misshapen(self, solved: Solved) -> dict[str, list[Any]]:
        """The right answers, in each wrong shape that has a name."""
        value, best = solved.value, [self.convention.moves[square] for square in solved.best]
        return {
            "value-only": [value],
            "move-only": best,
            "pair-swapped": [[move, value] for move in best],
            "index-for-move": [[value, list(solved.sequels).index(each)] for each in solved.best],
        }


class MoveJudge(SearchJudge):
    """For a search that returns only its move, and is tried on every board."""

    lessons = LESSONS
    # Of the boards on which a mistake is possible, no fixed way of picking gets 70% right.
    scoring: Mapping[str, PartCredit] = MappingProxyType({"move": PartCredit(nothing=0.7)})

    def describe(self, case: Case) -> dict[str, Any]:
        return {"board": self.convention.written(case.expected.solved.board)}

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        return move_recognisers.recognise(
            [
                Seen(case.expected.solved, case.expected.clues, run, self.answer(case, run))
                for case, run in zip(cases, runs, strict=True)
            ]
        )


def _uncut(name: str, where: str, pruning: Pruning, answer: Answer) -> Finding:
    place = {
        X_CUTS: "wherever X was to move",
        O_CUTS: "wherever O was to move",
        ROOT_CUTS: "in every position one move below the root",
    }[pruning.kind]
    return Finding(
        f"On {where}, {name} followed every move {place}.",
        (
            f"It visited {answer.visits} of the {plural(pruning.positions, 'position')}. "
            f"The textbook's alpha-beta visits {pruning.reference_visits}.",
            "Alpha-beta makes such a cut on this board from either end of the list of moves, "
            "whether or not it cuts on ties.",
        ),
    )
