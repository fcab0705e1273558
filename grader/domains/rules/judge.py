"""The verdict on a student's version of one of the game's methods."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import isclose
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import RareFaults, Verdict, mark_for
from grader.core.text import as_code, clip, listing, listing_of_first, number, printable, shown
from grader.domains.rules.convention import RulesConvention
from grader.domains.rules.pictures import grid_of, where
from grader.domains.rules.script import Board, spoken
from grader.figures.model import Figure

_MOST_MOVES_NAMED = 8


class State(NamedTuple):
    """A state as feedback shows it. `mover` is None if that is not known."""

    text: str
    board: Board
    mover: str | None


class Facts(NamedTuple):
    """What the course's game says of a position.

    state    as Python
    answer   of the task's method: for `actions` the moves' names, for `result` a `State` by move
    passes   whether the only move changes nothing but whose turn it is
    """

    state: str
    board: Board
    mover: str
    answer: Any
    passes: bool = False


RulesCase = Case[dict[str, list[str]], Facts]


class Call(NamedTuple):
    """
    move     empty except for `result`
    answer   for `result`, None if it is right and otherwise a `State`
    changed  what the call made of its argument, if it changed it
    """

    move: str
    answer: Any
    changed: State | None


def _state(reported: Any) -> State | None:
    """The child's report may be anything."""
    match reported:
        case None:
            return None
        case [str(text), [*rows], mover] if all(type(row) is list for row in rows):
            board = tuple(tuple(clip(printable(str(cell)), 4) for cell in row) for row in rows)
            return State(text, board if any(board) else (), mover if type(mover) is str else None)
    return State(shown(reported), (), None)


def _code(text: str) -> str:
    return f"`{as_code(text, 200)}`"


def _moves(names: Sequence[str]) -> str:
    return listing_of_first(list(map(_code, names)), _MOST_MOVES_NAMED)


class RulesAssessment(Assessment[RulesConvention, RulesCase]):
    has_separate_faults = True
    aspects = ("answer", "copy")

    @property
    def role(self) -> str:
        return self.convention.settings.role

    @property
    def facts(self) -> Facts:
        return self.case.expected

    @cached_property
    def calls(self) -> list[Call]:
        """Empty unless the child reported on every call."""
        moves, reports = self.case.visible["moves"] or [""], self.run.answer
        if type(reports) is not list or len(reports) != len(moves):
            return []
        if not all(type(each) is list and len(each) == 2 for each in reports):
            return []
        return [
            Call(move, _state(answer) if move else answer, _state(changed))
            for move, (answer, changed) in zip(moves, reports, strict=True)
        ]

    @cached_property
    def wrong(self) -> Call | None:
        """The first call with a wrong answer."""
        return next((call for call in self.calls if not self._is_right(call.answer)), None)

    @cached_property
    def changing(self) -> Call | None:
        return next((call for call in self.calls if call.changed), None)

    @cached_property
    def missing(self) -> list[str]:
        return list((Counter(self.facts.answer) - self._listed).elements())

    @cached_property
    def extra(self) -> list[str]:
        return list((self._listed - Counter(self.facts.answer)).elements())

    @property
    def _listed(self) -> Counter[str]:
        answer = self.calls[0].answer
        return Counter(map(str, answer if type(answer) is list else ()))

    def _is_right(self, answer: Any) -> bool:
        if self.role == "result":
            return answer is None
        if self.role == "actions":
            return not (self.missing or self.extra)
        if self.role in ("utility", "evaluate"):
            is_number = type(answer) in (int, float, bool)
            return is_number and isclose(answer, self.facts.answer, abs_tol=1e-12)
        return bool(answer == self.facts.answer)

    def marks(self) -> Verdict:
        """A changed argument fails `answer`, unless it has a criterion of its own."""
        if not self.calls:
            return Verdict(dict.fromkeys(self.task.points, mark_for("form")))
        changed = "changed" if self.changing else ""
        answer = "wrong" if self.wrong else "" if "copy" in self.task.points else changed
        reasons = {"answer": answer, "copy": changed}
        return Verdict({name: mark_for(reasons[name]) for name in self.task.points})

    def _failing_call(self, criterion: str) -> Call | None:
        return self.changing if self.verdict.marks[criterion].reason == "changed" else self.wrong

    def finding(self, criterion: str) -> Finding:
        name, call = f"`{self.task.function}`", self._failing_call(criterion)
        if call is None:
            return Finding(f"{name} returned something that cannot be read.")
        evidence = [where(self.case.visible["line"])]
        if not self.facts.board:
            evidence.append(f"The state is {_code(self.facts.state)}.")
        if call.move:
            name += f", given the move {_code(call.move)},"
        if call.changed and self.verdict.marks[criterion].reason == "changed":
            evidence.append(f"Afterwards it was {_code(call.changed.text)}.")
            return Finding(f"{name} changed what it was given.", tuple(evidence))
        problem, *details = self._wrong_answer(call)
        return Finding(f"{name} {problem}.", (*details, *evidence))

    def _wrong_answer(self, call: Call) -> list[str]:
        """The rest of a sentence that begins with the function, and then any further sentences."""
        facts, returned = self.facts, f"returned `{shown(call.answer)}`"
        if self.role == "result":
            theirs, right = call.answer, facts.answer[call.move]
            details = [f"It returned {_code(theirs.text)}.", f"The rules give {_code(right.text)}."]
            if is_only_turn_wrong(theirs, right):
                return [f"made the right board, but it should be {right.mover}'s turn", *details]
            return ["did not return the position that follows", *details]
        if self.role == "actions":
            legal = f"{facts.mover} is to move, and may play {_moves(facts.answer)}."
            if type(call.answer) is not list:
                return [f"returned {_code(str(call.answer))}, and not a collection of moves", legal]
            illegal = [move for move in self.extra if move not in facts.answer]
            faults = [f"left out {_moves(self.missing)}"] if self.missing else []
            if illegal:
                faults.append(f"gave {_moves(illegal)}, which the rules do not allow")
            return [listing(faults) or f"gave {_moves(self.extra)} more than once", legal]
        if self.role == "is_terminal":
            return [f"{returned}, but the game is {'over' if facts.answer else 'not over'}"]
        if self.role == "to_move":
            return [f"{returned}, but it should be `{facts.answer!r}`"]
        return [f"{returned}, but this position is worth {number(facts.answer)} to MAX"]

    def case_to_trace(self) -> Case:
        call = self._failing_call(self.criterion_shown) if self.run.returned else None
        if call is None or not call.move:
            return self.case
        return replace(self.case, visible=self.case.visible | {"moves": [call.move]}, memo={})

    def picture(self) -> Picture | None:
        board = self.facts.board
        if not board:
            return None
        grids = [grid_of(board, "The position")]
        if self.wrong and self.role == "result":
            theirs, right = self.wrong.answer, self.facts.answer[self.wrong.move]
            if theirs.board:
                grids.append(grid_of(theirs.board, "You returned", right.board))
            grids.append(grid_of(right.board, f"After {spoken(self.wrong.move)}, by the rules"))
        elif self.changing and self.changing.changed and self.changing.changed.board:
            grids.append(grid_of(self.changing.changed.board, "After your call", board))
        key = ["A ring marks a cell that is wrong."] if any(g.highlights for g in grids) else []
        return Figure(f"The call to {self.task.function}", grids, key).as_picture()

    def snippet(self, criterion: str) -> Source:
        if (call := self._failing_call(criterion)) is None:
            return self.convention.call_source(self.case)
        source = self.convention.source(self.case, [call.move] if call.move else [])
        if self.verdict.marks[criterion].reason == "changed":
            is_literal = self.convention.game.is_literal
            return source._replace(
                checks=["state == before" if is_literal else _same("state", "before")]
            )
        return source._replace(checks=self._checks(call))

    def _checks(self, call: Call) -> list[str]:
        right, is_literal = self.facts.answer, self.convention.game.is_literal
        if self.role == "is_terminal":
            return [f"bool(answer) is {right}"]
        if self.role not in ("actions", "result"):
            return [f"answer == {right!r}".replace("inf", 'float("inf")')]
        if self.role == "actions":
            moves = f"[{', '.join(right)}]" if is_literal else "game.actions(before)"
            text = "repr" if is_literal else "lambda move: repr(comparable(move))"
            return [f"sorted(map({text}, answer)) == sorted(map({text}, {moves}))"]
        if is_literal:
            return [f"answer == {right[call.move].text}"]
        if self.convention.settings.returns == "key":
            key = "game.key(game.result(before, the_move))"
            return [f"comparable(answer) == comparable({key})"]
        return [
            _same("answer", "game.result(before, the_move)"),
            f"game.is_terminal(answer) or game.to_move(answer) == {right[call.move].mover!r}",
        ]

    def behaviour(self) -> Behaviour:
        answer = repr(self.wrong.answer) if self.wrong else bool(self.changing)
        return {"answer": answer, "copy": bool(self.changing)}


def _same(one: str, other: str) -> str:
    return f"comparable(game.key({one})) == comparable(game.key({other}))"


def is_only_turn_wrong(theirs: State, right: State) -> bool:
    has_other_turn = theirs.mover in ("MAX", "MIN") and theirs.mover != right.mover
    return has_other_turn and bool(right.board) and theirs.board == right.board


class RulesJudge(Judge[RulesConvention]):
    default_scoring = RareFaults()

    def describe(self, case: RulesCase) -> dict[str, Any]:
        tried: Mapping[str, Any] = {"tried": case.visible["moves"]} if case.visible["moves"] else {}
        return {"moves": case.visible["line"], **tried}

    def is_constant(self, assessments: Sequence[RulesAssessment]) -> bool:
        if self.convention.settings.role == "result":
            return False  # The child reports only the wrong ones, and a constant is always wrong.
        return len({repr(call.answer) for each in assessments for call in each.calls}) == 1
