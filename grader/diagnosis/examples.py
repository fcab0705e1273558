"""Choosing what to show a student about a task that lost points.

The child that ran the hidden cases could have remembered them, so whatever is shown, printed
output included, comes from a child that never saw one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from grader.core.case import Case, Outcome, Run
from grader.core.program import Program
from grader.core.results import Fault, TaskResult
from grader.diagnosis import wording
from grader.diagnosis.diagnosis import Diagnosis
from grader.diagnosis.secrecy import gives_away
from grader.diagnosis.shrinking import Failure, failure_of, first_failure, shrink
from grader.diagnosis.telling import Example, tell
from grader.diagnosis.witnesses import Witness, Witnesses
from grader.grading.attempts import Attempt
from grader.sandbox.session import Session

_EARLIER_CALLS_TRIED = 12
_RUNGS_TRIED_AFRESH = 4
_MOST_FAULTS = 3
_LARGER_CASES_TRIED = 2


class Explainer:
    """`session` must have a clean child, and is left with one. A picture or a snippet that
    cannot be made is left out, and logged in `faults`."""

    def __init__(
        self, session: Session, attempt: Attempt, program: Program, faults: list[str]
    ) -> None:
        self._session, self._attempt, self._program = session, attempt, program
        self._faults, self._part = faults, attempt.part
        self._judge, self._ladder = attempt.part.judge, attempt.part.ladder
        lost = dict.fromkeys(criterion for criterion, _ in attempt.result.losses)
        # A course's test may be worth no points, and then the others come first.
        self._lost = sorted(lost, key=lambda name: not attempt.result.criteria[name].max_score)
        self._leaks = False

    @cached_property
    def _on_the_ladder(self) -> Diagnosis:
        return Diagnosis(self._part, self._run(self._ladder.rungs), self._lost)

    def capped(self, result: TaskResult) -> TaskResult:
        """A cap applies only if its mistake accounts for every loss, on small and hidden cases."""
        for cap in self._part.caps:
            suspect = self._on_the_ladder.of_every_rung
            if (
                suspect is not None
                and suspect.names == (cap.mistake,)
                and self._on_the_ladder.is_complete
                and set(result.losses).issubset(self._part.losses_of(cap.mistake))
            ):
                return cap.applied_to(result)
        return result

    def explain(self, result: TaskResult) -> TaskResult:
        if self._attempt.ran_out_of_time:
            return replace(result, finding=wording.OUT_OF_TIME)
        examples = list(islice(self._on_rungs(), _MOST_FAULTS)) or filter(None, [self._elsewhere()])
        faults: dict[object, Fault] = {}
        for example in examples:
            fault = tell(self._attempt, self._program, example, self._faults)
            # One mistake often raises in several places, so one unnamed exception is enough.
            is_news = fault.lesson or not any(each.finding.error for each in faults.values())
            if is_news or not fault.finding.error:
                faults.setdefault(fault.diagnosis or len(faults), fault)
        if not faults and any(each.holds for each in self._attempt.concerns):
            return replace(result, finding=None)  # A note says why the passes do not count.
        if not faults:
            return replace(result, finding=wording.NO_EXAMPLE)
        first, *others = sorted(faults.values(), key=lambda f: (not f.diagnosis, not f.lesson))
        return replace(
            result,
            **vars(first),
            other_diagnoses=tuple(fault.diagnosis for fault in others if fault.diagnosis),
            other_faults=tuple(others),
        )

    def _on_rungs(self) -> Iterator[Example]:
        """Mistakes in the search come first, and then each way of crashing."""
        diagnosis, rungs, leak = self._on_the_ladder, self._ladder.rungs, None
        if self._remembers(diagnosis):
            fresh = Diagnosis(self._part, self._run_each_afresh(), self._lost)
            leak, diagnosis = self._leak(diagnosis, fresh), fresh
        runs = diagnosis.runs
        witnesses = {s: Witnesses(self._part, diagnosis, s).best() for s in diagnosis.suspects}
        named = [self._example(each, s.names) for s, each in witnesses.items() if each]
        yield from sorted(filter(None, named), key=lambda example: example.is_masked)
        yield from filter(None, [leak])
        endings: dict[object, list[int]] = {}
        for rung, run in enumerate(runs):
            if run.returned and not diagnosis.suspects:
                endings.setdefault(None, []).append(rung)
            elif run.died or not (run.returned or diagnosis.is_accounted_for(rung)):
                endings.setdefault((run.ending, run.frames[-1:]), []).append(rung)
        failures = filter(None, map(diagnosis.first_failure, endings.values()))
        for failure in sorted(failures, key=lambda each: rungs.index(each.case)):
            example = (
                self._overrun(failure) if failure.run.died else self._example(Witness(failure))
            )
            yield from filter(None, [example])

    def _elsewhere(self) -> Example | None:
        """For code that passes the ladder."""
        graded_runs, cases = self._attempt.runs, self._ladder.public_cases
        runs = graded_runs if cases is self._part.cases else self._run(cases)
        if self._judge.convention.runs_course_code:
            runs = self._of_lost_families(cases, runs)
        if (failure := first_failure(self._judge, cases, runs, self._lost)) is None:
            if (failure := self._from_hidden_cases(graded_runs, self._lost)) is None:
                return None
            return self._overrun(failure) if failure.run.died else self._watched(failure)
        if failure.run.outcome is Outcome.TIMEOUT:
            return self._overrun(failure)
        return self._example(Witness(failure)) or self._after_another_call(failure, cases)

    def _of_lost_families(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Run]:
        """A public test is graded as it is, so one that cost nothing explains nothing."""
        lost = {family for _, family in self._attempt.result.losses}
        return [
            run if case.family in lost else Run(Outcome.SKIPPED)
            for case, run in zip(cases, runs, strict=True)
        ]

    def _run(self, cases: Sequence[Case], *, closely: bool = False) -> list[Run]:
        """On a freshly imported file, as a snippet will meet it."""
        if not self._session.load(self._part.task, self._attempt.stand_ins).attempted:
            return [Run(Outcome.SKIPPED)] * len(cases)
        return self._session.run(cases, one_family=True, closely=closely)

    def _repeat(
        self, failure: Failure, earlier: Sequence[Case] = (), *, closely: bool = False
    ) -> Failure | None:
        run = self._run([*earlier, failure.case], closely=closely)[-1]
        return failure_of(self._judge, failure.case, run, failure.criterion)

    def _example(self, witness: Witness, names: Sequence[str] = ()) -> Example | None:
        """None if the failure does not repeat."""
        if (alone := self._repeat(witness.failure)) is None:
            return None
        example = self._watched(self._shrunk(alone, witness.shows) or alone)
        return example._replace(names=names, is_masked=witness.is_masked)

    def _shrunk(
        self,
        failure: Failure,
        shows: Callable[[Case, Run], bool] | None = None,
        *,
        restart: bool = False,
    ) -> Failure | None:
        """A smaller failure that repeats, if there is one."""

        def run(case: Case) -> Run:
            return self._run([case])[0] if self._leaks else self._session.run([case])[0]

        smaller = shrink(self._judge, self._ladder, failure, run, shows)
        if restart:
            self._session.restart()
        return None if smaller.case is failure.case else self._repeat(smaller)

    def _watched(self, failure: Failure) -> Example:
        """Being watched takes a little time and stack, which must not be what is shown."""
        again = self._repeat(failure, closely=True)
        return Example(again if again and again.run.ending == failure.run.ending else failure)

    def _overrun(self, failure: Failure) -> Example | None:
        """After one timeout, calls get less time. So the example is confirmed under the whole
        limit, and if it keeps within that, the cases that asked most of the code are tried."""
        cases = self._ladder.public_cases
        longest = sorted(cases, key=lambda case: len(repr(case.visible)), reverse=True)
        for case in (failure.case, *longest[:_LARGER_CASES_TRIED]):
            again = self._repeat(failure._replace(case=case), closely=True)
            if again and again.run.died:
                return Example(again)
        graded = {run.outcome for run in self._attempt.runs}
        if failure.run.outcome is Outcome.TIMEOUT and Outcome.TIMEOUT in graded:
            return Example(failure, is_within_limit=True)
        return None

    def _remembers(self, diagnosis: Diagnosis) -> bool:
        """Whether some failing rung goes otherwise when it is the first call."""
        rungs, runs, judge = self._ladder.rungs, diagnosis.runs, self._judge
        failing = [
            (case, run)
            for case, run in zip(rungs, runs, strict=True)
            if not run.died and not all(m.passed for m in judge.verdict(case, run).marks.values())
        ]
        tried = 1 if diagnosis.is_complete else _RUNGS_TRIED_AFRESH
        self._leaks = any(
            judge.observe(case, self._run([case])[0]) != judge.observe(case, run)
            for case, run in failing[:: -(-len(failing) // tried) or 1]
        )
        return self._leaks

    def _run_each_afresh(self) -> list[Run]:
        runs: list[Run] = []
        for case in self._ladder.rungs:
            runs.append(Run(Outcome.SKIPPED) if runs and runs[-1].died else self._run([case])[0])
        return runs

    def _leak(self, in_a_row: Diagnosis, fresh: Diagnosis) -> Example | None:
        rungs = self._ladder.rungs
        right = [
            rung
            for rung, run in enumerate(fresh.runs)
            if run.returned and not self._judge.observe(rungs[rung], run)["failed"]
        ]
        failure = in_a_row.first_failure(right)
        return failure and self._after_another_call(failure, rungs)

    def _after_another_call(self, failure: Failure, cases: Sequence[Case]) -> Example | None:
        before = list(cases[: cases.index(failure.case)])
        singles = [[case] for case in (failure.case, *before[::-1][:_EARLIER_CALLS_TRIED])]
        for earlier in (*singles, before):
            *runs, last = self._run([*earlier, failure.case], closely=True)
            if again := failure_of(self._judge, failure.case, last, failure.criterion):
                return Example(again, earlier=dict(zip(earlier, runs, strict=True)))
        return None

    def _from_hidden_cases(self, runs: Sequence[Run], lost: Sequence[str]) -> Failure | None:
        hidden = self._part.cases
        failure = first_failure(self._judge, hidden, runs, lost)
        if failure is None or not (smaller := self._shrunk(failure, restart=True)):
            return None
        return None if gives_away(self._part, smaller.case, failure.case) else smaller
