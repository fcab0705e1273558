"""The verdict on one function of the rules. A case is a batch of boards, and shrinks to one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import Verdict, mark_for
from grader.core.text import shown
from grader.diagnosis.snippets import import_lines
from grader.domains.games.conventions.cs50 import Cs50Rule, as_lists
from grader.domains.games.tictactoe import rule_recognisers
from grader.domains.games.tictactoe.faults import CHECKS, Facts, Fault, returned_for_moves
from grader.domains.games.tictactoe.lessons import LESSONS
from grader.domains.games.tictactoe.positions import boards_picture, frame

_OWN_MARKS = 'the code seems to use marks of its own, where the boards hold "X", "O" and None'
_ATTEMPT = """def attempt(move):
    try:
        return {}(board, move)
    except Exception:
        return "refused"
"""
# For each board, the answer and one more fact. None if the run did not give that.
Answers = list[list[Any]] | None


class RulesJudge(Judge[Cs50Rule]):
    lessons = LESSONS

    @property
    def _role(self) -> str:
        return self.convention.settings.role

    def _faults(self, case: Case, answers: Answers) -> Iterator[tuple[Facts, Fault]]:
        for facts, each in zip(case.expected, answers or (), strict=False):
            yield from ((facts, fault) for fault in CHECKS[self._role](facts, *each))

    def _first(self, case: Case, run: Run, criterion: str = "") -> tuple[Facts, Fault] | None:
        faults = self._faults(case, self.answer(case, run))
        return next((pair for pair in faults if criterion in ("", pair[1].criterion)), None)

    def marks(self, case: Case, answer: Answers, trace: Trace) -> Verdict:
        wrong = {fault.criterion: "wrong" for _, fault in self._faults(case, answer)}
        usual = "form" if answer is None else ""
        return Verdict({name: mark_for(wrong.get(name, usual)) for name in self.task.points})

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Answers]) -> bool:
        """For `result`, that is to return the same whatever the move."""
        boards = (
            (facts, answer)
            for case, batch in zip(cases, answers, strict=True)
            for facts, (answer, _) in zip(case.expected, batch or (), strict=False)
        )
        if self._role == "result":
            return all(len(set(returned_for_moves(*each))) == 1 for each in boards)
        return len({repr(answer) for _, answer in boards}) == 1

    def old_doubt(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        answers = [answer for batch in map(self.answer, cases, runs) for answer, _ in batch or ()]
        match self._role, answers:
            case "initial_state", [[[[mark, *_], *_] as rows]] if rows == [[mark] * 3] * 3:
                return _OWN_MARKS
            case "player", _ if len(marks := set(map(repr, answers))) == 2:
                return "" if marks == {"'X'", "'O'"} or "None" in marks else _OWN_MARKS
        return ""

    def describe(self, case: Case) -> dict[str, Any]:
        first, *others = case.visible
        return {"boards": list(case.visible)} if others else {"board": as_lists(first)}

    def _call(self, function: str, fault: Fault) -> str:
        move = f", {fault.move}" if fault.move else ""
        arguments = "" if self._role == "initial_state" else f"board{move}"
        return f"{function}({arguments})"

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        first = self._first(case, run, criterion)
        if first is None:
            problem = f"`{self.task.function}` returned something that cannot be read."
            return Finding(problem, (f"It was `{shown(run.answer)}`.",))
        facts, fault = first
        given = (
            () if self._role == "initial_state" else (f"The board was `{as_lists(facts.board)}`.",)
        )
        return Finding(f"`{self._call(self.task.function, fault)}` {fault.problem}.", given)

    def picture(self, case: Case, run: Run) -> Picture | None:
        if self._role == "initial_state":
            return None
        first = self._first(case, run)
        facts = first[0] if first else case.expected[0]
        frames = [frame(facts.board, "The board", three=facts.three)]
        frames += [frame(*each) for each in (first[1].boards if first else ())]
        return boards_picture(f"The call to {self.task.function}", *frames)

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        if (first := self._first(case, run, criterion)) is None:
            return self.convention.call_source(case)
        facts, fault = first
        call = self._call(self.task.callee, fault)
        source = Source(call, checks=[fault.test or 'answer == "refused"'])
        if self._role == "initial_state":
            result = list(import_lines(replace(self.task, function="result")))
            return source._replace(imports=result * (fault.sign == "shared"))
        # An earlier board of the batch may be what spoils this one.
        before = Case("", case.visible[: case.visible.index(facts.board)])
        setup = [self.convention.call_source(before).call] if before.visible else []
        source = source._replace(setup=[*setup, f"board = {as_lists(facts.board)}"])
        if self._role != "result" or criterion == "answer":
            return source
        attempt = [_ATTEMPT.format(self.task.callee), *source.setup]
        return source._replace(call=f"attempt({fault.move})", setup=attempt, shown="answer, board")

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        if not all(run.returned for run in runs):
            return None
        seen = [
            rule_recognisers.Seen(facts, each[0], not any(CHECKS[self._role](facts, *each)))
            for case, run in zip(cases, runs, strict=True)
            for facts, each in zip(case.expected, self.answer(case, run) or (), strict=False)
        ]
        return rule_recognisers.recognise(self._role, seen)

    def behaviour(self, case: Case, answer: Answers, trace: Trace) -> Behaviour:
        faults = [fault for _, fault in self._faults(case, answer)]
        return {
            name: answer and tuple(fault.sign for fault in faults if fault.criterion == name)
            for name in self.task.points
        }
