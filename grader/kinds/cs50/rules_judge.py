"""The verdict on one function of the rules. A case is a batch of boards, and shrinks to one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from grader.kinds.cs50.checks import CHECKS, Facts, Fault
from grader.kinds.cs50.driver import as_lists
from grader.kinds.cs50.lessons import LESSONS
from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.kinds.tictactoe.positions import boards_picture, frame
from grader.results import Finding, Picture
from grader.suite import Behaviour, Case, Outcome, Run
from grader.text import shown

INHERITED = "inherited"


class RulesJudge(Judge):
    driver = ("grader.kinds.cs50.driver",)
    lessons = LESSONS

    def _faults(self, case: Case, run: Run) -> list[tuple[Facts, Fault]] | None:
        """None if the run gave no answer for each board."""
        seen, check = run.answer, CHECKS[self.task.options["role"]]
        if type(seen) is not list or len(seen) != len(case.visible):
            return None
        if not all(type(each) is list and len(each) == 2 for each in seen):
            return None
        return [
            (facts, fault)
            for facts, each in zip(case.expected, seen, strict=True)
            for fault in check(facts, *each)
        ]

    def _first(self, case: Case, run: Run, criterion: str = "") -> tuple[Facts, Fault] | None:
        """A fault of the function's own comes before one that it inherits."""
        faults = self._faults(case, run) or []
        wanted = [pair for pair in faults if criterion in ("", pair[1].criterion)]
        return min(wanted, key=lambda pair: pair[1].source, default=None)

    def verdict(self, case: Case, run: Run) -> Verdict:
        faults = self._faults(case, run)
        if faults is None:
            reason = (
                "form" if run.outcome is Outcome.RETURNED else run.error_type or run.outcome.value
            )
            return Verdict(dict.fromkeys(self.task.points, Mark(False, reason)))
        marks = dict.fromkeys(self.task.points, PASS)
        for _, fault in faults:
            if fault.criterion in marks and marks[fault.criterion].reason != "wrong":
                reason = INHERITED if fault.source else "wrong"
                marks[fault.criterion] = Mark(False, reason, conclusive=not fault.source)
        return Verdict(marks)

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        """With `follow_through`, a fault is paid for once, in the function that has it."""
        verdicts = super().verdicts(cases, runs)
        inherits = any(
            mark.reason == INHERITED for each in verdicts for mark in each.marks.values()
        )
        if not (inherits and self.task.options["follow_through"] and self._has_merit(cases, runs)):
            return verdicts
        return [
            Verdict({name: PASS if m.reason == INHERITED else m for name, m in each.marks.items()})
            for each in verdicts
        ]

    def _has_merit(self, cases: Sequence[Case], runs: Sequence[Run]) -> bool:
        """A `winner` that never finds one would excuse anything that is built on it. So the
        function must be right on over a third of each side's wins."""
        if self.task.options["role"] == "result":
            return True
        boards = Counter(facts.winner for case in cases for facts in case.expected)
        wrong = Counter(
            facts.winner
            for case, run in zip(cases, runs, strict=True)
            for facts, _ in self._faults(case, run) or ()
        )
        return all(3 * wrong[side] < 2 * boards[side] for side in "XO")

    def describe(self, case: Case) -> dict[str, Any]:
        first, *others = case.visible
        return {"boards": list(case.visible)} if others else {"board": as_lists(first)}

    def _call(self, board: str, fault: Fault | None) -> str:
        move = f", {fault.move}" if fault and fault.move else ""
        arguments = "" if self.task.options["role"] == "initial_state" else f"{board}{move}"
        return f"{self.task.function}({arguments})"

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        first = self._first(case, run, criterion)
        if first is None:
            problem = f"`{self.task.function}` returned something that cannot be read."
            return Finding(problem, (f"It was `{shown(run.answer)}`.",))
        facts, fault = first
        given = self.task.options["role"] != "initial_state"
        evidence = [f"The board was `{as_lists(facts.board)}`."] if given else []
        if fault.source:
            evidence.append(f"Your `{fault.source}` is wrong on this board, so look there first.")
        return Finding(f"`{self._call('board', fault)}` {fault.problem}.", tuple(evidence))

    def picture(self, case: Case, run: Run) -> Picture | None:
        if self.task.options["role"] == "initial_state":
            return None
        first = self._first(case, run)
        facts = first[0] if first else case.expected[0]
        frames = [frame(facts.board, "The board", three=facts.three)]
        frames += [frame(*each) for each in (first[1].boards if first else ())]
        return boards_picture(f"The call to {self.task.function}", *frames)

    def snippet(self, replay: Replay) -> str:
        first = self._first(replay.case, replay.run, replay.criterion)
        facts, fault = first or (replay.case.expected[0], None)
        role = self.task.options["role"]
        lines = [f"from {self.task.file.removesuffix('.py')} import *", ""]
        before = [board for case in replay.earlier for board in case.visible]
        before += replay.case.visible[: replay.case.visible.index(facts.board)]
        call = self._call("board", fault)
        if role == "result" and not fault:
            call = f"[{self.task.function}(board, move) for move in {list(facts.moves)}]"
        if before and role != "result":
            lines += [f"for board in {list(map(as_lists, before))}:", f"    {call}"]
        if role != "initial_state":
            lines.append(f"board = {as_lists(facts.board)}")
        if fault and not fault.test:
            lines += ["try:", f"    answer = {call}", "except Exception:", '    answer = "refused"']
            return "\n".join([*lines, "print(answer)", 'assert answer == "refused"'])
        if fault and fault.criterion == "copy":
            lines += ["try:", f"    {call}", "except Exception:", "    pass", "print(board)"]
        else:
            lines += [f"answer = {call}", "print(answer)"]
        return "\n".join([*lines, f"assert {fault.test}"] if fault else lines)

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        faults = self._faults(case, run)
        if faults is None:
            return dict.fromkeys(self.task.points, run.error_type or run.outcome.value)
        return {
            name: tuple(fault.sign for _, fault in faults if fault.criterion == name)
            for name in self.task.points
        }
