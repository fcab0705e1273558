"""Choosing what to show a student about a task that lost points.

The child that ran the hidden cases could have remembered them, so whatever is shown, printed
output included, comes from a child that never saw one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.explain import wording
from grader.explain.diagnosis import diagnose, explains_every_failure
from grader.explain.shrinking import Failure, failure_of, first_failure, shrink
from grader.kinds.judge import Replay
from grader.results import Finding, TaskResult
from grader.sandbox.messages import LoadProblem
from grader.sandbox.session import Session
from grader.scoring import with_cap
from grader.suite import Case, Outcome, Program, Run, TaskSuite

_EARLIER_CALLS_TRIED = 12
_SEEDING = "import random\n\nrandom.seed(0)  # as the grader does before each call\n"
_NO_EXAMPLE = Finding(
    "Some hidden cases failed, and no public case was found that fails in the same way.",
    ("The names of the families that failed say what kind of case to try.",),
)


class Explainer:
    """`session` must have a clean child, and is left with one."""

    def __init__(
        self, session: Session, part: TaskSuite, program: Program, problems: Sequence[LoadProblem]
    ) -> None:
        self._session, self._part, self._program, self._problems = session, part, program, problems
        self._judge, self._ladder = part.judge, part.ladder

    def explain(self, result: TaskResult, graded_runs: Sequence[Run]) -> TaskResult:
        lost = [name for name, score in result.criteria.items() if not all(score.families.values())]
        cases = self._ladder.rungs
        runs: Sequence[Run] = self._run(cases)
        suspects: list[str] = []
        if failure := first_failure(self._judge, cases, runs, lost):
            suspects = diagnose(self._part, runs, failure.criterion)
            for name, most_lost in self._part.task.caps.items():
                if suspects == [name] and explains_every_failure(self._part, runs, name):
                    result = with_cap(result, most_lost)
        else:
            cases = self._ladder.public_cases
            runs = graded_runs if cases is self._part.cases else self._run(cases)
            failure = first_failure(self._judge, cases, runs, lost)

        earlier: Sequence[Case] = ()
        if failure is None:
            failure = self._from_hidden_cases(graded_runs, lost)
        elif _died(failure.run) and cases is self._ladder.rungs:
            pass  # It is small already, and each further death costs a whole time limit.
        elif alone := self._repeat(failure):
            failure = self._shrunk(alone) or alone
        elif leak := self._after_another_call(failure, cases):
            (failure, earlier), suspects = leak, [wording.STATE_LEAK]
        if failure is None:
            return replace(result, finding=_NO_EXAMPLE)
        lessons = {**self._judge.lessons, wording.STATE_LEAK: wording.STATE_LEAK_LESSON}
        return replace(
            result,
            diagnosis=suspects[0] if len(suspects) == 1 else None,
            lesson=wording.lesson([lessons[name] for name in suspects if name in lessons]),
            counterexample=self._judge.describe(failure.case),
            finding=self._finding(failure, earlier),
        )

    def _run(self, cases: Sequence[Case]) -> list[Run]:
        if not self._session.load(self._part.task, self._judge.driver[0]).attempted:
            return [Run(Outcome.SKIPPED)] * len(cases)
        return self._session.run(cases, one_family=True)

    def _repeat(self, failure: Failure, earlier: Sequence[Case] = ()) -> Failure | None:
        """The failure as its snippet will meet it: on a freshly imported file."""
        run = self._run([*earlier, failure.case])[-1]
        return failure_of(self._judge, failure.case, run, failure.criterion)

    def _shrunk(self, failure: Failure, *, restart: bool = False) -> Failure | None:
        """A smaller failure that repeats, if there is one."""
        smaller = shrink(self._judge, self._ladder, failure, lambda c: self._session.run([c])[0])
        if restart:
            self._session.restart()
        return None if smaller.case is failure.case else self._repeat(smaller)

    def _after_another_call(
        self, failure: Failure, cases: Sequence[Case]
    ) -> tuple[Failure, Sequence[Case]] | None:
        before = list(cases[: cases.index(failure.case)])
        singles = [[case] for case in (failure.case, *before[::-1][:_EARLIER_CALLS_TRIED])]
        for earlier in (*singles, before):
            if again := self._repeat(failure, earlier):
                return again, earlier
        return None

    def _from_hidden_cases(self, runs: Sequence[Run], lost: Sequence[str]) -> Failure | None:
        hidden = self._part.cases
        failure = first_failure(self._judge, hidden, runs, lost)
        if failure is None or not (smaller := self._shrunk(failure, restart=True)):
            return None
        describe = self._judge.describe
        # Trimming only what the student never read would leave the hidden case in plain view.
        same_reads = bool(failure.run.reads) and _values_read(smaller) == _values_read(failure)
        return None if same_reads or describe(smaller.case) in map(describe, hidden) else smaller

    def _finding(self, failure: Failure, earlier: Sequence[Case]) -> Finding:
        case, run, criterion, _ = failure
        if run.outcome is Outcome.RETURNED:
            finding = self._judge.finding(case, run, criterion)
        else:
            finding = wording.unfinished(self._part.task, run, self._problems)
        if earlier:
            after = "This happens only after an earlier call, which the snippet makes first."
            finding = replace(finding, evidence=(*finding.evidence, after))
        snippet = self._judge.snippet(Replay(case, criterion, run, earlier))
        uses_chance = b"random" in self._program.files[self._part.task.file]
        if snippet and uses_chance and "random.seed" not in snippet:
            snippet = _SEEDING + snippet
        return replace(
            finding,
            criterion=criterion,
            picture=self._judge.picture(case, run),
            snippet=snippet,
            traceback=tuple(
                wording.source_line(self._program, *frame)
                for frame in run.frames
                if frame[0] in self._program.origins
            ),
            error=wording.error_line(run.error_type, run.error_text) if run.error_type else "",
            output=run.output,
        )


def _values_read(failure: Failure) -> list[float]:
    return [failure.case.secret[position] for position in failure.run.reads]


def _died(run: Run) -> bool:
    return run.outcome not in (Outcome.RETURNED, Outcome.RAISED)
