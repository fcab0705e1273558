"""The verdict on CS50's rules. A case is a batch of boards, and each answer is compared with the
facts about its board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Doubt, Judge
from grader.core.case import Case
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import Verdict, mark_for
from grader.core.text import shown
from grader.diagnosis.snippets import import_lines
from grader.domains.games.cs50.convention import MOVES_TRIED, RAISED, SQUARES, Cs50Rule, as_lists
from grader.domains.games.cs50.search import boards_picture, frame

Square = tuple[int, int]

_OWN_MARKS = 'the code seems to use marks of its own, where the boards hold "X", "O" and None'
_ATTEMPT = """def attempt(move):
    try:
        return {}(board, move)
    except Exception:
        return "refused"
"""


class Facts(NamedTuple):
    """What the reference knows of a board. `moves` maps each legal move to the next board."""

    board: str
    mover: str
    moves: dict[Square, str]
    winner: str | None
    three: tuple[int, ...]
    utility: int
    has_an_empty_line: bool


RulesCase = Case[tuple[str, ...], tuple[Facts, ...]]


class Call(NamedTuple):
    """A rule's answer on one board. `detail` is what else the child saw: see `Cs50Rule`."""

    facts: Facts
    answer: Any
    detail: Any


class Fault(NamedTuple):
    """One thing that a call got wrong.

    problem    the rest of a sentence that begins with the call
    test       Python that is true of a right `answer`, or empty where the call should raise
    signature  what to compare with the models of mistakes
    boards     further boards to draw, with their captions
    """

    criterion: str
    problem: str
    test: str
    signature: str
    move: Square | None = None
    boards: tuple[tuple[str, str], ...] = ()


class RulesAssessment(Assessment[Cs50Rule, RulesCase]):
    has_separate_faults = True

    @property
    def role(self) -> str:
        return self.convention.settings.role

    @cached_property
    def calls(self) -> list[Call]:
        """Empty unless the child reported on every board."""
        reports, boards = self.run.answer, self.case.expected
        if type(reports) is not list or len(reports) != len(boards):
            return []
        if not all(type(each) is list and len(each) == 2 for each in reports):
            return []
        return [Call(facts, *each) for facts, each in zip(boards, reports, strict=True)]

    def _faults(self) -> Iterator[tuple[Facts, Fault]]:
        """Not kept, as a batch can have thousands."""
        for call in self.calls:
            for fault in _faults_in(self.role, call):
                yield call.facts, fault

    @cached_property
    def _first_faults(self) -> dict[str, tuple[Facts, Fault]]:
        """By criterion, in the order in which they were found."""
        first: dict[str, tuple[Facts, Fault]] = {}
        for facts, fault in self._faults():
            first.setdefault(fault.criterion, (facts, fault))
        return first

    @cached_property
    def wrong_boards(self) -> set[str]:
        return {facts.board for facts, _ in self._faults()}

    def marks(self) -> Verdict:
        if not self.calls:
            return Verdict(dict.fromkeys(self.task.points, mark_for("form")))
        wrong = self._first_faults
        return Verdict(
            {name: mark_for("wrong" if name in wrong else "") for name in self.task.points}
        )

    def _call_text(self, function: str, fault: Fault) -> str:
        if self.role == "initial_state":
            return f"{function}()"
        return f"{function}(board, {fault.move})" if fault.move else f"{function}(board)"

    def finding(self, criterion: str) -> Finding:
        if criterion not in self._first_faults:
            problem = f"`{self.task.function}` returned something that cannot be read."
            return Finding(problem, (f"It was `{shown(self.run.answer)}`.",))
        facts, fault = self._first_faults[criterion]
        problem = f"`{self._call_text(self.task.function, fault)}` {fault.problem}."
        if self.role == "initial_state":
            return Finding(problem)
        return Finding(problem, (f"The board was `{as_lists(facts.board)}`.",))

    @property
    def _shown_fault(self) -> tuple[Facts, Fault] | None:
        faults = self._first_faults
        return faults.get(self.criterion_shown) or next(iter(faults.values()), None)

    def stops(self) -> Sequence[Stop]:
        """Of the calls on a batch of boards, the one that the finding speaks of."""
        if self._shown_fault and self.run.made.number > 1:
            facts, fault = self._shown_fault
            wanted = [repr(as_lists(facts.board)), *([repr(fault.move)] if fault.move else [])]
            for start, end in self.run.recording.calls():
                given = [value.text() for value in start.subject.entries.values()]
                if given == wanted and len(end.stack) == 1 and end.stack[0].variables:
                    return [Stop.at(end)._replace(wrong=True)]
        return super().stops()

    def picture(self) -> Picture | None:
        if self.role == "initial_state":
            return None
        facts, fault = self._shown_fault or (self.case.expected[0], None)
        frames = [frame(facts.board, "The board", three=facts.three)]
        if fault:
            frames += [frame(board, caption) for board, caption in fault.boards]
        return boards_picture(f"The call to {self.task.function}", frames)

    def snippet(self, criterion: str) -> Source:
        if criterion not in self._first_faults:
            return self.convention.call_source(self.case)
        facts, fault = self._first_faults[criterion]
        call = self._call_text(self.task.callee, fault)
        checks = [fault.test or 'answer == "refused"']
        if self.role == "initial_state":
            imports = []
            if fault.signature == "shared":
                imports = list(import_lines(replace(self.task, function="result")))
            return Source(call, imports=imports, checks=checks)
        setup = [f"board = {as_lists(facts.board)}"]
        # An earlier board of the batch may be what spoils this one.
        if earlier := self.case.visible[: self.case.visible.index(facts.board)]:
            setup.insert(0, self.convention.call_source(Case("", earlier)).call)
        if self.role != "result" or criterion == "answer":
            return Source(call, setup, checks=checks)
        setup.insert(0, _ATTEMPT.format(self.task.callee))
        return Source(f"attempt({fault.move})", setup, shown="answer, board", checks=checks)

    def behaviour(self) -> Behaviour:
        if not self.calls:
            return dict.fromkeys(self.task.points)
        faults = [fault for _, fault in self._faults()]
        return {
            name: tuple(fault.signature for fault in faults if fault.criterion == name)
            for name in self.task.points
        }


class RulesJudge(Judge[Cs50Rule]):
    def describe(self, case: RulesCase) -> dict[str, Any]:
        if len(case.visible) > 1:
            return {"boards": list(case.visible)}
        return {"board": as_lists(case.visible[0])}

    def is_constant(self, assessments: Sequence[RulesAssessment]) -> bool:
        """`result` is constant if, on each board, it returns the same whatever the move."""
        calls = (call for each in assessments for call in each.calls)
        if self.convention.settings.role == "result":
            return all(map(_ignores_the_move, calls))
        return len({repr(call.answer) for call in calls}) == 1

    def doubt(self, assessments: Sequence[RulesAssessment]) -> Doubt | None:
        role = self.convention.settings.role
        if role not in ("initial_state", "player"):
            return None
        answers = [call.answer for each in assessments for call in each.calls]
        match role, answers:
            # `as_text` wraps a board in a list if it has marks that it does not know.
            case "initial_state", [[[[mark, *_], *_] as rows]] if rows == [[mark] * 3] * 3:
                return Doubt(_OWN_MARKS)
            case "player", _:
                marks = set(map(repr, answers))
                if len(marks) == 2 and marks != {"'X'", "'O'"} and "None" not in marks:
                    return Doubt(_OWN_MARKS)
        return None


def _faults_in(role: str, call: Call) -> Iterator[Fault]:
    facts, answer, detail = call
    match role:
        case "initial_state":
            return _initial_state(facts, answer, rows_shared=detail)
        case "actions":
            return _actions(facts, answer, is_set=detail)
        case "result":
            return _result(facts, answer)
        case "player":
            return _differs(answer, facts.mover, f"it is {facts.mover}'s turn")
        case "winner":
            return _differs(answer, facts.winner, _standing(facts))
        case "terminal":
            return _differs(answer, not facts.moves, _standing(facts))
    return _differs(answer, facts.utility, f"{_standing(facts)}, which is worth {facts.utility}")


def _is_board(seen: Any) -> bool:
    return type(seen) is str and len(seen) == 9 and set(seen) <= set("XO.")


def _written(seen: Any) -> str:
    """Undoes `as_text`."""
    if _is_board(seen):
        return str(as_lists(seen))
    return shown(seen[0] if type(seen) is list and seen else seen)


def _drawn(seen: Any, caption: str) -> tuple[tuple[str, str], ...]:
    return ((seen, caption),) if _is_board(seen) else ()


def _differs(answer: Any, wanted: Any, why: str) -> Iterator[Fault]:
    if answer != wanted:
        test = f"bool(answer) is {wanted}" if type(wanted) is bool else f"answer == {wanted!r}"
        yield Fault("answer", f"returned `{shown(answer)}`, but {why}", test, shown(answer))


def _standing(facts: Facts) -> str:
    if facts.winner:
        return f"{facts.winner} has three in a row"
    return "nobody has three in a row" + (" yet" if facts.moves else ", and the board is full")


def _initial_state(facts: Facts, board: Any, rows_shared: Any) -> Iterator[Fault]:
    if board != facts.board:
        problem = f"returned `{_written(board)}`, which is not an empty board"
        yield Fault("answer", problem, f"answer == {as_lists(facts.board)}", "other")
    elif rows_shared:
        problem = "returned a board on which your `result` marks a whole column at once"
        yield Fault("answer", problem, "result(answer, (0, 0))[1][0] is None", "shared")


def _actions(facts: Facts, answer: Any, is_set: Any) -> Iterator[Fault]:
    wanted = list(facts.moves)
    is_list = type(answer) is list
    if not (is_list and len(answer) == len(wanted) and all(list(m) in answer for m in wanted)):
        given = sorted(map(shown, answer)) if is_list else [shown(answer)]
        moves = ", ".join(given).replace("[", "(").replace("]", ")")
        problem = f"gave `{moves or 'no moves'}`, but the moves are `{', '.join(map(str, wanted))}`"
        yield Fault("answer", problem, f"sorted(map(tuple, answer)) == {wanted}", moves)
    if not is_set:
        yield Fault("type", "did not return a set", "isinstance(answer, set)", str(is_list))


def _by_move(outcomes: Any) -> Iterator[tuple[Square, list[Any]]]:
    """Each move that `result` was given, with what came back and any change to its argument."""
    if type(outcomes) is str:
        outcomes = [[word] for word in outcomes.split()]
    is_whole = type(outcomes) is list and len(outcomes) == len(MOVES_TRIED)
    if not (is_whole and all(type(each) is list and each for each in outcomes)):
        outcomes = [[None, None]] * len(MOVES_TRIED)
    return zip(MOVES_TRIED, outcomes, strict=True)


def _ignores_the_move(call: Call) -> bool:
    legal = call.facts.moves
    return len({repr(outcome) for move, outcome in _by_move(call.answer) if move in legal}) == 1


def _result(facts: Facts, outcomes: Any) -> Iterator[Fault]:
    for move, (returned, *changed) in _by_move(outcomes):
        wanted = facts.moves.get(move)
        if changed:
            problem = f"changed the board that it was given, to `{_written(changed[0])}`"
            after = _drawn(changed[0], "The same board afterwards")
            test = f"board == {as_lists(facts.board)}"
            yield Fault("copy", problem, test, str(bool(wanted)), move, after)
        if wanted is None and returned != RAISED:
            taken = move in SQUARES
            why = "that square is taken" if taken else "that square is off the board"
            problem = f"returned `{_written(returned)}`, but {why}, so it should raise an exception"
            yield Fault("taken" if taken else "outside", problem, "", str(move), move)
        elif wanted is not None and returned != wanted:
            yield Fault(
                "answer",
                f"returned `{_written(returned)}`, and not the board with {facts.mover} on {move}",
                f"answer == {as_lists(wanted)}",
                shown(returned),
                move,
                (*_drawn(returned, "You returned"), (wanted, "Expected")),
            )
