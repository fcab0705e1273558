"""The interface of the judges that have not moved to `Assessment` yet."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from grader.contract import judge as new
from grader.contract.convention import Convention
from grader.core.results import Lesson
from grader.core.scoring import PASS, Verdict

C = TypeVar("C", bound=Convention[Any])


class _Forwarding(new.Assessment[Any, Any]):
    judge: Any

    def __init__(self, judge: Any, case: Any, run: Any) -> None:
        super().__init__(judge, case, run)
        self.aspects = judge.aspects

    @property
    def answer(self) -> Any:
        return self.judge.answer(self.case, self.run)

    def marks(self) -> Any:
        return self.judge.marks(self.case, self.answer, self.run.trace)

    def finding(self, criterion: str) -> Any:
        return self.judge.finding(self.case, self.run, criterion)

    def marks_at_risk(self) -> Any:
        return self.judge.stakes(self.case, self.run)

    def picture(self) -> Any:
        return self.judge.picture(self.case, self.run)

    def snippet(self, criterion: str) -> Any:
        return self.judge.replay(self.case, self.run, criterion)

    def behaviour(self) -> Any:
        return self.judge.behaviour(self.case, self.answer, self.run.trace)

    def ruled_out(self) -> Any:
        return self.judge.ruled_out(self.case, self.run)


class Judge(new.Judge[C]):
    lessons: Mapping[str, Lesson] = {}  # type: ignore[assignment]
    aspects: Any = ()

    def __init__(self, convention: C) -> None:
        super().__init__(convention, _Forwarding)

    def answer(self, case: Any, run: Any) -> Any:
        decode = getattr(self.convention, "decode", None)
        return decode(run.answer, case) if decode else run.answer

    def verdict(self, case: Any, run: Any) -> Verdict:
        return self.assess(case, run).verdict

    def marks(self, case: Any, answer: Any, trace: Any) -> Verdict:
        raise NotImplementedError

    def stakes(self, case: Any, run: Any) -> Verdict:
        return Verdict(dict.fromkeys(self.task.points, PASS))

    def picture(self, case: Any, run: Any) -> Any:
        return None

    def checks(self, case: Any, run: Any, criterion: str) -> Any:
        return ()

    def replay(self, case: Any, run: Any, criterion: str) -> Any:
        return self.convention.call_source(case)._replace(checks=self.checks(case, run, criterion))

    def behaviour(self, case: Any, answer: Any, trace: Any) -> Any:
        return dict.fromkeys(self.task.points, (repr(answer),))

    def ruled_out(self, case: Any, run: Any) -> Any:
        return ()

    def old_recognise(self, cases: Any, runs: Any) -> str | None:
        return None

    def old_is_constant(self, cases: Any, answers: Any) -> bool:
        return False

    def old_doubt(self, cases: Any, runs: Any) -> str:
        return ""

    def unchecked(self, cases: Any, runs: Any) -> str:
        return ""

    def recognise(self, assessments: Any) -> str | None:
        return self.old_recognise([a.case for a in assessments], [a.run for a in assessments])

    def is_constant(self, assessments: Any) -> bool:
        return self.old_is_constant([a.case for a in assessments], (a.answer for a in assessments))

    def doubt(self, assessments: Any) -> new.Doubt | None:
        cases, runs = [a.case for a in assessments], [a.run for a in assessments]
        if cause := self.unchecked(cases, runs):
            return new.Doubt(cause, holds_points=True)
        return new.Doubt(cause) if (cause := self.old_doubt(cases, runs)) else None
